import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { documentsOf } from '../../../src/cli/manifests/documents.ts';
import { formatNotice } from '../../../src/cli/manifests/notice.ts';
import { survey } from '../../../src/cli/manifests/survey.ts';
import { productsOf } from '../../../src/cli/render/products.ts';
import { decodeText } from '../../../src/cli/text.ts';
import { checkout } from '../../support/checkout.ts';
import { runOrThrow } from '../../support/program.ts';
import { tool } from '../../support/tools.ts';
import { workload } from '../coredns/fixtures.ts';

const LAB = readFileSync(join(checkout, 'test/fixtures/manifests/lab.yaml'), 'utf8');
const OBJECTS = parseAllDocuments(LAB).map((document) => document.toJS());
const [CONNECTOR, ZONE, WWW] = OBJECTS;
const API = `apiVersion: ${ZONE.apiVersion}\n`;

const yaml = (...objects) => objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n');
const surveyOf = (...texts) =>
  survey(
    texts.map((text, index) => ({ file: 'abc'[index], text: decodeText(Buffer.from(text)) })),
    'kube-system',
  );
const check = (...texts) => surveyOf(...texts).notices.map(formatNotice);
const like = (...parts) => parts.map((part) => expect.stringContaining(part));
const record = (name, fields, metadata = '') =>
  `${API}kind: DNSRecord\nmetadata: {name: ${name}${metadata}}\nspec:\n  dnsZoneRef: {name: lab}\n  record: {${fields}}\n`;
const zoneFor = (domain) => ({ ...ZONE, spec: { ...ZONE.spec, domain } });

describe('every spelling of the same manifests gives the same files', () => {
  const list = { apiVersion: 'v1', items: OBJECTS, kind: 'List' };
  const records = OBJECTS.slice(2).map(({ metadata, spec }) => ({ metadata, spec }));

  test.each([
    ['CRLF and a BOM', `\uFEFF${LAB.replaceAll('\n', '\r\n')}`],
    ['UTF-16 LE', Buffer.from(`\uFEFF${LAB}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${LAB}`, 'utf16le').swap16()],
    ['empty documents', `---\n# nothing\n---\n${LAB}...\n---\n`],
    ['a List', stringify(list, { indentSeq: false })],
    ['a List in JSON', JSON.stringify(list, undefined, '\t')],
    ['a typed list', yaml(CONNECTOR, ZONE, { apiVersion: ZONE.apiVersion, kind: 'DNSRecordList', items: records })],
    ['JSON objects in a row', OBJECTS.map((object) => JSON.stringify(object)).join('\n')],
    [
      'anchors and merges',
      stringify(list)
        .replace(/- apiVersion: (\S+)/, '- <<: &api {apiVersion: $1}')
        .replace(/- apiVersion: \S+/g, '- <<: *api'),
    ],
    ['reverse order', yaml(...OBJECTS.toReversed())],
  ])('%s', (_, text) => {
    const { notices, objects, inventory } = surveyOf(text);
    expect({ notices, objects }).toEqual({ notices: [], objects: 4 });
    expect(productsOf(inventory)).toEqual(productsOf(surveyOf(LAB).inventory));
  });
});

test('unquoted values mean what they mean to kubectl', async () => {
  const words =
    `no No nO y n on OFF true tRue ~ null Null 010 09 0o17 0x1F 0b11 1_000 +5 -010 1. .5 1e3 1e 1:30 1.2.3 1e999
    2001-01-01 0x _1 -a 10.0 "no" !!str\u00a0010`.split(/[ \n]+/);
  const text = `${API}kind: DNSRecord\nmetadata: {name: a}\nspec:\n${words.map((word) => `- ${word.replace('\u00a0', ' ')}\n`).join('')}`;
  const args = ['label', '--local', '--kubeconfig=/dev/null', '-f', '-', '-o', 'json', 'a=b'];
  const theirs = JSON.parse(await runOrThrow(await tool('kubectl'), args, { input: text }));
  expect([...documentsOf(text)][0].value.spec).toEqual(theirs.spec);
});

