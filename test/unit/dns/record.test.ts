import { describe, expect, test } from 'vitest';
import { parseRecord, recordLine } from '../../../src/dns/record.ts';

const ORIGIN = 'lab.example.';
const SHA256 = 'AB'.repeat(32);
const r = String.raw;

const parse = (type: string, value: string, name = 'www', origin = ORIGIN) =>
  parseRecord({ name, type, value }, origin);
const messages = (findings) => findings.map(({ message }) => message);

test.each([
  ['a', ' 192.0.2.1\n', 'A 192.0.2.1'],
  ['TYPE1', r`\# 4 c000 0201`, 'A 192.0.2.1'],
  ['aaaa', '2001:0DB8:0::1', 'AAAA 2001:db8::1'],
  ['MX', '010\t Mail', 'MX 10 mail.lab.example.'],
  ['MX', '0 .', 'MX 0 .'],
  ['CNAME', '@', 'CNAME lab.example.'],
  ['CNAME', 'bücher.example.', 'CNAME xn--bcher-kva.example.'],
  ['TXT', 'v=DKIM1; k="rsa" \\ é\n', r`TXT "v=DKIM1; k=\"rsa\" \\ \195\169"`],
  ['TXT', r`"a b"  "\099\""`, r`TXT "a b" "c\""`],
  ['TXT', '( "v=DKIM1; "\n  "p=AB" )', 'TXT "v=DKIM1; " "p=AB"'],
  ['TXT', '(not "syntax")', r`TXT "(not \"syntax\")"`],
  ['TXT', '""', 'TXT ""'],
  ['TXT', 'k'.repeat(256), `TXT "${'k'.repeat(255)}" "k"`],
  ['TXT', `"${'k'.repeat(256)}"`, `TXT "${'k'.repeat(255)}" "k"`],
  ['TXT', `${'k'.repeat(254)}"`, r`TXT \# 256 ff${'6b'.repeat(254)}22`],
  ['CAA', '0 ISSUE ca.example', 'CAA 0 issue "ca.example"'],
  ['LOC', '52 22 n 4 w -2', 'LOC 52 22 0 N 4 0 0 W -2m 1m 10000m 10m'],
  ['RP', 'Admin .', 'RP admin.lab.example. .'],
  ['URI', '10 1 https://a.example/', 'URI 10 1 "https://a.example/"'],
  ['HINFO', 'x86 "Debian 12"', 'HINFO "x86" "Debian 12"'],
  ['DS', `1 ecdsap256sha256 2 (\n ${'ab '.repeat(32)})`, `DS 1 13 2 ${SHA256}`],
  ['RRSIG', 'a 13 3 300 4294967295 0 1 @ AA AA', 'RRSIG A 13 3 300 21060207062815 19700101000000 1 lab.example. AAAA'],
  ['HTTPS', '1 . PORT=443 alpn=h2,h3', 'HTTPS 1 . alpn="h2,h3" port="443"'],
  ['HTTPS', r`1 . key3=\001\187`, 'HTTPS 1 . port="443"'],
  ['HTTPS', '1 . ech=AAEC', r`HTTPS \# 10 00010000050003000102`],
])('%s %j is written in canonical form', (type, value, expected) => {
  const { record, problems, warnings } = parse(type, value);
  expect([...problems, ...warnings]).toEqual([]);
  expect(recordLine(record!, 300)).toBe(`www.lab.example. 300 IN ${expected}`);
});

