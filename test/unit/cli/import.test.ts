import { describe, expect, test } from 'vitest';
import { HEAD, imported, SOA } from './importing.ts';

describe('the DNSZone', () => {
  test('takes over the SOA record, its server and the address', () => {
    const { zone, records, remarks } = imported(HEAD, { connector: 'coredns' });
    expect(zone).toEqual({
      connectorName: 'coredns',
      domain: 'lab.example',
      primaryNS: { hostname: 'ns1', ipAddress: '192.0.2.53', recordType: 'A' },
      respPersonEmail: 'admin@lab.example',
      ttl: 300,
      minimumTTL: 60,
      refreshRate: 7200,
      retryInterval: 3600,
      expireTime: 1_209_600,
      minimumSerial: 7,
    });
    expect([...records, ...remarks]).toEqual([]);
  });

  test.each([
    [4_200_000_000, 4_200_000_000, []],
    [4_200_000_001, undefined, [expect.stringContaining('z:3: warning: the serial is above 4200000000')]],
  ])('is written for the serial %i', (serial, floor, expected) => {
    const { zone, remarks } = imported(HEAD.replace(' 7 ', ` ${serial} `));
    expect([zone.minimumSerial, remarks]).toEqual([floor, expected]);
  });

  test('names the field of a warning', () =>
    expect(imported(HEAD.replace('2w 60', '2w 1w')).remarks).toEqual([
      expect.stringContaining('z:3: warning: @ SOA: spec.minimumTTL: 604800 lets'),
    ]));

  test('does not publish a hidden primary', () => {
    const { zone, records, remarks } = imported(HEAD.replace('NS ns1', 'NS ns.example.net.'));
    expect(zone.primaryNS).toEqual({ hostname: 'ns.example.net.' });
    expect(records).toEqual(['ns1 A 192.0.2.53']);
    expect(remarks).toEqual([
      'z:3: warning: the SOA record will name ns.example.net. in place of ns1.lab.example. A DNSZone needs a server with an NS record and, inside the zone, an address',
    ]);
  });

  test.each([
    ['first.last@example.net.', 'first.last@example.net', 0],
    ['.', 'hostmaster@lab.example', 1],
  ])('reads the mailbox %s', (mailbox, email, warnings) => {
    const { zone, remarks } = imported(HEAD.replace('admin', mailbox));
    expect([zone.respPersonEmail, remarks.length]).toEqual([email, warnings]);
  });

  test.each([
    [
      HEAD.replace('ns1 A', 'a A'),
      'z:3: error: @ SOA: a DNSZone needs the address of its name server. Add an A record for ns1.lab.example.',
    ],
    [HEAD.replace(' 7 ', ' x '), 'z:3: error: @ SOA: the serial "x" is not a number from 0 to 4294967295'],
    [HEAD.replace(SOA, ''), 'z:1: warning: no SOA record was read, so no DNSZone is written'],
  ])('is left out, and the records are kept: %#', (text, remark) => {
    const { zone, records, remarks } = imported(text);
    expect([zone, records.length, remarks[0]]).toEqual([undefined, 2, remark]);
  });
});

describe('what cannot be carried is listed with its line, and the rest is kept', () => {
  const UNSUPPORTED = 'is not a supported record type. Use one of A, AAAA, CAA';
  test.each([
    ['a NSEC b A', `a NSEC: "NSEC" ${UNSUPPORTED}`],
    ['a TYPE65280 \\# 1 00', `a TYPE65280: "TYPE65280" ${UNSUPPORTED}`],
    ['a CH TXT x', 'the class is "CH", and only IN is served'],
    ['a A 192.0.2.300', 'a A: "192.0.2.300" is not an IPv4 address'],
    ['a.example. A 192.0.2.1', 'a.example. A: "a.example." is outside the zone lab.example.'],
    ['ns1 CNAME a.example.', 'ns1 CNAME: '],
    ['a 300', 'the line has no record type'],
    ['a TXT "open', 'a quote is not closed on its line'],
    ['a A 192.0.2.1 )', 'a ")" has no "(" before it'],
    [' web A 192.0.2.1', '"web" is not a record type. If it is a name, remove the space before it'],
    [
      '@ SOA ns1 admin 8 2h 1h 2w 60',
      'lab.example. SOA: a zone has one SOA record, and this differs from the one on line 3',
    ],
    ['$DATE 1', '"$DATE" is not a directive'],
    ['$INCLUDE missing', 'cannot include "missing": no such file or directory'],
    ['$INCLUDE parts', 'cannot include "parts": it is not a regular file'],
    ['$GENERATE 9-1 a$ A 192.0.2.$', '"9-1" is not a range'],
    ['$GENERATE 0-65536 a$ A 192.0.2.1', 'the range 0-65536 makes 65537 records, and the limit is 65536'],
    ['$GENERATE 0-1 a${0,999} A 192.0.2.1', '"${0,999}" is not ${offset,width,base}, with a width up to 255'],
  ])('%s', (line, message) => {
    const { records, remarks } = imported(`${HEAD}${line}\nlast A 192.0.2.9\n`);
    expect(remarks).toEqual([expect.stringContaining(`z:6: error: ${message}`)]);
    expect(records).toEqual(['last A 192.0.2.9']);
  });

  test('lines that depend on a bad name or origin go with it', () => {
    const { records, remarks } = imported(`${HEAD}a..b A 192.0.2.1\n A 192.0.2.2\n$ORIGIN c..d\ne A 192.0.2.3\n`);
    expect(records).toEqual([]);
    expect(remarks.map((line) => line.slice(0, 10))).toEqual(['z:6: error', 'z:7: error', 'z:8: error', 'z:9: error']);
  });

  test('of two records in conflict, the later one', () => {
    const { records, remarks } = imported(`${HEAD}a CNAME b.\na CNAME c.\na TXT x\n`);
    expect(records).toEqual(['a CNAME b.']);
    expect(remarks).toEqual([
      'z:7: error: a CNAME: a name has only one, and z:6 has it already',
      expect.stringMatching(/^z:8: error: a TXT: a.lab.example. already has CNAME .* the only record at its name$/),
    ]);
  });

  test('an open parenthesis takes the rest of the file', () =>
    expect(imported(`${HEAD}a TXT ( x\nb A 192.0.2.1\n`).remarks).toEqual([
      'z:6: error: a "(" is never closed, so the rest of the file is not read',
    ]));

  test('a transfer that broke off', () =>
    expect(imported(`\n; <<>> DiG 9.18 <<>> lab.example AXFR\n${HEAD}`).remarks).toEqual([
      'z:5: error: the transfer does not end with its SOA record, so records may be missing. Run dig again',
    ]));

  test('a mistake in $GENERATE is shown five times', () => {
    const { records, remarks } = imported(`${HEAD}$GENERATE 255-300 a$ A 192.0.2.$\n`);
    expect(records).toEqual(['a255 A 192.0.2.255']);
    expect(remarks.slice(5)).toEqual(['z:6: error: and 40 more from this line']);
  });
});