describe('a finding has the place of its field', () => {
  test('or of the nearest one above it', () => {
    expect(check(LAB, record('x', 'name: x, type: A'))).toEqual(
      like('b:6:3: error: DNSRecord "x": spec.record.value: is required'),
    );
  });

  test('in a list of plugins', () => {
    expect(check(LAB.replace('- errors', '- errors\n    - lgo'))).toEqual(
      like('a:8:7: error: DNSConnector "coredns": spec.corednsZoneEnaledPlugins[1]'),
    );
  });

  test.each([
    ['YAML', (list) => stringify(list, { indentSeq: false }), 'value: bad'],
    ['JSON', (list) => JSON.stringify(list, undefined, 2), '"value": "bad"'],
  ])('in a long %s List', (_, write, field) => {
    const items = ['192.0.2.1', 'bad', '192.0.2.3', '192.0.2.4'].map((value, index) =>
      parse(record(`r${index}`, `name: r, type: A, value: ${value}`)),
    );
    const lines = write({ apiVersion: 'v1', items, kind: 'List' }).split('\n');
    const line = lines.findIndex((text) => text.includes(field));
    expect(check(LAB, lines.join('\n'))).toEqual(
      like(`b:${line + 1}:${lines[line].indexOf(field) + 1}: error: DNSRecord "r1"`),
    );
  });
});

test.each([
  [
    'spec.record.name: YAML reads no as false, not as text. Put it in quotes: "no"',
    record('x', 'name: no, type: TXT, value: a'),
  ],
  ['spec.record.name: YAML reads 010 as 8', record('x', 'name: 010, type: TXT, value: a')],
  ['DNSRecord "no": metadata.name: YAML reads no as false', record('no', 'name: x, type: TXT, value: a')],
  [
    'warning: DNSRecord "x": spec.record.ttl: YAML reads 0300 as octal, which is 192',
    record('x', 'name: x, type: TXT, value: a, ttl: 0300'),
  ],
  ['b:6:18: error: "*.apps" is an alias with no anchor', record('x', 'name: *.apps, type: TXT, value: a')],
  ['put it in single quotes', record('x', 'name: @, type: TXT, value: a')],
  ['If this is a template', record('x', 'name: {{ .Values.name }}')],
  ['spec.record.value: is also set on line 6', record('x', 'name: x, type: TXT, value: a, value: b')],
  ['Is a "---" missing?', record('x', 'name: x, type: TXT, value: a') + record('z', 'name: z, type: TXT, value: a')],
  ['metadata.name: "A_b" cannot be the name of a DNSRecord', record('A_b', 'name: x, type: TXT, value: a')],
  [
    'metadata.namepsace: unknown field. Did you mean "namespace"?',
    record('x', 'name: x, type: TXT, value: a', ', namepsace: a'),
  ],
  ['metadata.name: this object is also at a:22:1', yaml(WWW)],
  ['kind: "DnsRecord" is not known. Did you mean "DNSRecord"?', yaml({ ...WWW, kind: 'DnsRecord' })],
  ['kind: "Zone" is not known', yaml({ ...ZONE, kind: 'Zone' })],
  ['apiVersion: "monkale.io/v1" is not known', yaml({ ...WWW, apiVersion: 'monkale.io/v1' })],
  ['apiVersion: is missing', yaml({ ...WWW, apiVersion: undefined })],
  ['no bare list', JSON.stringify([WWW])],
  ['line 1 is not text. Save the file as UTF-8', Buffer.from(LAB, 'utf16le')],
  ['line 2 is not text', Buffer.from('a: 1\nb: café\n', 'latin1')],
  ['nests deeper than 200', '['.repeat(100_000)],
  [
    'aliases stand for more than',
    [...'bcdefghij']
      .map((name, at) => `${name}: &${name} [${`*${'abcdefghi'[at]},`.repeat(9)}]\n`)
      .reduce((a, b) => a + b, 'a: &a x\n'),
  ],
])('reports %s', (message, text) => expect(check(LAB, text)).toEqual(like(message)));

test('other kinds, and patches, are ignored', () => {
  const others = [
    {
      apiVersion: 'extensions.gardener.cloud/v1alpha1',
      kind: 'DNSRecord',
      metadata: { name: 'www' },
      spec: { name: 'a' },
    },
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'coredns' }, spec: { replicas: 3 } },
    { resources: ['lab.yaml'] },
    [{ op: 'remove', path: '/spec' }],
    'text',
  ];
  expect(surveyOf(LAB, yaml(...others))).toMatchObject({ notices: [], objects: 4 });
});

test('in a conflict the later object loses, unless timestamps say otherwise', () => {
  const alias = (metadata?) => record('alias', 'name: www, type: CNAME, value: ns1', metadata);
  const losers = (...texts) => surveyOf(...texts).notices.map(({ name }) => name);
  expect(losers(LAB, alias())).toEqual(['alias']);
  expect(losers(alias(), LAB)).toEqual(['www']);
  expect(losers(LAB, alias(', creationTimestamp: 2024-01-01T00:00:00Z'))).toEqual(['www']);
});

