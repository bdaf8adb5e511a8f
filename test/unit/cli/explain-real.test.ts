// What explain predicts, against what real CoreDNS answers.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explain } from '../../../src/cli/explain/explanation.ts';
import { productsOf } from '../../../src/cli/render/products.ts';
import { reviewStored } from '../../../src/rules/review.ts';
import { connector, coredns, HOME, record, Store, zone } from '../../scenarios/objects.ts';
import { ask } from '../../support/dns-client.ts';
import { Server } from '../coredns/server.ts';

/** Whatever is not a zone of ours answers with a TXT record that names it. */
const MARKS = ['Upstream', 'User', 'Forward', 'plugin'];
const marking = (mark, more = '') => `template IN ANY {\n answer "{{ .Name }} 1 IN TXT ${mark}"\n${more} }`;

async function serve(objects, plugins = []) {
  const [server, other] = [new Server(), new Server()];
  const block = ({ host, port }, domain, mark) => `${domain}:${port} {\n bind ${host}\n ${marking(mark)}\n}\n`;
  const corefile = block(server, '.', 'Upstream') + block(server, 'u.lab.example', 'User');
  const spec = { corednsDeployment: { zonefilesMountDir: server.dir }, corednsZoneEnaledPlugins: plugins };
  const forwarded = zone('corp', { domain: 'f.lab.example', forwardTo: [`${other.host}:${other.port}`] });
  const store = new Store([...coredns('coredns', { corefile }), connector('coredns', spec), forwarded, ...objects]);
  expect(reviewStored(store.connector(HOME, 'coredns'), store).problems).toEqual([]);
  const products = productsOf(store);
  for (const { path, text } of products) server.write(path.split('/').at(-1), text);
  const blocks = products.find(({ path }) => path.endsWith('.server')).text;
  const started = await Promise.all([server.start(corefile + blocks), other.start(block(other, '.', 'Forward'))]);
  expect(started, server.output).toEqual([true, true]);
  return { server, store };
}

function dataOf({ type, data }) {
  if (type === 'TXT') return `"${data}"`;
  if (type === 'SOA') return `${data.mname}.`;
  return type === 'A' ? data : `${data}.`;
}

async function compare({ server, store }, name, type) {
  const said = explain({ name: `${name}.`, type }, { inventory: store, namespace: HOME, stage: 'desired' });
  const { rcode, answers, authorities } = await ask(server, name, type);
  const label = `${name} ${type}: ${JSON.stringify(said.steps)}`;
  if (said.result === 'Failed') {
    expect(['SERVFAIL', 'REFUSED'], label).toContain(rcode);
    return said;
  }
  const last = said.steps.at(-1);
  // A rewrite may or may not put the name back.
  const line = (owner, ...rest) => [said.steps.some(({ plugin }) => plugin) ? '' : owner, ...rest].join(' ');
  const mark = answers.find(({ data }) => MARKS.includes(String(data)));
  expect(
    {
      rcode,
      answers: answers
        .filter((one) => one !== mark)
        .map((one) => line(`${one.name}.`, one.ttl, one.type, dataOf(one)))
        .sort(),
      elsewhere: mark && String(mark.data),
      referral: authorities.some(
        (one) => one.type === 'NS' && one.data === 'ns.example.net' && one.name !== 'lab.example',
      ),
    },
    label,
  ).toEqual({
    rcode: said.result === 'NoName' ? 'NXDOMAIN' : 'NOERROR',
    answers: said.answers.map((one) => line(one.name, one.ttl, one.type, one.data.split(' ')[0])).sort(),
    elsewhere: said.result === 'Elsewhere' ? (last.plugin ? 'plugin' : last.block) : undefined,
    // A referral that comes from a second lookup loses its NS records.
    referral: said.result === 'Delegated' && said.steps.length > 1 ? expect.any(Boolean) : said.result === 'Delegated',
  });
  expect(
    said.answers.filter(({ from }) => from.length === 0),
    label,
  ).toEqual([]);
  return said;
}

