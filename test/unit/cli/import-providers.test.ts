// What DNS providers export, and zones of an odd shape.
import { Session } from 'node:inspector/promises';
import { describe, expect, test } from 'vitest';
import { HEAD, imported } from './importing.ts';

const soa = (name: string, ttl = 3600) =>
  `${name} ${ttl} SOA ns.example.net. dns.example.net. 1 7200 900 1209600 86400\n`;
const NS = 'lab.example. 3600 NS ns.example.net.\n';

test.each([
  ['no origin', '', {}],
  ['--origin', '', { origin: 'lab.example' }],
  ['$ORIGIN', '$ORIGIN lab.example.', {}],
])("Cloudflare's SOA name has no final dot, and its TTL 1 is automatic: %s", (_, first, options) => {
  const lines = 'www.lab.example. 1 A 192.0.2.1\nlab.example. 1 A 192.0.2.2\n';
  expect(imported(`${first}\n${soa('lab.example')}${NS}${lines}`, options)).toMatchObject({
    zone: { domain: 'lab.example' },
    records: ['www 1 A 192.0.2.1', '@ 1 A 192.0.2.2'],
    remarks: [
      'z:2: warning: the name of the SOA record has no final dot. It is read as lab.example.',
      'z:4: warning: in a Cloudflare export, TTL 1 stands for "automatic". Here it is one second, for 2 records. Write 300 if that is not meant',
    ],
  });
});

test('an SOA name under another origin stays relative', () =>
  expect(imported(`$ORIGIN example.\n${soa('lab')}${NS}`)).toMatchObject({
    zone: { domain: 'lab.example' },
    remarks: [],
  }));

const dotAt = (name: string) => `"${name}.@" ends in ".@", as GoDaddy writes a relative name. It is read as "${name}"`;
const PUNYCODE = '"café" becomes "xn--caf-dma", which is what browsers ask for. BIND would serve its bytes unchanged';
test.each([
  ['_sip._tls.@ SRV 1 1 443 sip.example.', '_sip._tls SRV 1 1 443 sip.example.', dotAt('_sip._tls')],
  ['a MX 1 ns1.@', 'a MX 1 ns1.lab.example.', dotAt('ns1')],
  ['café A 192.0.2.1', 'xn--caf-dma A 192.0.2.1', PUNYCODE],
  ['$ORIGIN café\n@ A 192.0.2.1', 'xn--caf-dma A 192.0.2.1', PUNYCODE],
  ['a RP . café', 'a RP . xn--caf-dma.lab.example.', PUNYCODE],
  ['a SPF "v=spf1 -all"', 'a SPF v=spf1 -all', expect.stringContaining('ignore the type SPF')],
])('%j is read, with one warning', (line, record, warning) => {
  const { records, remarks } = imported(`${HEAD}${line}\n`);
  expect([records, remarks.map((remark) => remark.replace('z:6: warning: ', ''))]).toEqual([[record], [warning]]);
});

test('text is no name', () =>
  expect(imported(`${HEAD}a TXT é.@\n`)).toMatchObject({ records: ['a TXT "\\195\\169.@"'], remarks: [] }));

test("Route 53's long NS TTL becomes neither the time for missing names nor the default", () => {
  const servers = '@ 172800 NS ns.example.net.\n@ 172800 NS ns.example.org.\n';
  expect(imported(`$ORIGIN lab.example.\n${soa('@', 900)}${servers}a 172800 A 192.0.2.1\n`)).toMatchObject({
    zone: { ttl: 900, minimumTTL: 86400 },
    records: ['@ NS ns.example.org.', 'a 172800 A 192.0.2.1'],
    remarks: [
      'z:3: warning: the NS records of lab.example. get the TTL of the SOA record, 900, in place of 172800. A DNSZone has one TTL for both',
    ],
  });
});

test.each([
  ['example.com', 'Authoritative'],
  ['lab.example', undefined],
])('%s has the mode %s, and no warning', (domain, mode) => {
  const { zone, remarks } = imported(HEAD.replace('lab.example', domain));
  expect([zone.mode, remarks]).toEqual([mode, []]);
});

test.each([
  ['lab.example', /^lab\.example$/],
  ['0/25.2.0.192.in-addr.arpa', /^0-25-2-0-192-in-addr-arpa-[\da-f]{10}$/],
  [`_${'a'.repeat(60)}.example`, /^a{52}-[\da-f]{10}$/],
])('every object of %s has a valid label to prune by', (domain, value) => {
  const { objects } = imported(`${HEAD.replace('lab.example', domain)}a TXT x\n`);
  expect(objects[0].metadata.name).toMatch(value);
  expect(objects.map(({ metadata }) => metadata.labels)).toEqual(
    Array(2).fill({ 'zonewarden/import': objects[0].metadata.name }),
  );
});

describe('a crowded name', () => {
  /** V8 counts the calls of our functions, which unlike time is the same on any machine. */
  async function callsFor(text: string, records: number): Promise<number> {
    const session = new Session();
    session.connect();
    await session.post('Profiler.enable');
    await session.post('Profiler.startPreciseCoverage', { callCount: true });
    expect(imported(text).records).toHaveLength(records);
    const { result } = await session.post('Profiler.takePreciseCoverage');
    session.disconnect();
    const ours = result.filter(({ url }) => url.includes('/src/') && !url.includes('node_modules'));
    return ours.flatMap(({ functions }) => functions).reduce((sum, { ranges }) => sum + ranges[0].count, 0);
  }

  test.each(['sub NS n$.example.', '@ NS n$.example.', 'www AAAA 2001:db8::$'])(
    'costs no more for each record as it grows: %s',
    async (line) => {
      const few = await callsFor(`${HEAD}$GENERATE 1-500 ${line}\n`, 500);
      expect(few).toBeGreaterThan(500);
      expect(await callsFor(`${HEAD}$GENERATE 1-2000 ${line}\n`, 2000)).toBeLessThan(4 * few);
    },
  );

  test('says what it did not search, and takes no glue for hidden', () => {
    const { records, remarks } = imported(
      `${HEAD}$GENERATE 1-150 sub NS n$.sub.lab.example.\n$GENERATE 1-150 n$.sub A 192.0.2.1\n`,
    );
    expect(records).toHaveLength(300);
    expect(remarks).toContain(
      'z:6: warning: only the first 100 NS records of sub.lab.example. are searched for warnings',
    );
    expect(remarks.filter((remark) => remark.startsWith('z:7'))).toEqual([]);
  });
});
