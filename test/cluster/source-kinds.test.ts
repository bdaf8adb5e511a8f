// Every kind of source at once, with CRDs that come late, are old, change and go. The tests are one story.
import { beforeAll, expect, test } from 'vitest';
import { SOURCES } from '../../src/sources/registry.ts';
import { type KubeObject, pathOf } from '../support/cluster.ts';
import { restartAgent } from '../support/faults.ts';
import { eventsOf, pathTo, reaches, serve, zone } from '../support/resources.ts';
import { collectionOf, crd, crdVersion, endpointSlice, ingress, object, service } from './source-objects.ts';
import { answers, changeZone, cluster, corp, startSharedZone } from './teams.ts';

const GATEWAY_API = 'gateway.networking.k8s.io';

const create = (one: KubeObject) =>
  cluster.until(`${one.kind} is served`, () => cluster.api.create(one, collectionOf(one)));
const patch = (one: KubeObject, change: object) =>
  cluster.api.patch(`${collectionOf(one)}/${one.metadata.name}`, change);
const warned = (one: KubeObject, words: string) =>
  cluster.until(`${one.metadata.name} has an Event that says ${words}`, async () =>
    (await eventsOf(cluster, one, 'HostSkipped')).join().includes(words),
  );
const fileOf = async (name: string) => (await cluster.api.get(pathOf('ConfigMap', `coredns-zone-${name}`))).data;

const at = (name: string) => `${name}.shop.corp.example`;
const conditions = [{ type: 'Accepted', status: 'True' }];
const parentRef = { kind: 'ListenerSet', name: 'more', namespace: 'blog' };
const allowedRoutes = { namespaces: { from: 'Selector', selector: { matchLabels: { tls: 'yes' } } } };

const endpoint = object('externaldns.k8s.io/v1alpha1', 'DNSEndpoint', 'shop/note', {
  endpoints: [{ dnsName: at('note'), recordType: 'TXT', targets: ['hello'] }],
});
const istio = object(
  'networking.istio.io/v1beta1',
  'Gateway',
  'shop/edge',
  { selector: { istio: 'edge' }, servers: [{ hosts: [at('mesh')] }] },
  { alias: 'true' },
);
const custom = [
  endpoint,
  istio,
  object(
    'traefik.containo.us/v1alpha1',
    'IngressRoute',
    'shop/web',
    { routes: [{ match: `Host(\`${at('traefik')}\`)` }] },
    { target: '192.0.2.31' },
  ),
  {
    ...object(`${GATEWAY_API}/v1`, 'Gateway', 'shop/edge', {
      allowedListeners: { namespaces: { from: 'All' } },
      listeners: [{ hostname: at('edge') }],
    }),
    status: { addresses: [{ value: '192.0.2.32' }] },
  },
  {
    ...object(`${GATEWAY_API}/v1`, 'ListenerSet', 'blog/more', {
      parentRef: { name: 'edge', namespace: 'shop' },
      listeners: [{ protocol: 'TLS', allowedRoutes }],
    }),
    status: { conditions },
  },
  {
    ...object(`${GATEWAY_API}/v1alpha2`, 'TLSRoute', 'shop/db', { hostnames: [at('tls')], parentRefs: [parentRef] }),
    status: { parents: [{ parentRef, conditions }] },
  },
];

beforeAll(async () => {
  await startSharedZone();
  await changeZone({ sources: [...SOURCES.keys()] });
  await reaches(cluster, corp, 'Active');
});

test('kinds are read when their CRDs arrive, also in an older version', async () => {
  for (const { apiVersion, kind } of custom) await cluster.api.create(crd(apiVersion, kind));
  for (const one of custom) await create(one);
  await create(service('shop/istio', { selector: { istio: 'edge' }, externalIPs: ['192.0.2.30'] }, {}));
  await answers('note.shop', ['hello'], 'TXT');
  await answers('mesh.shop', ['192.0.2.30']);
  await answers('traefik.shop', ['192.0.2.31']);
  await answers('edge.shop', ['192.0.2.32']);
  await warned(istio, 'does not act on external-dns.alpha.kubernetes.io/alias');
});