const LABELS = ['a', 'b', '_c'];
const HOMES = { lab: 'lab.example', sub: 'b.lab.example', corp: 'f.lab.example' };
const relative = fc.array(fc.constantFrom(...LABELS), { minLength: 1, maxLength: 2 }).map((labels) => labels.join('.'));
const target = fc.oneof(
  relative,
  relative.map((name) => `${name}.lab.example.`),
  fc.constantFrom('example.net.', 'a.u.lab.example.', 'a.f.lab.example.', '@'),
);
const owner = fc.oneof(
  { arbitrary: relative, weight: 4 },
  relative.map((name) => `*.${name}`),
  fc.constantFrom('*', '@', 'a.u'),
);
const data = fc.oneof(
  { arbitrary: fc.constantFrom(['A', '192.0.2.1'], ['A', '192.0.2.2', 60], ['TXT', 'x']), weight: 6 },
  { arbitrary: target.map((name) => ['CNAME', name]), weight: 4 },
  fc.constantFrom(['NS', 'ns.example.net.'], ['DNAME', 'example.net.'], ['DNAME', 'b.lab.example.']),
);
const mode = fc.constantFrom('Authoritative', 'Overlay');
const world = fc.record({
  modes: fc.tuple(mode, mode),
  rows: fc.array(fc.tuple(fc.constantFrom('lab', 'lab', 'lab', 'sub', 'corp'), fc.boolean(), owner, data), {
    minLength: 12,
    maxLength: 18,
  }),
});

function objectsOf({ modes, rows }) {
  const isEntry = ([home, inline]) => inline && home !== 'corp';
  const entriesOf = (home) =>
    rows
      .filter((row) => isEntry(row) && row[0] === home)
      .map(([, , name, [type, value, ttl]]) => ({ name, type, value, ttl }));
  return [
    ...['lab', 'sub'].map((home, at) => zone(home, { domain: HOMES[home], mode: modes[at], records: entriesOf(home) })),
    zone('reverse', { domain: '2.0.192.in-addr.arpa', reverseFrom: ['lab', 'sub'] }),
    ...rows.filter((row) => !isEntry(row)).map(([home, , name, rest], at) => record(`r${at}`, [name, ...rest], home)),
  ];
}

const under = (names) => names.flatMap((name) => [...LABELS, 'z'].map((label) => `${label}.${name}`));
const TOPS = ['lab.example', ...under(['lab.example']), 'f.lab.example', 'u.lab.example'];
const NAMES = [
  ...new Set([...TOPS, ...under(TOPS), ...under(['a.a.lab.example', 'b.a.lab.example', 'a.b.lab.example'])]),
];

test.each(fc.sample(world, { seed: 14, numRuns: 8 }).map((one, at) => [at, one]))(
  'generated zones %i',
  async (_, generated) => {
    const served = await serve(objectsOf(generated));
    const results = new Set();
    for (const name of NAMES) {
      const said = await Promise.all(
        ['A', 'TXT', 'CNAME', 'NS', 'SOA', 'DS'].map((type) => compare(served, name, type)),
      );
      for (const { result } of said) results.add(result);
    }
    for (const octet of [1, 2, 3]) await compare(served, `${octet}.2.0.192.in-addr.arpa`, 'PTR');
    expect([...results]).toEqual(expect.arrayContaining(['Answered', 'Elsewhere']));
  },
);

test('plugin lines, and a loop across two zones', async () => {
  const rows = [
    ['www', 'A', '192.0.2.1'],
    ['t', 'A', '192.0.2.2'],
    ['alias', 'CNAME', 'old'],
    ['loop', 'CNAME', 'loop.two.example.'],
  ];
  const served = await serve(
    [
      zone('lab'),
      zone('two'),
      record('back', ['loop', 'CNAME', 'loop.lab.example.'], 'two'),
      ...rows.map((row) => record(row[0], row)),
    ],
    [
      'rewrite name old.lab.example www.lab.example',
      'rewrite name out.lab.example example.net',
      marking('plugin', ' match ^t[.]\n fallthrough\n'),
    ],
  );
  const results = [];
  for (const name of ['old', 'alias', 'out', 't', 'loop'])
    results.push((await compare(served, `${name}.lab.example`, 'A')).result);
  expect(results).toEqual(['Answered', 'Answered', 'Failed', 'Elsewhere', 'Failed']);
});
