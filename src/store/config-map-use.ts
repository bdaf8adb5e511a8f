// Which ConfigMaps' data anything reads. kube-system may hold hundreds of megabytes of others.
import type { DNSConnector } from '../api/connector.ts';
import { backupName, MANAGED_BY, zoneOfConfigMap } from '../api/names.ts';
import { configMapsOf } from '../coredns/mounts.ts';
import type { ConfigMap, PodSpec, Workload } from '../coredns/objects.ts';
import { isCoreDNS, SLOT_NAME } from '../coredns/target.ts';

/** Zone ConfigMaps, slots, backups and import ConfigMaps, also those that have lost their labels. */
export const isOurConfigMap = ({ metadata }: ConfigMap): boolean =>
  metadata.labels?.[MANAGED_BY] === 'zonewarden' ||
  zoneOfConfigMap(metadata) !== undefined ||
  metadata.name.endsWith(backupName('')) ||
  SLOT_NAME.test(metadata.name);

function environmentSources({ containers }: PodSpec) {
  return containers.flatMap(({ env = [], envFrom = [] }) => [
    ...env.map(({ valueFrom }) => valueFrom?.configMapKeyRef?.name),
    ...envFrom.map(({ configMapRef }) => configMapRef?.name),
  ]);
}

/** Those that may hold a Corefile, a file that it imports, or a variable that it uses. */
export function configMapsInUse(connectors: readonly DNSConnector[], workloads: readonly Workload[]): Set<string> {
  const named = connectors.flatMap(({ spec, status }) => [spec.corednsDeployment?.name, status?.attachment?.workload]);
  const specs = workloads
    .filter((workload) => isCoreDNS(workload) || named.includes(workload.metadata.name))
    .map(({ spec }) => spec.template.spec);
  const names = [
    'coredns',
    ...connectors.flatMap(({ spec, status }) => [
      spec.corednsCM?.name,
      status?.attachment?.configMap,
      status?.attachment?.blocksConfigMap,
    ]),
    ...specs.flatMap((spec) => [...configMapsOf(spec), ...environmentSources(spec)]),
  ];
  return new Set(names.filter((name) => name !== undefined));
}