test('a repeated record is written once, and the signature of a transfer is no record', () => {
  const { records, remarks } = imported(`${HEAD}a A 192.0.2.1\nA A 192.0.2.1\nkey. 0 ANY TSIG hmac-sha256. 1 300\n`);
  expect(records).toEqual(['a A 192.0.2.1']);
  expect(remarks).toEqual(['z:7: warning: this repeats the record at z:6, and is written once']);
});

const CUT =
  'z:6: warning: a ";" outside quotes starts a comment, as in BIND. To keep what follows, put it all in quotes';
test.each([
  ['pc [AGE:3634093] 1200 A 192.0.2.7', ['pc 1200 A 192.0.2.7'], []],
  ['a TXT v=DMARC1; p=none', ['a TXT v=DMARC1'], [CUT]],
  ['a CAA 0 issue ca.example; policy=ev', ['a CAA 0 issue "ca.example"'], [CUT]],
  ['a TXT word ; note\nb TXT "text"; note\nc A 192.0.2.1; note', ['a TXT word', 'b TXT text', 'c A 192.0.2.1'], []],
  [
    '\\052.a A 192.0.2.1',
    ['4.a A 192.0.2.1'],
    ['z:6: warning: escapes are decimal, so \\052 is "4". If it is the wildcard as Route 53 lists it, write "*"'],
  ],
  [
    'a 60 A 192.0.2.1\na 30 A 192.0.2.1',
    ['a 30 A 192.0.2.1'],
    ['z:7: warning: this repeats the record at z:6, and is written once, with this lower TTL'],
  ],
])('reads %j', (lines, records, remarks) => expect(imported(`${HEAD}${lines}\n`)).toMatchObject({ records, remarks }));

test('object names are valid and distinct, and do not depend on other lines', () => {
  const owners = ['a-b', 'a.b', 'a_b', '*', '\\200', `${'x'.repeat(52)}.y`, `${'x'.repeat(52)}.z`];
  const lines = owners.flatMap((owner) => [`${owner} A 192.0.2.1\n`, `${owner} A 192.0.2.2\n`]);
  const namesOf = (chosen: string[]) => imported(HEAD + chosen.join('')).objects.map(({ metadata }) => metadata.name);
  const names = namesOf(lines);
  expect(new Set(names).size).toBe(lines.length + 1);
  for (const name of names.slice(1)) expect(name).toMatch(/^[a-z\d][a-z\d-]{0,61}[a-z\d]$/);
  expect(names).toEqual(expect.arrayContaining(namesOf(lines.slice(3).reverse())));
  expect(namesOf(['mail A 192.0.2.25\n'])).toEqual(['lab.example', 'mail-lab-example-a-af4437c551']);
  expect(namesOf(['a CNAME b.'])).toEqual(namesOf(['a CNAME c.']));
});

test.each([
  ['', {}, 'z holds no records'],
  [SOA, {}, 'z:1: "@" is relative, and no origin is known here. Add $ORIGIN before it, or pass --origin'],
  [
    HEAD,
    { origin: 'a.example' },
    'z:3: the SOA record is that of lab.example. Pass that as --origin, or leave the option out',
  ],
  [HEAD.replace(SOA, ''), { inline: true }, '--inline writes a DNSZone, which needs a usable SOA record. Add one'],
  [HEAD.replace(' 7 ', ' x '), { inline: true }, 'a usable SOA record. z:3: error: @ SOA: the serial "x"'],
  [HEAD, { namespace: 'A' }, '--namespace: "A" is no namespace. Use lower-case letters, digits and "-"'],
  [
    HEAD + '$GENERATE 1-60000 a$ A 192.0.2.1\n'.repeat(2),
    {},
    'z:7: the input passes the limit of 100000 records. Split the zone',
  ],
  [
    HEAD + '$INCLUDE parts/office.zone\n'.repeat(1001),
    {},
    'z:1006: the input passes the limit of 1000 includes. Split the zone',
  ],
  [
    `${HEAD}$GENERATE 1-9999 a$ TXT ${'x'.repeat(4000)}`,
    {},
    'z:6: the input passes the limit of 16777216 characters. Split the zone',
  ],
])('misuse %# ends the import', (text, options, message) => expect(() => imported(text, options)).toThrow(message));
