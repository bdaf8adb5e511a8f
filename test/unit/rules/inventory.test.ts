import { describe, expect, test } from 'vitest';
import { formatRefusal } from '../../../src/api/finding.ts';
import { ownLabels } from '../../../src/api/names.ts';
import { review } from '../../../src/rules/review.ts';
import { trimNamespace } from '../../../src/kube/trim.ts';
import { SERVICE } from '../../../src/sources/service.ts';
import { configMap, connector, coredns, COREFILE, HOME, record, Store, zone } from '../../scenarios/objects.ts';

const names = (objects) => [...objects].map(({ metadata }) => metadata.name);
const www = record('www', ['www', 'A', '192.0.2.1']);
const attached = () => new Store([...coredns('coredns'), connector('coredns'), zone('lab'), zone('apps'), www]);
const affectedBy = (store, object) => names(store.zonesAffectedBy(store.store(object)));

describe('zonesAffectedBy', () => {
  test('is empty for a slot, a comment in the Corefile and a rollout', () => {
    const store = attached();
    const slot = configMap(
      'zonewarden-deployment-coredns-0',
      { 'lab.example.zone': '' },
      { labels: ownLabels('slot') },
    );
    expect(affectedBy(store, slot)).toEqual([]);
    expect(affectedBy(store, configMap('coredns', { Corefile: `# ours\n${COREFILE}` }))).toEqual([]);
    expect(affectedBy(store, { ...coredns('coredns')[0], status: { readyReplicas: 1 } })).toEqual([]);
  });

  test("is the connector's zones when the Corefile takes a domain", () => {
    const corefile = configMap('coredns', { Corefile: `${COREFILE}lab.example {\n  whoami\n}\n` });
    expect(affectedBy(attached(), corefile)).toEqual(['lab', 'apps']);
  });

  test('is one zone for its record or its ConfigMap', () => {
    expect(affectedBy(attached(), www)).toEqual(['lab']);
    expect(affectedBy(attached(), configMap('coredns-zone-apps'))).toEqual(['apps']);
  });
});

test('target and config stay the same objects until an input changes', () => {
  const store = attached();
  const it = store.connector(HOME, 'coredns');
  const [target, config] = [store.target(it), store.config(it)];
  store.store(configMap('coredns-zone-lab', { 'lab.example.zone': '' }));
  store.store({ ...it, status: { readyReplicas: 2 } });
  expect(store.target(store.connector(HOME, 'coredns'))).toBe(target);

  const [workload] = store.workloads(HOME);
  store.store({ ...workload, status: { readyReplicas: 1 } });
  expect(store.target(it).value.workload.status).toEqual({ readyReplicas: 1 });
  expect(store.config(it)).toBe(config);

  store.store(configMap('coredns', { Corefile: COREFILE.replace('53', '8053') }));
  expect(store.config(it).value.port).toBe(8053);
});

test('a new status is stored, and nothing is read or rendered again', () => {
  const store = attached();
  const outcome = store.plan().outcomes.get(`${HOME}/www`);
  const status = { validationPassed: true };
  store.put({ ...store.record(HOME, 'www'), status });
  store.put({ ...store.zone(HOME, 'lab'), status });
  expect(store.plan().outcomes.get(`${HOME}/www`)).toBe(outcome);
  expect(store.zoneOf(www).status).toBe(status);
  expect([...store.recordsOf(zone('lab'))][0].status).toBe(status);
});

test('zonesOf is oldest first, and recordsOf outlives the zone', () => {
  const store = attached();
  store.store(zone('lab', { ttl: 60 }));
  expect(names(store.zonesOf(connector('coredns')))).toEqual(['lab', 'apps']);
  store.remove(zone('lab'));
  expect(store.zoneOf(www)).toBeUndefined();
  expect(names(store.recordsOf(zone('lab')))).toEqual(['www']);
});

test('review changes nothing', () => {
  const store = attached();
  const text = store.plan().render(1);
  review(record('www', ['web', 'A', '192.0.2.2']), store);
  review(zone('lab', { domain: 'new.example' }), store);
  expect(store.plan().render(1)).toBe(text);
});

test('a refusal has one line for each problem', () => {
  const { problems } = review(record('bad', ['www', 'A', '192.0.2.300', true]), attached());
  expect(formatRefusal('DNSRecord', 'bad', problems).split('\n')).toEqual([
    'DNSRecord "bad" is invalid:',
    '  spec.record.ttl: must be text or a whole number, not true',
    '  spec.record.value: "192.0.2.300" is not an IPv4 address',
  ]);
});

const wanted = (store) => store.wantedWatches().map(({ kind }) => kind);

test('a kind is wanted only while a zone asks for it', () => {
  const routes = zone('lab', { sources: ['HTTPRoute'] });
  const store = new Store([routes, zone('apps', { sources: ['Service'] })]);
  expect(wanted(store)).toEqual(['HTTPRoute', 'Gateway', 'ListenerSet', 'Service', 'EndpointSlice']);
  store.remove(routes);
  expect(wanted(store)).toEqual(['Service', 'EndpointSlice']);
  expect(wanted(new Store([routes], { namespaces: [HOME] }))).toEqual([]);
});

test('trimming keeps only what the rules read', () => {
  const identity = { name: 'web', namespace: 'shop', uid: 'u', resourceVersion: '7' };
  const annotations = { 'external-dns.kubernetes.io/hostname': 'www.lab.example' };
  const service = (more) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { ...identity, labels: { app: 'web' }, managedFields: [{}], annotations: { note: 'long', ...more } },
    spec: { type: 'LoadBalancer', ports: [{ port: 80 }] },
    status: { loadBalancer: { ingress: [{ ip: '192.0.2.80', ipMode: 'VIP' }] } },
  });
  expect(SERVICE.trim({ ...service({}), spec: { clusterIP: '10.96.0.7', selector: { app: 'web' } } })).toEqual({
    kind: 'Service',
    metadata: identity,
    spec: { clusterIP: '10.96.0.7' },
  });
  expect(SERVICE.trim(service(annotations))).toEqual({
    kind: 'Service',
    metadata: { ...identity, labels: { app: 'web' }, annotations },
    spec: { type: 'LoadBalancer' },
    status: { loadBalancer: { ingress: [{ ip: '192.0.2.80' }] } },
  });
  const metadata = { name: 'shop', labels: { team: 'shop' } };
  expect(trimNamespace({ kind: 'Namespace', metadata: { ...metadata, annotations }, spec: {} })).toEqual({
    kind: 'Namespace',
    metadata,
  });
});
