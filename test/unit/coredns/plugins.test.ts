import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withBlocks } from '../../../src/coredns/blocks.ts';
import { checkPlugins, ttlCaps } from '../../../src/coredns/plugins.ts';
import { PLUGINS } from '../../../src/coredns/plugins/catalog.ts';
import { readLine, writeStatement } from '../../../src/coredns/plugins/line.ts';
import { runOrThrow } from '../../support/program.ts';
import { tool } from '../../support/tools.ts';
import { soup } from './corefiles.ts';
import { value } from './fixtures.ts';
import { Server } from './server.ts';

const messages = (findings) => findings.map(({ message }) => message).join('\n');
const problems = (...lines) => messages(checkPlugins(lines, []).problems);
const needsNewer = (lines) => messages(checkPlugins(lines, []).warnings).includes('newer than 1.8.4');
const isUnchecked = (line) => messages(checkPlugins([line], []).warnings).includes('is not checked');
const entries = (text: string) => text.split(' | ');

// An admitted line, its nearest neighbour that CoreDNS refuses, and our reason. " | " parts two entries.
const NEIGHBOURS = [
  ['errors stdout', 'errors stderr', '"stderr" after "errors" is not one of stdout'],
  ['errors { consolidate 5m ".* i/o timeout$" }', 'errors { consolidate 5m "(?=x)" }', 'not a Go regular expression'],
  ['log | log . {combined}', 'errors | errors', 'may appear only once'],
  [
    'log . "{remote} {type}" {\n  class denial error\n}',
    'log { class errors }',
    'not one of success, denial, error, all',
  ],
  ['cache 30', 'cache 0', 'not a number from 1'],
  ['cache { success 100 30 denial 50 5 0 }', 'cache { success 100 0 }', 'not a number from 1'],
  ['cache { prefetch 10 1m 90% serve_stale }', 'cache { prefetch 10 1m 91% }', 'not a percentage'],
  ['forward . 127.0.0.1 [::1]:54 tls://127.0.0.2', 'forward . 127.0.0.256', 'not an IP address'],
  ['forward . 127.0.0.1 { policy sequential expire 10s }', 'forward . 127.0.0.1 { expire 10 }', 'not a duration'],
  ['forward . 127.0.0.1 { health_check 1s no_rec }', 'forward .', 'must be followed by an IP address'],
  [`forward .${' 127.0.0.1'.repeat(15)}`, `forward .${' 127.0.0.1'.repeat(16)}`, 'at most 15'],
  ['acl { allow type A AAAA net 10.0.0.0/8 ::1 block }', 'acl { allow net 10.0.0.0/33 }', 'not an address or a CIDR'],
  ['acl\n{\n Filter type * net *\n} | acl', 'acl { block type aaaa }', 'not a query type in capitals'],
  ['acl { block net 10.0.0.1 }', 'acl { block 10.0.0.1 }', 'is not "type" or "net"'],
  ['rewrite name a.example b.example', 'rewrite name a.example', 'must be followed by'],
  ['rewrite stop name regex (.*)\\.a {1}.b answer auto', 'rewrite name regex .*\\.a {1}.b', 'uses 1 groups'],
  ['rewrite stop {\n name suffix .a. .b.\n answer name (.*)b {1}a\n}', 'rewrite answer name a b', 'starts with one of'],
  ['rewrite name exact a.example b.example', 'rewrite name exact a.example *.example', 'not a Go regular expression'],
  ['rewrite continue ttl regex .* 30 | rewrite type any HINFO', 'rewrite ttl a.example 30s', 'not a number of seconds'],
  ['rewrite name regex (?i)(a{1,100}){10} b', 'rewrite name regex (a{1,100}){11} b', 'not a Go regular expression'],
  ['rewrite name regex a{2,3}\\x{41} b', 'rewrite name regex a{3,2} b', 'not a Go regular expression'],
  ['rewrite edns0 subnet set 24 56', 'rewrite edns0 subnet set 33 56', 'not a number from 0 to 32'],
  ['rewrite edns0 local set 0xffee {client_ip}', 'rewrite edns0 local set 0xffee 0xabc', 'pairs of hex digits'],
  ['prometheus 127.0.0.1:29153', 'prometheus 9153', 'such as :9153'],
  ['loadbalance round_robin', 'loadbalance random', 'not one of round_robin'],
  ['bufsize 1232', 'bufsize 511', 'not a number from 512'],
  ['cancel 5s', 'cancel 0s', 'not a duration'],
  ['hosts { 192.0.2.1 a.example fallthrough }', 'host', 'Did you mean "hosts"?'],
  ['template IN AAAA { rcode NOERROR }', 'template IN', 'must be followed by a query type'],
  ['any | local | minimal | metadata | chaos | dns64 | whoami', 'Errors', 'Did you mean "errors"?'],
];