describe('other objects inform the rules', () => {
  const corefile = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'coredns' },
    data: { Corefile: '. {\n kubernetes k8s.test\n}' },
  };

  test('the Corefile gives the cluster domain', () => {
    expect(check(yaml(CONNECTOR, zoneFor('svc.cluster.local')))).toEqual(
      like('cannot serve DNSZone "lab"', 'under the cluster domain "cluster.local"'),
    );
    expect(check(yaml(CONNECTOR, zoneFor('svc.cluster.local'), corefile))).toEqual([]);
    expect(check(yaml(CONNECTOR, zoneFor('k8s.test'), corefile))).toEqual(
      like('cannot serve', 'is the cluster domain'),
    );
  });

  test('the workload gives the mounts', () => {
    const coredns = { apiVersion: 'apps/v1', ...workload({ mounts: [{ name: 'config', mountPath: '/opt' }] }) };
    expect(check(LAB, yaml(coredns))).toEqual(like('zonefilesMountDir: "/opt/coredns" collides'));
  });

  test('an Ingress gives records, and a host that cannot be served is named', () => {
    const zone = { ...ZONE, spec: { ...ZONE.spec, sources: ['Ingress'], access: [{ namespaceSelector: {} }] } };
    const ingress = {
      ...{ apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: 'shop' } },
      spec: { rules: [{ host: 'shop.lab.example' }, { host: 'lab.example' }] },
      status: { loadBalancer: { ingress: [{ hostname: 'lb.example.net' }] } },
    };
    const { inventory, notices } = surveyOf(yaml(CONNECTOR, zone), yaml(ingress));
    expect(productsOf(inventory)[0].text).toContain('shop.lab.example. 300 IN CNAME lb.example.net.');
    expect(notices.map(formatNotice)).toEqual(like('b:1:1: warning: Ingress "shop"'));
  });
});

describe("a record of the old operator's", () => {
  const old = (fields) => surveyOf(LAB, record('x', fields, ', finalizers: [dnsrecords/finalizers]'));
  const txt = (value) => `name: x, type: TXT, value: ${JSON.stringify(value)}`;

  test.each([
    [txt('v=spf1 -all'), 'served "v=spf1" "-all". Zonewarden serves "v=spf1 -all"'],
    [txt('v=DKIM1;k=rsa'), 'served "v=DKIM1", and dropped ";k=rsa" as a comment'],
    [txt('a\\066'), 'served "aB". Zonewarden serves "a\\\\066"'],
    [txt('(a)'), 'served "a". Zonewarden serves "(a)"'],
    [txt('5" disk'), 'could not read this as one record'],
    ['name: bücher, type: A, value: 192.0.2.1', 'serves xn--bcher-kva.lab.example.'],
    ['name: x, type: CNAME, value: bücher.example.', 'serves xn--bcher-kva.example.'],
  ])('is read differently with %s', (fields, message) => {
    expect(old(fields).notices).toMatchObject([{ migration: 'differs', message: expect.stringContaining(message) }]);
    expect(check(LAB, record('x', fields))).toEqual([]);
  });

  test.each([
    txt('"v=spf1 -all"'),
    txt('token=café'),
    txt('a'.repeat(300)),
    txt('( "a"\n "b" )\n'),
    'name: x, type: MX, value: 10 www',
  ])('is read alike with %s', (fields) =>
    expect(old(fields)).toMatchObject({ notices: [], migration: { records: 1, skipped: 0, differing: 0 } }),
  );
});

test('no value in any field makes checking or rendering throw', () => {
  const data = { Corefile: '. {\n}' };
  const objects = [
    ...OBJECTS.map((object) => ({ ...object, status: { attachment: { kind: 'Deployment', workload: 'coredns' } } })),
    {
      ...ZONE,
      metadata: { name: 'shared', labels: {}, annotations: {} },
      spec: { ...ZONE.spec, domain: 'b.example', sources: ['Service'], transferTo: ['::1'] },
    },
    { apiVersion: 'apps/v1', ...workload() },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'coredns' }, data },
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'kube-system', labels: { team: 'a' } } },
  ];
  const pathsIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((path) => [key, ...path])])
      : [];
  const change = fc.tuple(
    fc.constantFrom(...pathsIn(objects)),
    fc.constantFrom(null, 5, '', 'a b', true, [], [null], {}, { a: [] }),
  );
  fc.assert(
    fc.property(change, ([path, value]) => {
      const changed = JSON.parse(JSON.stringify(objects));
      path.slice(0, -1).reduce((parent, key) => parent[key], changed)[path.at(-1)] = value;
      const { inventory, notices } = surveyOf(JSON.stringify({ kind: 'List', items: changed }));
      for (const { path } of productsOf(inventory)) expect(path).toMatch(/^[\w-]+(\/\w[\w.-]*)+$/);
      for (const { line, column } of notices) expect([line, column > 0]).toEqual([1, true]);
    }),
    { seed: 9, numRuns: 150 },
  );
});