test.each(
  [
    ['SOA', 'x', 'the SOA record comes from the DNSZone. Set primaryNS, respPersonEmail and the timers there'],
    ['DKIM', 'x', 'DKIM is published as text. Write "TXT"'],
    [
      'LOC',
      '52.37 4.89',
      '"52.37 4.89" is not a latitude, a longitude and an altitude, such as: 52 22 23 N 4 53 32 E 10m',
    ],
    [
      'LOC',
      '90 1 N 4 E 0',
      'the latitude "90 1 N" is not an angle of up to 90 degrees. Write whole degrees, whole minutes and seconds, as in: 52 22 23 N 4 53 32 E 10m',
    ],
    ['LOC', '1 N 4 E 3ft', 'the altitude "3ft" is not from -100000m to 42849672.95m, with at most two decimals'],
    ['LOC', r`\# 16 01121613 80000000 80000000 00989680`, 'the generic data is not a valid LOC record'],
    [
      'RP',
      'ann.lee@example.com .',
      r`"ann.lee@example.com" is an e-mail address. Write it as a name: ann\.lee.example.com.`,
    ],
    ['URI', '1 1 ""', 'the target is empty. Write a URI such as "https://www.example.com/"'],
    ['URI', '1 1 sip:a;lr', '";lr" would be dropped as a comment. Put the text that it belongs to in quotes'],
    ['DHCID', 'AAEBAAAA', 'an identifier with SHA-256 has 35 bytes, not 6. Check that it was copied whole'],
    ['CNMAE', 'x', '"CNMAE" is not a supported record type. Did you mean "CNAME"?'],
    ['A', '', 'the value is empty. Write one such as: 192.0.2.1'],
    ['A', '192.0.2.300', '"192.0.2.300" is not an IPv4 address'],
    ['A', '::1', '"::1" is not an IPv4 address. Use type AAAA for it'],
    ['A', 'www.example.com', '"www.example.com" is not an IPv4 address. To point at a name, use type CNAME'],
    [
      'A',
      '192.0.2.1\n$INCLUDE x',
      '"192.0.2.1 $INCLUDE x" is more than one address. A DNSRecord holds one, such as: 192.0.2.1',
    ],
    ['A', r`\# 3 c00002`, 'the generic data is not a valid A record'],
    ['CNAME', '192.0.2.1', '"192.0.2.1" is an address, not a host name. Use type A or AAAA for it'],
    [
      'CNAME',
      'https://a.example/x',
      '"https://a.example/x" is not a host name: it has a scheme or a port. Write "a.example."',
    ],
    ['CNAME', 'www', 'the CNAME at www.lab.example. points at itself. Point it at another name'],
    [
      'DNAME',
      'a.www.lab.example.',
      'the DNAME at www.lab.example. points into itself, which is a loop. Point it at a name outside',
    ],
    ['NS', '.', '"." is not a name server. Write its host name'],
    ['MX', 'mail', '"mail" has 1 field, and MX takes 2 (preference, mail server), such as: 10 mail.example.com.'],
    ['SRV', '1 1 65536 a', 'the port "65536" is not a number from 0 to 65535'],
    ['TXT', '"open', r`in "\"open", a quote is not closed on its line`],
    [
      'TXT',
      'a'.repeat(63_751),
      'CoreDNS needs 64002 bytes for the data, and at most 64000 fit in an answer. Shorten it',
    ],
    ['TXT', 'a'.repeat(300_001), 'the value has 300001 characters, and a record holds at most 64000 bytes'],
    ['HINFO', `a ${'b'.repeat(256)}`, 'the operating system is 256 bytes long, and the limit is 255'],
    [
      'CAA',
      '0 issue ca.example; a=1',
      '"; a=1" would be dropped as a comment. Put the text that it belongs to in quotes',
    ],
    ['CAA', `0 issue ${'a'.repeat(1026)}`, 'CoreDNS cannot serve a CAA value of over 1025 bytes. Shorten it'],
    [
      'CAA',
      r`0 issue \\${'a'.repeat(255)}`,
      'CoreDNS cannot serve a CAA value of over 255 characters that has a backslash. Shorten it',
    ],
    ['DS', `1 13 1 ${SHA256}`, 'type 1 (SHA-1) needs 40 hexadecimal digits, not 64. If it is SHA-256, write type 2'],
    ['TLSA', '3 1 1 ABCD', 'type 1 (SHA-256) needs 64 hexadecimal digits, not 4. Check that it was copied whole'],
    [
      'SSHFP',
      '4 2 ab:cd',
      'the fingerprint "ab:cd" is not an even number of hexadecimal digits. Leave out any "0x" and colons',
    ],
    ['DNSKEY', '257 2 8 AQAB', 'the protocol is always 3, not 2'],
    ['DNSKEY', '257 3 8 AQA', 'the key "AQA" is not base64. Check that it was copied whole'],
    ['DNSKEY', '257 3 15 AQAB', 'a key of algorithm 15 has 32 bytes, not 3. Check that it was copied whole'],
    [
      'RRSIG',
      'A 13 3 1 20300230000000 1 1 @ AAAA',
      'the expiration "20300230000000" is not a time from 1970 to 2106. Write YYYYMMDDHHmmSS, in UTC',
    ],
    ['RRSIG', 'A 13 1 1 2 1 1 @ AAAA', 'the label count 1 is lower than that of the signer, lab.example. Check both'],
    ['RRSIG', 'SOA 13 3 1 2 1 1 @ AAAA', 'the signature of the SOA record belongs at "@"'],
    [
      'NAPTR',
      r`1 1 u s "!(a)!\1!" .`,
      r`"!(a)!\\1!" has the incomplete escape \1. Write \\1 to keep the backslash, or \000 to \255 for a byte`,
    ],
    [
      'NAPTR',
      r`1 1 u s "!a!\\1!" .`,
      r`the regexp "!a!\\\\1!" refers to the group \1, which its pattern does not have`,
    ],
    [
      'NAPTR',
      '1 1 u s "!(a!b!" .',
      'the regexp "!(a!b!" has a pattern that is no POSIX extended regular expression. Check its brackets, and write each backslash twice',
    ],
    ['NAPTR', '1 1 u s "a" .', 'the regexp "a" does not have the form !pattern!replacement!'],
    [
      'NAPTR',
      '1 1 u s "!a!b!" c',
      'a NAPTR record has a regexp or a replacement, not both. Write "" for the regexp or . for the replacement',
    ],
    [
      'HTTPS',
      '0 a port=1',
      'priority 0 makes an alias, whose parameters clients ignore. Write priority 1, or remove them',
    ],
    ['HTTPS', '1 . port=1 port=2', 'port appears twice. Keep one'],
    ['HTTPS', '1 . no-default-alpn', 'no-default-alpn needs alpn, such as alpn=h3'],
    [
      'HTTPS',
      '1 . mandatory=port',
      'mandatory lists port, which the record does not have. Add it, or take it off the list',
    ],
    [
      'HTTPS',
      '1 . ipv6hint=::ffff:1:1',
      'ipv6hint takes IPv6 addresses with commas between them, none of them IPv4-mapped, not "::ffff:1:1"',
    ],
    ['SVCB', '1 . dohpath=/dns', 'dohpath takes a path with the variable dns, such as /dns-query{?dns}, not "/dns"'],
  ].map(([type, value, expected]) => ({ type, value, expected })),
)('$type $value is refused', ({ type, value, expected }) => {
  const { record, problems } = parse(type, value);
  expect(messages(problems)).toEqual([expected]);
  expect(record).toBeUndefined();
});

