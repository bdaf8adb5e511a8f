import { expect, test } from 'vitest';
import { API_VERSION, IMPORT_LABEL } from '../../../src/api/names.ts';
import { LAST_APPLIED } from '../../../src/cli/diff/merge.ts';
import { previewOf } from '../../../src/cli/diff/preview.ts';
import { parseSelector } from '../../../src/cli/diff/selector.ts';
import { formatPreview } from '../../../src/cli/diff/text.ts';
import { readManifests } from '../../../src/cli/manifests/read.ts';
import { matchesSelector } from '../../../src/coredns/selector.ts';
import { connector, coredns, HOME, record, zone } from '../../scenarios/objects.ts';

/** As a client-side apply stores it. */
const stored = (object) => ({
  ...object,
  metadata: {
    creationTimestamp: '2026-01-01T00:00:00Z',
    annotations: { [LAST_APPLIED]: JSON.stringify(object) },
    ...object.metadata,
  },
});

function diff(live, wanted, selector?) {
  const value = wanted.map((object) => JSON.stringify({ apiVersion: API_VERSION, ...object })).join('\n---\n');
  const files = readManifests([{ file: 'dns.yaml', text: { ok: true, value } }], HOME);
  const objects = [...coredns('coredns'), connector('coredns'), ...live].map(stored);
  return previewOf(
    files,
    { objects, scope: { namespaces: [HOME], clusterWide: true } },
    selector && parseSelector(selector),
  );
}

const changesOf = ({ answers }) => answers.map(({ action, name, type }) => `${action} ${name} ${type}`);
const lab = zone('lab');
const labels = { [IMPORT_LABEL]: 'lab' };
const imported = (name, value = '192.0.2.1') => record(name, [name, 'A', value], 'lab', { labels });

test('shows each record set that changes, and its PTR', () => {
  const reverse = zone('reverse', { domain: '2.0.192.in-addr.arpa', reverseFrom: ['lab'] });
  const withPair = (second, other) =>
    zone('lab', {
      records: [
        { name: 'www', type: 'A', values: ['192.0.2.1', second] },
        { name: other, type: 'TXT', value: 'x' },
      ],
    });
  expect(formatPreview(diff([withPair('192.0.2.2', 'old'), reverse], [withPair('192.0.2.3', 'new')])))
    .toMatchInlineSnapshot(`
    "DNSZone kube-system/lab, on DNSConnector kube-system/coredns
    + new.lab.example. 300 IN TXT "x"  ; DNSZone kube-system/lab, spec.records[1].value
    - old.lab.example. 300 IN TXT "x"  ; DNSZone kube-system/lab, spec.records[1].value
      www.lab.example. 300 IN A 192.0.2.1  ; DNSZone kube-system/lab, spec.records[0].values[0]
    - www.lab.example. 300 IN A 192.0.2.2  ; DNSZone kube-system/lab, spec.records[0].values[1]
    + www.lab.example. 300 IN A 192.0.2.3  ; DNSZone kube-system/lab, spec.records[0].values[1]

    DNSZone kube-system/reverse, on DNSConnector kube-system/coredns
    - 2.2.0.192.in-addr.arpa. 300 IN PTR www.lab.example.  ; DNSZone kube-system/lab, spec.records[0].values[1], through reverseFrom
    + 3.2.0.192.in-addr.arpa. 300 IN PTR www.lab.example.  ; DNSZone kube-system/lab, spec.records[0].values[1], through reverseFrom

    Objects: 0 to create, 1 to update, 0 to prune.
    Answers: 2 to add, 1 to change, 2 to remove.
    "
  `);
});

test('defaults, and fields that others set, are no change', () => {
  const annotations = { [LAST_APPLIED]: JSON.stringify(lab) };
  const live = zone('lab', { minimumTTL: 86400, records: [{ name: 'a', type: 'TXT', value: 'x' }] }, { annotations });
  expect(diff([live], [lab])).toMatchObject({ changed: false, objects: [], answers: [] });
});

