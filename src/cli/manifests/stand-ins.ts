// Manifests seldom hold the CoreDNS that their connectors attach to. A stock one stands in for what is missing.
import { dirname, join, relative } from 'node:path/posix';
import type { DNSConnector } from '../../api/connector.ts';
import { readConfig } from '../../coredns/config.ts';
import { corefilePath } from '../../coredns/launch.ts';
import { isWithin, keyAt, mountsOf, type KeyRef } from '../../coredns/mounts.ts';
import type { Workload } from '../../coredns/objects.ts';
import { containerOf, isCoreDNS, type Target, type TargetRequest } from '../../coredns/target.ts';
import type { Inventory } from '../../store/inventory.ts';
import { UsageError } from '../usage.ts';
import { CONFIG_DIR, type Corefile } from './corefile.ts';

const CUSTOM_DIR = `${CONFIG_DIR}/custom`;
const STOCK_COREFILE = `.:53 {
    kubernetes cluster.local in-addr.arpa ip6.arpa
    forward . /etc/resolv.conf
    reload
}
`;

function stockWorkload(namespace: string, request: TargetRequest, corefile: Corefile | undefined): Workload {
  const { kind = 'Deployment', workload: name = 'coredns', configMap = name, key = 'Corefile' } = request;
  const dirs = [...(corefile?.dirs ?? (request.placement === 'Import' ? [CUSTOM_DIR] : []))];
  const volumeMounts = [
    { name: configMap, mountPath: CONFIG_DIR },
    ...dirs.map((dir, index) => ({
      name: `${name}-${dir === CUSTOM_DIR ? 'custom' : `imports-${index}`}`,
      mountPath: dir,
    })),
  ];
  const volumes = volumeMounts.map((mount) => ({ name: mount.name, configMap: { name: mount.name } }));
  // Its environment is not known, which is not the same as empty.
  const container = { name: 'coredns', args: ['-conf', join(CONFIG_DIR, key)], envFrom: [{}], volumeMounts };
  return {
    kind,
    metadata: { name, namespace },
    spec: { selector: {}, template: { spec: { containers: [container], volumes } } },
  };
}

function setKey(inventory: Inventory, namespace: string, { configMap, key }: KeyRef, text: string): void {
  const { metadata = { name: configMap, namespace }, data } = inventory.configMap(namespace, configMap) ?? {};
  inventory.put({ kind: 'ConfigMap', metadata, data: { ...data, [key]: text } });
}

function mountCorefile(inventory: Inventory, target: Target, corefile: Corefile): void {
  const { namespace } = target.workload.metadata;
  const { spec } = target.workload.spec.template;
  const container = containerOf(spec, target) ?? { name: target.container };
  const mounts = mountsOf(spec, container);
  for (const [path, text] of corefile.imported) {
    const moved = isWithin(path, CONFIG_DIR)
      ? join(dirname(corefilePath(container)), relative(CONFIG_DIR, path))
      : path;
    const place = keyAt(mounts, path) ?? keyAt(mounts, moved);
    if (place) setKey(inventory, namespace, place, text);
  }
  setKey(inventory, namespace, target, corefile.text);
  const config = readConfig({ ...target, placement: 'Corefile' }, (name) => inventory.configMap(namespace, name));
  if (!config.ok) throw new UsageError(`--corefile ${corefile.path}: ${config.problems.join()}`);
}

/** A Corefile says what zones may not be, also where the manifests hold zones alone. */
function addConnectors(inventory: Inventory): void {
  const attached = new Set(inventory.connectors().map(({ metadata }) => metadata.namespace));
  for (const { metadata, spec } of inventory.zones()) {
    const { namespace } = metadata;
    const name = typeof spec.connectorName === 'string' && spec.connectorName ? spec.connectorName : 'coredns';
    if (attached.has(namespace) || inventory.connector(namespace, name)) continue;
    const hasWorkloads = inventory.workloads(namespace).some(isCoreDNS);
    inventory.put({
      kind: 'DNSConnector',
      metadata: { name, namespace },
      spec: hasWorkloads ? {} : { corednsDeployment: { name } },
    });
  }
}

export function addStandIns(inventory: Inventory, corefile: Corefile | undefined): void {
  if (corefile) addConnectors(inventory);
  const connectors = inventory.connectors();
  const lacksWorkload = (connector: DNSConnector) =>
    !inventory.target(connector).ok && !inventory.workloads(connector.metadata.namespace).some(isCoreDNS);
  for (const connector of connectors.filter(lacksWorkload).reverse()) {
    inventory.put(stockWorkload(connector.metadata.namespace, inventory.servers.settings(connector).request, corefile));
  }
  for (const connector of connectors) {
    const { namespace } = connector.metadata;
    const target = inventory.target(connector);
    if (!target.ok) continue;
    if (corefile) {
      mountCorefile(inventory, target.value, corefile);
    } else if (!inventory.configMap(namespace, target.value.configMap)) {
      const imports = target.value.placement === 'Import' ? `import ${CUSTOM_DIR}/*.server\n` : '';
      setKey(inventory, namespace, target.value, STOCK_COREFILE + imports);
    }
  }
}