test.each([
  [
    'CNAME',
    'a.example',
    '"a.example" has no final dot, so it means a.example.lab.example. If that is wrong, write "a.example."',
  ],
  [
    'MX',
    '1 a.lab.example',
    '"a.lab.example" has no final dot, so it means a.lab.example.lab.example. If that is wrong, write "a" or "a.lab.example."',
  ],
  ['CNAME', '${HOST}', '"${HOST}" contains "$", which host names do not have'],
  ['A', '192.0.2.1 ; web', '"; web" is a comment, and is not served'],
  ['MX', '10 .', 'to say that the name takes no mail, write "0 ."'],
  ['TXT', '"a" b', '"b" is outside the quotes, so it is a string of its own, and no space is kept'],
  ['TXT', 'a\nb', 'the text has a line break, which is served as part of it. If it only wraps, put it on one line'],
  ['CAA', '0 isue ";"', 'the tag "isue" is not a known one. The usual ones are issue, issuewild and iodef'],
  ['CAA', '0 iodef a@b', 'the value of iodef is a URL that starts with mailto:, http:// or https://'],
  ['TLSA', `4 1 1 ${SHA256}`, 'clients know the usage 0 to 3, and ignore a record with 4'],
])('%s %j is admitted with a warning', (type, value, expected) => {
  const { record, warnings } = parse(type, value);
  expect(messages(warnings)).toEqual([expected]);
  expect(record).toBeDefined();
});