test('a field that the last apply set goes, after either kind of apply', () => {
  const spec = { records: [{ name: 'a', type: 'TXT', value: 'x' }] };
  const managedFields = [{ manager: 'kubectl', operation: 'Apply', fieldsV1: { 'f:spec': { 'f:records': {} } } }];
  for (const metadata of [{}, { annotations: {}, managedFields }])
    expect(changesOf(diff([zone('lab', spec, metadata)], [lab]))).toEqual(['remove a.lab.example. TXT']);
});

test('a refused object changes nothing, and the rest is applied', () => {
  const preview = diff(
    [lab, imported('www')],
    [record('alias', ['www', 'CNAME', 'a']), record('a', ['a', 'TXT', 'x'])],
  );
  expect(preview.refused).toMatchObject([{ file: 'dns.yaml', line: 1, name: 'alias', field: 'spec.record.name' }]);
  expect(changesOf(preview)).toEqual(['add a.lab.example. TXT']);
});

test('points out what an earlier import left, and prunes it with a selector', () => {
  const created = record('made', ['made', 'A', '192.0.2.1'], 'lab', { labels, annotations: {} });
  const live = [lab, imported('www'), imported('gone'), created, record('own', ['own', 'A', '192.0.2.1'])];
  const plain = diff(live, [imported('www')]);
  expect([plain.changed, plain.leftovers.map(({ object }) => object)]).toEqual([
    false,
    ['DNSRecord kube-system/gone', 'DNSRecord kube-system/made'],
  ]);
  expect(formatPreview(plain)).toContain('add -l zonewarden/import=lab');

  const pruning = diff(live, [imported('www'), record('other', ['other', 'TXT', 'x'])], 'zonewarden/import=lab');
  expect(changesOf(pruning)).toEqual(['remove gone.lab.example. A']);
  expect(pruning.leftovers).toEqual([{ object: 'DNSRecord kube-system/made' }]);
  expect(diff(live, [imported('www', 'bad')], 'zonewarden/import=lab').objects).toEqual([]);
});

test('a new zone takes answers from the one above it', () => {
  const sub = zone('sub', { domain: 'sub.lab.example', forwardTo: ['192.0.2.53'] });
  const preview = diff([lab, record('deep', ['a.sub', 'A', '192.0.2.1'])], [sub]);
  expect(changesOf(preview)).toEqual(['remove a.sub.lab.example. A']);
  expect(preview.routing).toMatchObject([
    { domain: 'sub.lab.example.', after: expect.stringContaining('forwarded to 192.0.2.53') },
  ]);
  expect(preview.displaced).toMatchObject([{ object: 'DNSRecord kube-system/deep' }]);
});

test('an Ingress keeps its address when its host changes', () => {
  const ingress = (host) => ({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'front', namespace: HOME },
    spec: { rules: [{ host }] },
  });
  const live = { ...ingress('a.lab.example'), status: { loadBalancer: { ingress: [{ ip: '192.0.2.80' }] } } };
  expect(changesOf(diff([zone('lab', { sources: ['Ingress'] }), live], [ingress('b.lab.example')]))).toEqual([
    'remove a.lab.example. A',
    'add b.lab.example. A',
  ]);
});

test('a zone with no connector gives no answers', () => {
  expect(diff([], [zone('lab', { connectorName: 'other' })])).toMatchObject({
    changed: true,
    answers: [],
    notes: [expect.stringContaining('has no DNSConnector')],
  });
});

test.for([
  ['a=1', true],
  ['a==1, b', false],
  ['a!=1', false],
  ['a in (2, 1),!b', true],
  ['a notin (1)', false],
])('the selector %s', ([text, matches]) => {
  expect(matchesSelector(parseSelector(text), { a: '1' })).toBe(matches);
});

test.for(['text', 7, [null], { records: 'x', sources: 1, record: null }, { records: [null, 1], dnsZoneRef: [] }])(
  'the spec %j is refused for each kind',
  (spec) => {
    const objects = [connector('coredns'), lab, imported('www')];
    const { refused, changed } = diff(
      objects.slice(1),
      objects.map((object) => ({ ...object, spec })),
    );
    expect([new Set(refused.map(({ kind }) => kind)).size, changed]).toEqual([3, false]);
  },
);
