// A DNSZone that holds its records, as `import` and `export` write it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { sizeAdvice } from '../../../src/cli/check/size.ts';
import { exportManifests } from '../../../src/cli/export/manifests.ts';
import { selectZones } from '../../../src/cli/export/selection.ts';
import { recordsText } from '../../../src/cli/import/inline-yaml.ts';
import { toInlineYaml } from '../../../src/cli/import/manifests.ts';
import { planZone } from '../../../src/rules/plan.ts';
import { record, zone } from '../../scenarios/objects.ts';
import { snapshot } from './cluster-objects.ts';
import { FIXTURES, HEAD, imported } from './importing.ts';

function inlineOf(text: string): string {
  const { inline } = imported(text, { inline: true });
  return toInlineYaml(inline.zone, inline.layout);
}

const fixture = (name: string) => readFileSync(join(FIXTURES, name), 'utf8');

describe('import', () => {
  test('keeps the order and the comments of the file', () =>
    expect(inlineOf(fixture('office.example.zone'))).toBe(fixture('office.example.yaml')));

  test('a set has its lowest TTL, and the comments of a repeated line', () =>
    expect(inlineOf(`${HEAD}a A 192.0.2.1 ; one\na 60 A 192.0.2.2\na A 192.0.2.1 ; two\n`)).toContain(
      '  records:\n    - { name: a, type: A, values: [192.0.2.1, 192.0.2.2], ttl: 60 } # one; two\n',
    ));

  test('a zone with no other records has an empty list', () =>
    expect(inlineOf(`${HEAD}; none yet\n`)).toMatch(/ {2}records: \[\]\n {4}# none yet\n$/));

  test('a comment keeps its letters and emoji', () =>
    expect(inlineOf(`${HEAD}a TXT x ; é 👩\u200d🎨\n`)).toContain('} # é 👩\u200d🎨\n'));

  test('no comment changes what the YAML says', () => {
    const marked = (text: string) =>
      `;${text}\n${HEAD}a A 192.0.2.1\na A 192.0.2.2\n`.replaceAll(/(?<=.)\n/g, () => ` ;${text}\n`);
    const expected = parse(inlineOf(marked('')));
    const tricky = fc.constantFrom('\r---', '\u2028a: b', '\u0085- c', '\x1b[2J', '\uffff', '" }');
    const property = fc.property(fc.oneof(tricky, fc.string({ unit: 'binary' })), (comment) => {
      const text = inlineOf(marked(comment.replaceAll('\n', '')));
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Zl}\p{Zp}\uffff]/u);
      expect(parse(text)).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test('any name or value stays that text, in YAML 1.1 too', () => {
    const tricky = fc.constantFrom(
      'no',
      'N',
      'e3',
      '010',
      '1.5',
      '1:30',
      '2026-01-01',
      'a, b',
      "it's",
      'a\nb',
      '',
      '~',
    );
    const property = fc.property(fc.oneof(tricky, fc.string(), fc.string({ unit: 'binary' })), (value) => {
      const line = { value, above: [], beside: [] };
      const text = recordsText([{ name: value, type: 'TXT', values: [line, line] }]);
      for (const version of ['1.1', '1.2'] as const)
        expect(parse(text, { version }).records).toEqual([{ name: value, type: 'TXT', values: [value, value] }]);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

test('a zone that no object can hold is not sent to --server-side', () => {
  const records = [{ name: 'a', type: 'TXT', value: 'a'.repeat(1_600_000) }];
  expect(sizeAdvice(zone('lab', { records }))).toMatch(/at most about 1,500 KiB in one object/);
  expect(() => inlineOf(`${HEAD}$GENERATE 1-300 a$ TXT ${'&'.repeat(1000)}\n`)).toThrow('without --inline');
});

describe('export', () => {
  function exported(objects, inline: boolean) {
    const read = snapshot(objects);
    const { files, gaps, notes } = exportManifests(read, selectZones(read, []), {
      everything: true,
      unixSeconds: 1,
      inline,
    });
    const text = files.map((file) => file.text).join('');
    return { text, gaps, notes, all: parseAllDocuments(text).map((document) => document.toJS()) };
  }
  const served = (objects) =>
    planZone(
      objects.find(({ kind }) => kind === 'DNSZone'),
      snapshot(objects).inventory,
    ).render(1);
  const address = (key: string, metadata = {}) =>
    record(key, [key.replace(/.*\//, ''), 'A', '192.0.2.1'], 'kube-system/lab', metadata);

  const records = [{ name: 'own', type: 'TXT', values: ['no', 'é'], ttl: '5m' }];
  const pair = record('pair', ['pair', 'A']);
  Object.assign(pair.spec.record, { value: undefined, values: ['192.0.2.1', '192.0.2.2'] });

  test('without --inline, every field stays as it is', () => {
    const overlay = zone('lab', {
      records,
      mode: 'Overlay',
      forwardTo: ['192.0.2.9'],
      forwardOptions: { forceTCP: true },
    });
    expect(exported([overlay, pair], false).all.map(({ spec }) => spec)).toEqual([overlay.spec, pair.spec]);
  });

  test('folds records into sets, and serves the same', () => {
    const objects = [
      zone('lab', { records }, { labels: { team: 'net' } }),
      pair,
      address('www', { labels: { team: 'net' } }),
      record('www-again', ['WWW.lab.example.', 'a', '192.0.2.1']),
      record('www-hash', ['www', 'A', '192.0.2.3'], 'lab', { labels: { 'zonewarden/import': 'lab' } }),
    ];
    const { text, all, notes } = exported(objects, true);
    expect(text.slice(text.indexOf('  records:')).split('\n')).toEqual([
      '  records:',
      `    - { name: own, type: TXT, values: ['no', "é"], ttl: '5m' }`,
      '    - { name: pair, type: A, values: [192.0.2.1, 192.0.2.2] } # pair',
      '    - { name: www, type: A, values: [192.0.2.1, 192.0.2.3] } # www; www-again',
      '',
    ]);
    expect([served(all), notes]).toEqual([served(objects), []]);
  });

  test('leaves as DNSRecords those that would lose something, and says why', () => {
    const objects = [
      zone('lab', { access: [{ namespaceSelector: {} }] }),
      { kind: 'Namespace', metadata: { name: 'shop' } },
      address('shop/guest'),
      address('noted', { annotations: { ticket: '7' } }),
      address('owned', { ownerReferences: [{ kind: 'Thing', name: 'a' }] }),
      address('former'),
      address('next', { annotations: { 'zonewarden/replaces': 'former' } }),
      record('bad', ['bad', 'A', 'x']),
    ];
    const { all, notes, gaps } = exported(objects, true);
    expect(all).toEqual(exported(objects, false).all);
    expect(gaps).toEqual([expect.stringContaining('kube-system/bad would be refused')]);
    expect(notes).toEqual([
      'DNSZone lab keeps 1 DNSRecord named in zonewarden/replaces: former.',
      'DNSZone lab keeps 2 DNSRecords with labels or annotations that the zone does not have: next, noted.',
      'DNSZone lab keeps 1 DNSRecord owned by another object: owned.',
      'DNSZone lab keeps 1 DNSRecord in another namespace: guest.',
    ]);
  });
});