describe('the name', () => {
  test.each([
    [
      'www.lab.example',
      'TXT',
      '"www.lab.example" has no final dot, so it means www.lab.example.lab.example. Write "www" or "www.lab.example."',
    ],
    [
      'Lab.Example',
      'TXT',
      '"Lab.Example" has no final dot, so it means lab.example.lab.example. Write "@" or "Lab.Example."',
    ],
    [
      'a.example.',
      'TXT',
      '"a.example." is outside the zone lab.example. Write a name in it, or refer to another DNSZone',
    ],
    ['www.', 'TXT', '"www." is outside the zone lab.example. Write "www", with no final dot'],
    ['$INCLUDE', 'TXT', '"$INCLUDE" starts with "$", which CoreDNS cannot serve. If it is a variable, fill it in'],
    [
      '@',
      'CNAME',
      'a CNAME cannot be at the top of the zone, beside its SOA and NS records. Use A or AAAA records there',
    ],
    ['*', 'NS', 'an NS record cannot be at a wildcard. Delegate each name by itself'],
  ])('%s is refused for %s', (name, type, message) =>
    expect(parse(type, 'a.example.', name).problems).toEqual([{ field: 'name', message }]),
  );

  test('may repeat the zone if it is absolute', () =>
    expect(parse('TXT', 'a', 'lab.example.lab.example.').record?.name).toBe('lab.example.lab.example.'));

  test('with a "*" that is no wildcard brings a warning', () =>
    expect(messages(parse('TXT', 'a', '*web').warnings)).toEqual([
      'the "*" in "*web" matches only itself. A wildcard is a whole first label, as in "*.apps"',
    ]));

  test('in a reverse zone is not the address', () =>
    expect(messages(parse('PTR', 'a.', '192.0.2.7', '2.0.192.in-addr.arpa.').problems)).toEqual([
      '"192.0.2.7" is an address, not its name in a reverse zone. Write "7"',
    ]));
});

test('every problem comes at once, each with its field', () => {
  const { problems } = parseRecord({ name: 'a..b', type: 'SRV', value: '-1 1 http 192.0.2.1', ttl: 'soon' }, ORIGIN);
  expect(problems.map(({ field }) => field)).toEqual(['name', 'value', 'value', 'value', 'ttl']);
});

test('a record has its TTL in seconds and the host that it points at', () => {
  expect(parseRecord({ name: '@', type: 'MX', value: '10 mail', ttl: '1h' }, ORIGIN).record).toMatchObject({
    ttl: 3600,
    target: 'mail.lab.example.',
  });
  expect(parse('MX', '0 .').record).toMatchObject({ ttl: undefined, target: undefined });
});

test('with no zone, only syntax is checked', () => {
  const check = (value: string) => parseRecord({ name: '@', type: 'CNAME', value }, undefined);
  expect(check('a.example')).toEqual({ problems: [], warnings: [] });
  expect(messages(check('a..example').problems)).toEqual(['"a..example" has an empty label. Remove the extra dot']);
});

test.each([
  ['LOC', '1 N 2 E 0 25m', 'the size keeps only its first digit, so "25m" is served as 20m'],
  ['URI', '1 1 "www.example.com"', 'the target has no scheme, such as https:, so it is not a URI'],
  ['SPF', 'v=spf1 -all', 'mail servers ignore the type SPF. Publish the policy as a TXT record, if there is none yet'],
])('%s %j is served, with a warning', (type, value, warning) => {
  const { record, warnings } = parse(type, value);
  expect([record?.type, ...messages(warnings)]).toEqual([type, warning]);
});