const NEWER = [
  'header { response set ra }',
  'acl { drop }',
  'errors { stacktrace }',
  'errors { consolidate 5m x warning }',
  'forward a.example 127.0.0.1 | forward . 127.0.0.1',
  'forward . 127.0.0.1 { next NXDOMAIN }',
  'rewrite ttl a.example 30-60',
  'rewrite cname exact a.example b.example',
  'rewrite rcode a.example SERVFAIL NOERROR',
  'rewrite edns0 subnet set 24 56 revert',
];

test.each(NEIGHBOURS)('admits %j and refuses %j', (good, bad, reason) => {
  expect(problems(...entries(good))).toBe('');
  expect(needsNewer(entries(good))).toBe(false);
  expect(problems(...entries(bad))).toContain(reason);
});

test.each(
  [
    ['}', 'would end the server block'],
    ['log\n}\n. {\nwhoami', 'would end the server block'],
    ['log "}"', 'quoted brace'],
    ['log {', 'never closed'],
    ['log "a', 'quote is never closed'],
    ['log . "a\n{type}"', 'line break'],
    ['errors\nlog', 'second directive'],
    ['acl {block}', 'not a domain name'],
    ['acl {allow net 10.0.0.0/8}', 'no space around it'],
    ['import /etc/passwd', '"import" is not allowed'],
    ['log { import x }', '"import" is not allowed'],
    ['log . {$SECRET}', 'placeholder'],
    ['cache 30s', '"30s" after "cache" is not a number'],
    ['log {combined}', 'needs a name before it'],
    ['prometheus :8080', 'belongs to the health plugin'],
    ['hosts /etc/hosts', 'Add "fallthrough"'],
    ['template ANY ANY { rcode NXDOMAIN }', 'in place of the zone'],
    ['transfer { to * }', 'spec.transferTo'],
    [`log ${'a '.repeat(5000)}`, 'longer than 8192'],
  ].map((row) => row.toReversed()),
)('refuses with: %s', (reason, line) => expect(problems(line)).toContain(reason));

test("a custom build's plugin is allowed by name, and a refused one is not", () => {
  const { problems } = checkPlugins(['fanout . a', '', 'file db', 'alternate'], ['fanout', 'file']);
  expect(problems.map(({ index }) => index)).toEqual([2, 3]);
});

test.each([
  ['log', undefined],
  ['cache', { success: 3600, denial: 1800 }],
  ['cache 30', { success: 30, denial: 30 }],
  ['cache 30 . { denial 100 5 }', { success: 30, denial: 5 }],
  ['cache 30 { disable success }', { success: 2 ** 31 - 1, denial: 30 }],
  ['cache 30 other.example', undefined],
])('%j caps TTLs at %j', (line, caps) => expect(ttlCaps(['errors', line])).toEqual(caps));

test('what is written reads back as the same words', () => {
  fc.assert(
    fc.property(soup, (text) => {
      const read = readLine(`custom ${text}`);
      if (read.ok) expect(readLine(writeStatement(read.value).join('\n'))).toEqual(read);
    }),
    { seed: 5, numRuns: 2000 },
  );
});

