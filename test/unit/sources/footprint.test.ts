// Sources that are too large for a scenario, and changes that must cost nothing.
import { expect, test } from 'vitest';
import { survey } from '../../../src/cli/manifests/survey.ts';
import { ok } from '../../../src/dns/parsed.ts';
import { planZone } from '../../../src/rules/plan.ts';
import { ENDPOINT_SLICE } from '../../../src/sources/endpoint-slice.ts';
import { HOME, linesOf, metadataOf, Store, zone } from '../../scenarios/objects.ts';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const address = (index: number) => `10.1.${index >> 8}.${index & 255}`;
const shared = (sources: string[], ...objects) =>
  new Store([zone('lab', { sources, access: [{ namespaceSelector: {}, maxRecords: 10 }] }), ...objects]);
const expanded = (store: Store) =>
  [...store.zoneData.stateFor(store.zone(HOME, 'lab')).content.derived.values()].flatMap(({ claims }) => claims).length;
const messages = (store: Store) =>
  store
    .plan()
    .skippedHosts.map(({ message }) => message)
    .join('\n');

const headless = (hosts: number) => ({
  kind: 'Service',
  metadata: metadataOf('shop/db', {
    annotations: { 'external-dns.kubernetes.io/hostname': range(hosts, (at) => `db${at}.lab.example`).join() },
  }),
  spec: { clusterIP: 'None' },
});
const slice = (pods: number, labels = {}, more = {}) => ({
  kind: 'EndpointSlice',
  metadata: metadataOf('shop/db-1', { labels: { 'kubernetes.io/service-name': 'db', ...labels } }),
  endpoints: range(pods, (at) => ({ addresses: [address(at)], hostname: `db-${at}`, ...more })),
});

test("a headless Service's hosts are not multiplied by its pods past the quota", () => {
  const store = shared(['Service'], slice(1000), headless(5000));
  expect(expanded(store)).toBe(20);
  expect(messages(store)).toContain('5,000,000 records of its pods are skipped');
});

test('a DNSEndpoint is read no further than the quota', () => {
  const endpoints = range(1000, (at) => ({
    dnsName: `h${at}.lab.example`,
    recordType: 'A',
    targets: range(50, address),
  }));
  const store = shared(['DNSEndpoint'], { kind: 'DNSEndpoint', metadata: metadataOf('shop/all'), spec: { endpoints } });
  expect(expanded(store)).toBe(20);
  expect(messages(store)).toContain('49,980 of its records are skipped');
});

test('hosts that each have other Gateways do not each get a copy of many targets', () => {
  const host = (at: number) => `h${at}.lab.example`;
  const gateways = range(10, (bit) => ({
    kind: 'IstioGateway',
    metadata: metadataOf(`shop/g${bit}`, {
      annotations: { 'external-dns.kubernetes.io/target': range(20_000, address).join() },
    }),
    spec: { servers: [{ hosts: range(1024, (at) => ((at >> bit) & 1 ? host(at) : [])).flat() }] },
  }));
  const spec = { hosts: range(1024, host), gateways: range(10, (bit) => `g${bit}`) };
  const store = shared(['VirtualService'], ...gateways, {
    kind: 'VirtualService',
    metadata: metadataOf('shop/all'),
    spec,
  });
  expect(messages(store)).toContain("this object's hosts have too many targets");
});

test('a change in nothing that is read reaches no zone, and a change of an address does', () => {
  const store = shared(['Service'], headless(1), slice(2));
  expect(store.zonesAffectedBy(store.store(slice(2, { note: 'new' }, { nodeName: 'b' })))).toEqual([]);
  expect(store.zonesAffectedBy(store.store(slice(3)))).toHaveLength(1);
});

test('the endpoints that Kubernetes lists for a Service are kept only if it is headless', () => {
  const managed = { 'endpointslice.kubernetes.io/managed-by': 'endpointslice-controller.k8s.io' };
  expect(ENDPOINT_SLICE.trim(slice(2, managed)).endpoints).toBeUndefined();
  expect(ENDPOINT_SLICE.trim(slice(2, { ...managed, 'service.kubernetes.io/headless': '' })).endpoints).toHaveLength(2);
});

test("files: Istio's Gateway is told from the Gateway API's by its group, and a Node has no namespace", () => {
  const metadata = { name: 'edge', annotations: { 'external-dns.kubernetes.io/target': '192.0.2.1' } };
  const objects = [
    { apiVersion: 'monkale.monkale.io/v1alpha1', ...zone('lab', { sources: ['IstioGateway', 'Gateway', 'Node'] }) },
    {
      apiVersion: 'networking.istio.io/v1beta1',
      kind: 'Gateway',
      metadata,
      spec: { servers: [{ hosts: ['a.lab.example'] }] },
    },
    {
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'Gateway',
      metadata,
      spec: { listeners: [{ hostname: 'b.lab.example' }] },
    },
    {
      apiVersion: 'v1',
      kind: 'Node',
      metadata: {
        ...metadata,
        annotations: { ...metadata.annotations, 'external-dns.kubernetes.io/access': 'public' },
      },
    },
  ];
  const text = ok(objects.map((object) => JSON.stringify(object)).join('\n---\n'));
  const { inventory, notices } = survey([{ file: 'all.yaml', text }], HOME);
  expect(linesOf(planZone(inventory.zone(HOME, 'lab'), inventory)).slice(-3)).toEqual(
    ['a', 'b', 'edge'].map((name) => `${name}.lab.example. 300 IN A 192.0.2.1`),
  );
  expect(notices.filter(({ kind }) => kind !== 'DNSZone')).toMatchObject([{ kind: 'Node', namespace: '', line: 7 }]);
});
