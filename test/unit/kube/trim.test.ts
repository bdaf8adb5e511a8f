// What the caches do not keep.
import { expect, test } from 'vitest';
import { ownLabels } from '../../../src/api/names.ts';
import { trimConfigMap, trimResource } from '../../../src/kube/trim.ts';
import { configMapsInUse } from '../../../src/store/config-map-use.ts';
import { configMap, connector, coredns, record } from '../../scenarios/objects.ts';

const BULK = 'x'.repeat(100_000);
const isKept = (object: object) => JSON.stringify(object).includes(BULK);

test("a ConfigMap's data and annotations are kept only if it is ours or in use", () => {
  const other = configMap('dashboards', { a: BULK }, { annotations: { applied: BULK } });
  expect(isKept(trimConfigMap(other, 'agent', false))).toBe(false);
  expect(trimConfigMap(other, 'agent', true).data).toEqual({ a: BULK });
  const ours = configMap('any', { a: BULK }, { labels: ownLabels('zone') });
  expect([trimConfigMap(ours, 'agent', false), trimConfigMap(ours, 'webhook', false)].map(isKept)).toEqual([
    true,
    false,
  ]);
});

test('in use is what a CoreDNS mounts, and what a connector or the workload that it names does', () => {
  const [known] = coredns('dns', { reads: 'known' });
  const [unknown] = coredns('resolver', { reads: 'settings' });
  unknown.spec.template.spec.containers[0].name = 'server';
  expect(configMapsInUse([], [known, unknown])).toEqual(new Set(['coredns', 'known']));
  const naming = connector('it', { corednsDeployment: { name: 'resolver' }, corednsCM: { name: 'named' } });
  expect(configMapsInUse([naming], [unknown])).toEqual(new Set(['coredns', 'named', 'settings']));
});

test.each(['agent', 'webhook'] as const)('the %s keeps no field of dnsZoneRef that is not read', (depth) => {
  const www = record('www', ['www', 'A', '192.0.2.1'], 'shared/lab');
  Object.assign(www.spec.dnsZoneRef, { fieldPath: BULK, uid: BULK });
  expect(trimResource(www, undefined, depth).spec.dnsZoneRef).toEqual({ name: 'lab', namespace: 'shared' });
});
