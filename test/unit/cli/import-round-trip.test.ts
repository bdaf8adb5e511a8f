import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { toInlineYaml, toYaml } from '../../../src/cli/import/manifests.ts';
import { planZone } from '../../../src/rules/plan.ts';
import { review } from '../../../src/rules/review.ts';
import { Inventory } from '../../../src/store/inventory.ts';
import { DOMAIN, sampleRecords } from '../dns/arbitraries.ts';
import { bindDump, hasBind, serve } from '../dns/programs.ts';
import { FIXTURE, FIXTURES, HEAD, imported, SOA } from './importing.ts';

/** Applies the printed manifests one by one, as kubectl reads them, and gives the zone file that would be served. */
function servedAs(text: string, options: object): string {
  const { objects, inline, remarks } = imported(text, { namespace: 'dns', ...options });
  expect(remarks.filter((line) => line.includes(': error: '))).toEqual([]);
  const yaml = inline ? toInlineYaml(inline.zone, inline.layout) : toYaml(objects);
  const manifests = parseAllDocuments(yaml, { version: '1.1' }).map((document) => document.toJS());
  const inventory = new Inventory({});
  for (const manifest of manifests) {
    expect(review(manifest, inventory).problems).toEqual([]);
    inventory.put(manifest);
  }
  return planZone(manifests[0], inventory).render(manifests[0].spec.minimumSerial);
}

/** Both forms must give the same file. */
function applyAndRender(text: string): string {
  const served = servedAs(text, {});
  expect(servedAs(text, { inline: true })).toBe(served);
  return served;
}

describe.skipIf(!hasBind)('import then render keeps every record, as BIND sees them', () => {
  // BIND keeps the letter case of names, which means nothing.
  const NAMES = /^(\\.|\S)+|IN (NS|CNAME|DNAME|PTR|MX|RP|SRV) .*|IN (SVCB|HTTPS) \d+ \S+|(?<=IN NAPTR .*" )\S+$/g;
  const fold = (lines: string[]) => lines.map((line) => line.replace(NAMES, (name) => name.toLowerCase())).sort();
  const expectKept = async (text: string, least: number) => {
    const original = await bindDump(DOMAIN, text, FIXTURES);
    expect(original.length).toBeGreaterThanOrEqual(least);
    expect(fold(await bindDump(DOMAIN, applyAndRender(text)))).toEqual(fold(original));
  };

  test('of the sample zone', () => expectKept(readFileSync(FIXTURE, 'utf8'), 32));

  test('of records of every type in every layout', async () => {
    // BIND takes neither IDN nor a TXT value as a literal.
    const samples = sampleRecords(7, 20).filter(({ input }) => !/^v|ü/.test(input.value) && !input.name.includes('ü'));
    const layouts = fc.sample(fc.tuple(fc.constantFrom('', 'IN', '60', '1h IN', 'in 0'), fc.nat(3)), {
      seed: 7,
      numRuns: samples.length,
    });
    const lines = samples.map(({ input: { name, type, value } }, index) => {
      const [head, style] = layouts[index];
      return [
        `${name} ${head} ${type} ${value}`,
        `${name}.${DOMAIN}\t${head}\t${type.toLowerCase()} ( ; "(\r\n ${value}\n\n) ; end`,
        `$TTL ${index}\n${name} ${head} ${type} ${value}`,
        `$ORIGIN ${name}\n@ ${head} ${type} ${value}\n$ORIGIN ${DOMAIN}`,
      ][style === 3 && (type === 'DNAME' || name.length + value.length > 150) ? 0 : style];
    });
    const text = `${HEAD}${lines.join('\n')}\n`;
    await expectKept(text, samples.length + 3);
  });

  test('of $GENERATE in every base', () => {
    const modifiers = [
      '$',
      '$$-$',
      '\\$$',
      '${-5}',
      '${+1,4}',
      '${0,3,o}',
      '${0,0,X}',
      '${0,0,n}',
      '${0,7,n}',
      '${0,4,N}x',
    ];
    return expectKept(
      HEAD + modifiers.map((text, n) => `$GENERATE 5-300/59 g${n}-$ TXT "\\"${text}\\" b"\n`).join(''),
      63,
    );
  });

  test.each([
    ['with no $TTL', `$ORIGIN lab.example.\n${SOA} NS ns1\nns1 A 192.0.2.1\nb 5 A 192.0.2.1\nc A 192.0.2.1\n`],
    [
      'whose TTLs carry on',
      `$ORIGIN lab.example.\n@ 9${SOA.slice(1)} NS ns1\nb 5 A 192.0.2.1\nns1 AAAA ::1\nc A 192.0.2.1\n`,
    ],
    ['whose sets are scattered', `${HEAD}a 60 A 192.0.2.1\nb A 192.0.2.1\na 60 A 192.0.2.2\n@ 60 MX 0 .\n`],
    [
      'saved by a secondary',
      '$ORIGIN .\n$TTL 9\nlab.example SOA lab.example. a.b. 1 2 3 4 5\n NS lab.example.\n A 192.0.2.1\n$ORIGIN lab.example.\na A 192.0.2.2\n MX 1 a\n',
    ],
  ])('of a file %s', (_, text) => expectKept(text, 5));

  test.each(['+nomultiline', '+multiline', '+unknownformat'])('of dig axfr %s from CoreDNS', async (style) => {
    const zone = applyAndRender(readFileSync(FIXTURE, 'utf8'));
    const dig = await serve(DOMAIN, zone);
    const transfer = await dig(style, DOMAIN, 'axfr');
    expect(await bindDump(DOMAIN, applyAndRender(transfer))).toEqual(await bindDump(DOMAIN, zone));
  });
});
