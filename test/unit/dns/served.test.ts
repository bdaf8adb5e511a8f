import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseRecord, RECORD_TYPES, recordLine } from '../../../src/dns/record.ts';
import { renderZone } from '../../../src/dns/zone-file.ts';
import { DOMAIN, sampleRecords, slip, TYPES } from './arbitraries.ts';
import { answers, bindDump, hasBind, serve } from './programs.ts';

const SEED = Number(process.env.SEED ?? 20_260);

function zoneOf(lines: string[], domain = DOMAIN) {
  const timers = { ttl: 0, refresh: 1, retry: 1, expire: 1, minimum: 0 };
  const soa = { domain, primary: 'ns.example.', mailbox: 'a\\.b.example.', ...timers };
  return renderZone(soa, [`${domain} 300 IN NS ns.example.`, ...lines], 1);
}

function admitted(input, domain = DOMAIN) {
  const { record, problems } = parseRecord(input, domain);
  expect(problems, JSON.stringify(input)).toEqual([]);
  return record!;
}

const linesOf = (records) => records.map((record) => recordLine(record, record.ttl ?? 300));
const generic = (wire: Buffer) => `\\# ${wire.length} ${wire.toString('hex').replace(/.{56}/g, '$& ')}`.trim();

function ownerOf(wire: Buffer) {
  let name = '';
  for (let at = 0; wire[at] > 0; at += wire[at] + 1)
    name += `${Array.from(wire.subarray(at + 1, at + 1 + wire[at]), (byte) => `\\${String(byte).padStart(3, '0')}`).join('')}.`;
  return name;
}

/** What CoreDNS sends for the questions, in BIND's form. A delegation comes as authority, beside the zone's own NS. */
async function sent(zone: string, questions, domain = DOMAIN) {
  const dig = await serve(domain, zone);
  const lines = await answers(dig, questions, '+authority', '+unknownformat');
  const own = lines.filter((line) => !line.startsWith(`${domain} `)).map((line) => line.replace(/^\$/, '\\$'));
  return bindDump(domain, zoneOf(own, domain));
}

describe.skipIf(!hasBind)('against BIND and CoreDNS', () => {
  test('correct records of every type are admitted, loaded by BIND and sent by CoreDNS byte for byte', async () => {
    expect(Object.keys(TYPES).sort()).toEqual(RECORD_TYPES);
    const samples = sampleRecords(SEED, 30);
    const questions = samples.map(({ ownerWire, code }) => ({ name: ownerOf(ownerWire), type: `TYPE${code}` }));
    const meant = samples.map(
      ({ input, wire }, n) => `${questions[n].name} ${input.ttl} IN ${questions[n].type} ${generic(wire)}`,
    );
    const expected = await bindDump(DOMAIN, zoneOf(meant));
    expect(expected).toHaveLength(samples.length + 2);

    const zone = zoneOf(linesOf(samples.map(({ input }) => admitted(input))));
    expect(await bindDump(DOMAIN, zone)).toEqual(expected);
    expect(await sent(zone, questions)).toEqual(expected);
  });

  test('whatever is admitted after a slip of the hand, BIND loads and CoreDNS sends alike', async () => {
    const slips = sampleRecords(SEED + 1, 60).map(({ input }, index) => {
      const field = index % 5 === 0 ? 'name' : 'value';
      const [text] = fc.sample(slip(input[field]), { seed: SEED + index, numRuns: 1 });
      return { ...input, [field]: field === 'name' ? `${text}.n${index}` : text };
    });
    const records = slips.flatMap((input) => parseRecord(input, DOMAIN).record ?? []);
    expect(records.length).toBeGreaterThan(300);
    expect(records.length).toBeLessThan(slips.length - 300);

    const zone = zoneOf(linesOf(records));
    const loaded = await bindDump(DOMAIN, zone);
    expect(loaded).toHaveLength(records.length + 2);
    expect(await sent(zone, records)).toEqual(loaded);
  });

  test('the largest and oddest data that is admitted arrives whole', async () => {
    const records = [
      ['TXT', 'a'.repeat(63_750)],
      ['TXT', 'é'.repeat(7980)],
      ['TXT', `${'a'.repeat(254)}"`],
      ['TXT', '""'],
      ['CAA', '0 issue ""'],
      ['CAA', `0 issue "${'a'.repeat(1025)}"`],
      ['TLSA', `0 0 0 ${'ab'.repeat(63_997)}`],
      ['DNSKEY', `256 3 8 ${'AQAB'.repeat(21_332)}`],
      ['HTTPS', `1 . ipv6hint=${Array(500).fill('2001:db8::1')}`],
      ['HTTPS', '1 . alpn=h3 no-default-alpn ohttp'],
      ['AAAA', '::ffff:192.0.2.1'],
      ['AAAA', '::192.0.2.1'],
      ['HINFO', '"a b" ""'],
      ['URI', `1 1 "a:${'a'.repeat(1023)}"`],
      ['LOC', '90 S 180 W -100000m 0 0 0'],
      ['LOC', '0 0 1.001 N 0 0 59.999 E 42849672.95m 90000000m 0.01m 0.1m'],
      ['DHCID', `AAEC${'AQAB'.repeat(2000)}`],
    ].map(([type, value], index) =>
      admitted({ name: `r${index}.${`${'x'.repeat(58)}.`.repeat(4)}${DOMAIN}`, type, value }),
    );
    const zone = zoneOf(linesOf(records));
    const loaded = await bindDump(DOMAIN, zone);
    expect(loaded).toHaveLength(records.length + 2);
    expect(await sent(zone, records)).toEqual(loaded);
  });

  test('an RFC 2317 zone is served under its name with a slash', async () => {
    const domain = '0/25.2.0.192.in-addr.arpa.';
    const record = admitted({ name: '5', type: 'PTR', value: 'www.lab.example.' }, domain);
    const dig = await serve(domain, zoneOf(linesOf([record]), domain));
    expect(await answers(dig, [record])).toEqual([`5.${domain} 300 IN PTR www.lab.example.`]);
  });
});

test('generic data and the canonical form both read as the same record', () => {
  for (const { input, wire } of sampleRecords(SEED + 2, 20)) {
    const record = admitted(input);
    expect(admitted({ ...input, name: record.name, value: record.data })).toEqual(record);
    if (!['TXT', 'SPF'].includes(input.type)) expect(admitted({ ...input, value: generic(wire) })).toEqual(record);
  }
});
