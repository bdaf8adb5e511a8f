// The view of an overlay and its file, on real CoreDNS.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  afterRouting,
  answeredSince,
  leavingLines,
  numbered,
  overlayStateOf,
  withLines,
} from '../../../src/agent/zone/overrides.ts';
import { issueAuthority, issueServing } from '../../../src/certs/issue.ts';
import { productsOf } from '../../../src/cli/render/products.ts';
import { fewestOverrides, takes } from '../../../src/coredns/overrides.ts';
import { review } from '../../../src/rules/review.ts';
import { MAX_OVERLAY_NAMES } from '../../../src/zone/limits.ts';
import { connector, coredns, record, Store, zone } from '../../scenarios/objects.ts';
import { ask } from '../../support/dns-client.ts';
import { Server } from './server.ts';

const recordsOf = (rows) => rows.map((row, at) => record(`r${at}`, row));

/** What the overlay does not take is REFUSED. */
async function serve(rows, { spec = { mode: 'Overlay' }, env = {}, volume = true } = {}) {
  const server = new Server();
  const corefile = `.:${server.port} {\n bind ${server.host}\n template ANY ANY {\n rcode REFUSED\n }\n}\n`;
  const attached = connector('coredns', { corednsDeployment: { zonefilesMountDir: server.dir } });
  const store = new Store([...coredns('coredns', { corefile }), attached, zone('lab', spec), ...recordsOf(rows)]);
  const [file, blocks] = productsOf(store);
  if (volume) server.write('lab.example.zone', file.text);
  expect(await server.start(corefile + blocks.text, env), server.output).toBe(true);
  return { store, ask: (name, type = 'A') => ask(server, `${name}.lab.example`, type, { timeoutMs: 10_000 }) };
}

test.each([
  ['names', MAX_OVERLAY_NAMES, (at) => `h${at}`],
  ['wildcards', MAX_OVERLAY_NAMES / 5, (at) => `*.h${at}`],
])('a full overlay of %s loads, and one more is refused', async (_, count, nameOf) => {
  const { store, ask } = await serve(Array.from({ length: count }, (_, at) => [nameOf(at), 'A', '192.0.2.1']));
  expect((await ask(nameOf(count - 1).replace('*', 'any'))).values).toEqual(['192.0.2.1']);
  const problemsOf = (row) => review(record('new', row), store).problems.map(({ message }) => message);
  expect(problemsOf([nameOf(count), 'A', '192.0.2.1'])).toEqual([expect.stringContaining('limit of 4,000 names')]);
  expect(problemsOf([nameOf(0), 'AAAA', '2001:db8::1'])).toEqual([]);
});

test('a pod without the volume fails only the overridden names', async () => {
  const { ask } = await serve([['wiki', 'A', '192.0.2.1']], { volume: false });
  expect([(await ask('wiki')).rcode, (await ask('wiki', 'MX')).rcode, (await ask('blog')).rcode]).toEqual([
    'SERVFAIL',
    'REFUSED',
    'REFUSED',
  ]);
});

test.each([
  ['dns.corp.example', 'NOERROR'],
  ['other.example', 'SERVFAIL'],
])('forwarding over TLS to the server name %s gives %s', async (tlsServerName, rcode) => {
  const authority = await issueAuthority(Date.now() + 3_600_000);
  const { cert, key } = await issueServing(authority, ['dns.corp.example'], Date.now() + 3_600_000);
  const upstream = new Server();
  for (const [file, text] of Object.entries({ cert, key, ca: authority.cert })) upstream.write(file, text);
  const { host, port, dir } = upstream;
  await upstream.start(`tls://.:${port} {\n bind ${host}\n tls ${dir}/cert ${dir}/key\n whoami\n}\n`);
  const spec = { forwardTo: [`${host}:${port}`], forwardOptions: { tlsServerName } };
  const { ask } = await serve([], { spec, env: { SSL_CERT_FILE: `${dir}/ca` } });
  expect((await ask('dc')).rcode).toBe(rcode);
});

const LABELS = ['a', 'b', '_c'];
const name = fc.array(fc.constantFrom(...LABELS), { minLength: 1, maxLength: 2 }).map((labels) => labels.join('.'));
const row = fc
  .tuple(fc.constantFrom('', '*.'), name, fc.constantFrom(['A', '192.0.2.1'], ['TXT', 'x'], ['CNAME', 'target']))
  .map(([star, owner, data]) => [star + owner, ...data]);

test.each(fc.sample(fc.array(row, { minLength: 6, maxLength: 6 }), { seed: 1, numRuns: 8 }).map((rows) => [rows]))(
  'the view takes what the records override, and the file has that name: %j',
  async (rows) => {
    const { store, ask } = await serve([...rows, ['target', 'A', '192.0.2.9']]);
    const overrides = answeredSince(withLines(overlayStateOf(undefined), store.plan().lines));
    const names = [1, 2].reduce(
      (all) => [...LABELS, ...all.flatMap((one) => LABELS.map((label) => `${label}.${one}`))],
      LABELS,
    );
    for (const asked of names)
      for (const type of ['A', 'TXT']) {
        const wanted = takes(overrides, `${asked}.lab.example.`, type) ? 'NOERROR' : 'REFUSED';
        expect([asked, type, (await ask(asked, type)).rcode]).toEqual([asked, type, wanted]);
      }
  },
);

test('whatever a view of any serial since the last routed one takes, the newest file has', () => {
  const lines = fc.subarray([
    'a.x. 1 IN A 192.0.2.1',
    'a.x. 1 IN TXT "x"',
    '*.x. 1 IN A 192.0.2.2',
    'b.x. 1 IN CNAME a.x.',
  ]);
  fc.assert(
    fc.property(fc.array(fc.tuple(lines, fc.nat(3))), (steps) => {
      let state = overlayStateOf(undefined);
      let views = [];
      for (const [at, [wanted, lag]] of steps.entries()) {
        const serial = at + 1;
        state = numbered(withLines(afterRouting(state, serial - 1 - lag), wanted), serial);
        views = [
          ...views.filter((view) => view.serial >= serial - 1 - lag),
          { serial, taken: fewestOverrides(state.current.keys()) },
        ];
        const inFile = withLines(overlayStateOf(undefined), [...wanted, ...leavingLines(state)]).current;
        for (const override of views.flatMap(({ taken }) => taken))
          expect(takes(inFile, ...override.split(' ')), override).toBe(true);
      }
    }),
    { seed: 2, numRuns: 300 },
  );
});