test("a route is published once its namespace has the label that a ListenerSet's listener asks for", async () => {
  await warned(custom.at(-1), 'no listener that is open to this route');
  await cluster.api.patch(pathOf('Namespace', 'shop'), { metadata: { labels: { tls: 'yes' } } });
  await answers('tls.shop', ['192.0.2.32']);
});

test('a headless Service follows its ready endpoints', async () => {
  const pod = (index: number, ready: boolean) => ({
    addresses: [`198.51.100.${index}`],
    hostname: `db-${index}`,
    conditions: { ready },
  });
  const slice = endpointSlice('shop/db-1', 'db', [pod(1, true), pod(2, false)]);
  await create(service('shop/db', { clusterIP: 'None' }, { hostname: at('db') }));
  await create(slice);
  await answers('db-1.db.shop', ['198.51.100.1']);
  await patch(slice, { endpoints: [pod(1, false), pod(2, true)] });
  await answers('db.shop', ['198.51.100.2']);
  await answers('db-1.db.shop', []);
});

test('a Node gets a name, and Events in the default namespace', async () => {
  const annotations = { 'external-dns.kubernetes.io/access': 'public' };
  const status = { addresses: [{ type: 'ExternalIP', address: '192.0.2.33' }] };
  const spec = { taints: [{ key: 'test', effect: 'NoSchedule' }] };
  await create({ apiVersion: 'v1', kind: 'Node', metadata: { name: 'spare', annotations }, spec, status });
  await answers('spare', ['192.0.2.33']);
  await warned({ kind: 'Node', metadata: { name: 'spare', namespace: 'default' } }, '/access');
  await cluster.api.delete(pathOf('Node', 'spare'));
  await answers('spare', []);
});

test('an overlay points its names at sourceTarget, and follows that Service', async () => {
  const web = ingress('shop/web', ['www.public.example'], {}, { target: '192.0.2.34' });
  const controller = service('blog/controller', {}, {});
  const sourceTarget = { service: { namespace: 'blog', name: 'controller' } };
  const access = [{ namespaceSelector: {} }];
  await create(web);
  await serve(
    cluster,
    zone('public', { mode: 'Overlay', primaryNS: undefined, sources: ['Ingress'], sourceTarget, access }),
  );
  await warned(web, 'Service "blog/controller", the zone\'s spec.sourceTarget, does not exist');
  for (const round of ['first', 'second']) {
    await cluster.api.delete(pathTo(controller));
    const { spec } = await create(controller);
    await cluster.until(
      `the name has the ${round} address`,
      async () => (await cluster.query('www.public.example')).values.join() === spec.clusterIP,
    );
  }
});

test('neither a restart of the agent nor a new version of a CRD changes a zone file', async () => {
  const before = [await fileOf('corp'), await fileOf('public')];
  await restartAgent(cluster);
  await cluster.api.patch(pathTo(crd(istio.apiVersion, istio.kind)), {
    spec: { versions: [crdVersion('v1'), crdVersion('v1beta1', { served: false, storage: false })] },
  });
  // An Event for this change shows that the new agent reads the new version.
  const annotations = { 'external-dns.kubernetes.io/set-identifier': 'a' };
  await cluster.until('v1 is served', () =>
    patch({ ...istio, apiVersion: 'networking.istio.io/v1' }, { metadata: { annotations } }),
  );
  await warned(istio, 'set-identifier');
  expect([await fileOf('corp'), await fileOf('public')]).toEqual(before);
});

test('the names of a CRD that is removed go, and the zone stays well', async () => {
  await cluster.api.delete(pathTo(crd(endpoint.apiVersion, endpoint.kind)));
  await answers('note.shop', [], 'TXT');
  await answers('mesh.shop', ['192.0.2.30']);
  await reaches(cluster, corp, 'Active');
});
