// Short forms of the objects that the rules read, for scenarios and unit tests.
import { planZone } from '../../src/rules/plan.ts';
import { Inventory } from '../../src/store/inventory.ts';

export const HOME = 'kube-system';
export const COREFILE = '.:53 {\n  kubernetes cluster.local in-addr.arpa ip6.arpa\n  reload\n}\n';

/** `name` or `namespace/name`. */
export function metadataOf(key, more = {}) {
  const [name, namespace = HOME] = key.split('/').reverse();
  return { name, namespace, ...more };
}

export const connector = (key, spec = {}, metadata = {}) => ({
  kind: 'DNSConnector',
  metadata: metadataOf(key, metadata),
  spec,
});

export const zone = (key, spec = {}, metadata = {}) => ({
  kind: 'DNSZone',
  metadata: metadataOf(key, metadata),
  spec: {
    domain: `${metadataOf(key).name}.example`,
    connectorName: 'coredns',
    primaryNS: { ipAddress: '192.0.2.53' },
    respPersonEmail: 'admin@example.com',
    ttl: 300,
    ...spec,
  },
});

export function record(key, [name, type, value, ttl], zoneKey = 'lab', metadata = {}) {
  const [zoneName, namespace] = zoneKey.split('/').reverse();
  return {
    kind: 'DNSRecord',
    metadata: metadataOf(key, metadata),
    spec: {
      record: { name, type, [Array.isArray(value) ? 'values' : 'value']: value, ...(ttl !== undefined && { ttl }) },
      dnsZoneRef: { name: zoneName, namespace },
    },
  };
}

export const configMap = (key, data = {}, metadata = {}) => ({
  kind: 'ConfigMap',
  metadata: metadataOf(key, metadata),
  data,
});

/** A Deployment of CoreDNS, and the ConfigMap of the same name that it reads. */
export function coredns(
  key,
  { corefile = COREFILE, memory = undefined, image = undefined, reads = metadataOf(key).name } = {},
) {
  const metadata = metadataOf(key);
  const container = {
    name: 'coredns',
    image,
    args: ['-conf', '/etc/coredns/Corefile'],
    resources: { limits: { memory } },
    volumeMounts: [{ name: 'config', mountPath: '/etc/coredns' }],
  };
  const template = { spec: { containers: [container], volumes: [{ name: 'config', configMap: { name: reads } }] } };
  const workload = {
    kind: 'Deployment',
    metadata,
    spec: { selector: { matchLabels: { app: metadata.name } }, template },
  };
  return corefile === null
    ? [workload]
    : [workload, configMap(`${metadata.namespace}/${reads}`, { Corefile: corefile })];
}

/** An inventory that gives ages as the API server does: later objects are younger, and an edit keeps its age. */
export class Store extends Inventory {
  ages = new Map();

  constructor(objects = [], scope = { namespaces: [HOME], clusterWide: true }) {
    super(scope);
    for (const object of objects) this.store(object);
  }

  aged(object) {
    const key = `${object.kind}/${object.metadata.namespace}/${object.metadata.name}`;
    if (!this.ages.has(key)) this.ages.set(key, new Date(this.ages.size * 1000).toISOString());
    return { ...object, metadata: { creationTimestamp: this.ages.get(key), ...object.metadata } };
  }

  store(object) {
    const stored = this.aged(object);
    this.put(stored);
    return stored;
  }

  plan(key = 'lab') {
    const { namespace, name } = metadataOf(key);
    return planZone(this.zone(namespace, name), this);
  }
}

/** The record lines of a plan, the SOA first. */
export const linesOf = (plan) =>
  plan
    .render(1)
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith(';'));
