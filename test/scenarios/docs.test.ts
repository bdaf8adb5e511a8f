// The manifests of a page are applied in order, after the README's first zone. A `text` block after one is its exact
// verdict, and a `zone` block lists lines that must be served by then.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { formatFinding, formatRefusal } from '../../src/api/finding.ts';
import { isOurKind, KINDS } from '../../src/api/kinds.ts';
import { API_VERSION } from '../../src/api/names.ts';
import { RECORD_TYPES } from '../../src/dns/record.ts';
import { planZone } from '../../src/rules/plan.ts';
import { review } from '../../src/rules/review.ts';
import { count } from '../../src/text/wording.ts';
import * as limits from '../../src/zone/limits.ts';
import { commandsOf } from '../support/manual.ts';
import { hasBind, serve } from '../unit/dns/programs.ts';
import { coredns, linesOf, Store } from './objects.ts';

const read = (page) => readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');

const [, FIRST_ZONE] = /^```yaml\n(.*?)^```/ms.exec(read('../README.md'));

function apply(yaml, store) {
  return parseAllDocuments(yaml).flatMap((document) => {
    expect(document.errors).toEqual([]);
    const object = store.aged(document.toJS());
    const ours = isOurKind(object.kind);
    if (ours) expect(object.apiVersion).toBe(API_VERSION);
    const { problems = [], warnings = [] } = ours ? review(object, store) : {};
    if (problems.length > 0) return formatRefusal(object.kind, object.metadata.name, problems);
    store.put(object);
    return warnings.map((warning) => `Warning: ${formatFinding(warning)}`);
  });
}

test.each(['resources.md', 'overlays.md', 'rules.md', 'shared-zones.md', 'sources.md'])(
  'the examples of %s do what it says',
  (page) => {
    const store = new Store(coredns('coredns'));
    expect(apply(FIRST_ZONE, store)).toEqual([]);
    const blocks = [...read(page).matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, text]) => ({
      language,
      text,
    }));
    expect(blocks.filter(({ language }) => language === 'yaml').length).toBeGreaterThan(0);
    for (const [index, { language, text }] of blocks.entries()) {
      const next = blocks[index + 1];
      if (language === 'yaml')
        expect(apply(text, store).join('\n'), text).toBe(next?.language === 'text' ? next.text : '');
      if (language === 'text') expect(blocks[index - 1].language).toBe('yaml');
      if (language === 'zone') {
        const served = store.zones().flatMap((one) => linesOf(planZone(one, store)));
        for (const line of text.split('\n')) expect(served).toContain(line);
      }
    }
  },
);

// The Sandbox has no port-forward, so only the question is the README's, and not the server's address.
test.skipIf(!hasBind)("the README's dig prints what it says", async () => {
  const store = new Store(coredns('coredns'));
  apply(FIRST_ZONE, store);
  const [, port, question, answer] = /^dig @127.0.0.1 -p (\d+) (.*?) +# prints (.*)$/.exec(
    commandsOf('../README.md', 'dig '),
  );
  expect(commandsOf('../README.md', 'port-forward')).toContain(` ${port}:53 `);
  const dig = await serve('lab.example', store.plan().render(1));
  expect(await dig(...question.split(' '))).toBe(`${answer}\n`);
});

function fieldsOf(schema, path = '') {
  const { properties } = schema.items ?? schema;
  if (!properties || path.endsWith('Selector')) return [path];
  const prefix = path && `${path}${schema.items ? '[]' : ''}.`;
  return Object.entries(properties)
    .filter(([, field]) => !field.description?.endsWith('Not read.'))
    .flatMap(([name, field]) => fieldsOf(field, prefix + name));
}

test('resources.md has every field and record type', () => {
  const fields = Object.values(KINDS).flatMap(({ spec, status }) => [
    ...fieldsOf(spec),
    ...Object.keys(status.properties),
  ]);
  const page = read('resources.md');
  expect(fields.filter((field) => !page.includes(`\`${field}\``))).toEqual([]);
  expect(RECORD_TYPES.filter((type) => !new RegExp(`\\b${type}\\b`).test(page))).toEqual([]);
});

test('rules.md has every limit', () => {
  const values = Object.entries(limits).filter(([name]) => name.startsWith('MAX_'));
  const page = read('rules.md');
  expect(values.filter(([, value]) => !page.includes(` ${count(value)} `))).toEqual([]);
  expect(page).toContain(count(limits.maxConnectorBytes(16)));
});