const version = await runOrThrow(await tool('coredns'), ['-version']);
const isOldest = version.includes('CoreDNS-1.8.4');
const isCurrent = Number(/CoreDNS-1\.(\d+)/.exec(version)[1]) >= 14;

describe('on real CoreDNS', () => {
  /** One block for each list of entries. Unlike withBlocks, it writes `cache` too. */
  async function start(lists: string[][]) {
    const server = new Server();
    const block = (lines, index) => {
      const body = lines.flatMap((line) => writeStatement(value(readLine(line))));
      return [`z${index}.example {`, `bind ${server.host}`, ...body, '}\n'].join('\n');
    };
    return (await server.start(lists.map(block).join(''))) ? 'started' : server.output;
  }

  test('every stock plugin is known, and those marked as newer are what 1.8.4 lacks', async () => {
    const listing = await runOrThrow(await tool('coredns'), ['-plugins']);
    const names = [...listing.matchAll(/^\s*(?:dns\.)?([a-z]\w+)$/gm)].map(([, name]) => name);
    expect(names).toContain('kubernetes');
    expect(names.filter((name) => !PLUGINS.has(name) && !['dns', 'flag', 'default'].includes(name))).toEqual([]);
    expect([...PLUGINS].filter(([name, { refusal, newer }]) => !refusal && !newer && !names.includes(name))).toEqual(
      [],
    );
  });

  test('the admitted lines start', async () => {
    expect(await start(NEIGHBOURS.map(([good]) => entries(good)))).toBe('started');
  });

  test.each(NEIGHBOURS.map(([, bad]) => bad))('%j does not', async (bad) => {
    expect(await start([entries(bad)])).not.toBe('started');
  });

  test.each(NEWER)('%j is admitted with a warning, as it starts only on a newer version', async (line) => {
    expect(problems(...entries(line))).toBe('');
    expect(needsNewer(entries(line))).toBe(true);
    if (isOldest || isCurrent) expect((await start([entries(line)])) === 'started').toBe(isCurrent);
  });

  test('of many altered lines, whatever is admitted as checked starts', async () => {
    // Altered, prometheus would listen on other ports.
    const seeds = [...NEIGHBOURS.flatMap(([good, bad]) => [good, bad]), ...NEWER]
      .flatMap(entries)
      .filter((line) => !line.startsWith('prometheus'));
    const words = [
      ...new Set(seeds.flatMap((line) => line.split(/\s+/))),
      '""',
      '-1',
      '010',
      '(',
      '[a',
      'a**',
      '\\pL',
      '\\1',
      '1.5h',
      '::',
    ];
    const edit = fc.tuple(fc.nat(), fc.nat(1), fc.array(fc.constantFrom(...words), { maxLength: 1 }));
    const altered = fc
      .tuple(fc.constantFrom(...seeds), fc.array(edit, { minLength: 1, maxLength: 2 }))
      .map(([line, edits]) => {
        const parts = line.split(' ');
        for (const [at, drop, more] of edits) parts.splice(1 + (at % parts.length), drop, ...more);
        return parts.join(' ');
      });
    const lines = [...new Set(fc.sample(altered, { seed: 6, numRuns: 10_000 }))].filter(
      (line) => problems(line) === '' && !isUnchecked(line) && (isCurrent || !needsNewer([line])),
    );
    expect(lines.length).toBeGreaterThan(500);
    expect(await start(lines.map((line) => [line]))).toBe('started');
  });

  test('a line whose arguments are not checked can still fail, which is what rollback is for', async () => {
    const plugins = ['dnssec { key file /etc/coredns/missing }'];
    expect([problems(...plugins), isUnchecked(plugins[0])]).toEqual(['', true]);
    const server = new Server();
    const config = { port: server.port, bind: [server.host], served: [], clusterDomains: [] };
    const set = { zones: [{ domain: 'lab.example.' }], plugins, mountDir: server.dir };
    expect(await server.start(value(withBlocks('', set, config)))).toBe(false);
    expect(server.output).toContain('plugin/dnssec');
  });
});
