// The text of spec.records: a line for each record set, with comments. `export --inline` writes it too.
import type { RecordSetSpec } from '../../api/record.ts';
import { oneLine } from '../cluster/terminal.ts';
import { toYaml } from '../export/yaml.ts';

export interface ValueLine {
  value: string;
  /** Comments on lines of their own. An empty one is a blank line. */
  above: string[];
  beside: string[];
}

export interface SetLines {
  name: string;
  type: string;
  ttl?: string | number;
  values: ValueLine[];
}

/** Past this, a change of one value is hard to find in a diff. */
const LONGEST_LIST = 160;

/** A word, an IPv4 address, or numbers before a word. */
const PLAIN = /^(?:[a-z_][\w./-]*|\d+\.\d+\.\d+\.\d+|\d+(?: [\w.-]+)+)$/i;
/** Words that YAML 1.1, which kubectl reads, does not take for text. */
const RESERVED = /^(?:y|n|yes|no|on|off|true|false|null|e-?\d+)$/i;

function scalar(value: string | number): string {
  if (typeof value === 'number' || (PLAIN.test(value) && !RESERVED.test(value))) return String(value);
  if (/^[ -~]*$/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return toYaml([value]).slice('- '.length, -1);
}

/** The zero-width joiners are part of Persian words and of emoji. */
const BETWEEN_JOINERS = /\P{Join_Control}+/gu;

/** YAML has more line ends than a zone file has, and refuses control characters even in a comment. */
export const commentText = (text: string): string =>
  text
    .replaceAll('\t', ' ')
    .replace(BETWEEN_JOINERS, oneLine)
    .replace(/[\ufffe\uffff]/g, '\ufffd');

export function commentLines(comments: readonly string[], indent: string): string[] {
  return comments
    .filter((text, index) => text !== '' || comments[index - 1] !== '')
    .map((text) => text && `${indent}# ${commentText(text)}`.trimEnd());
}

const beside = (comments: readonly string[]) => (comments.length > 0 ? ` # ${commentText(comments.join('; '))}` : '');

export function specOf({ name, type, ttl, values }: SetLines): RecordSetSpec {
  const texts = values.map(({ value }) => value);
  return { name, type, ...(texts.length === 1 ? { value: texts[0] } : { values: texts }), ttl };
}

function linesOf({ name, type, ttl, values }: SetLines): string[] {
  const [first, ...others] = values;
  if (!first) return [];
  const head = [`name: ${scalar(name)}`, `type: ${scalar(type)}`];
  const tail = ttl === undefined ? [] : [`ttl: ${scalar(ttl)}`];
  const list = values.map(({ value }) => scalar(value)).join(', ');
  const above = commentLines(first.above, '    ');
  const annotated = others.some((line) => line.beside.length > 0 || line.above.some(Boolean));
  if (!annotated && (others.length === 0 || list.length <= LONGEST_LIST)) {
    const data = others.length === 0 ? `value: ${list}` : `values: [${list}]`;
    return [...above, `    - { ${[...head, data, ...tail].join(', ')} }${beside(first.beside)}`];
  }
  return [
    ...above,
    ...[...head, ...tail, 'values:'].map((field, index) => `    ${index === 0 ? '-' : ' '} ${field}`),
    ...values.flatMap((line) => [
      ...commentLines(line === first ? [] : line.above.filter(Boolean), '        '),
      `        - ${scalar(line.value)}${beside(line.beside)}`,
    ]),
  ];
}

/** To follow a manifest whose last field is `spec`. */
export function recordsText(sets: readonly SetLines[], closing: readonly string[] = []): string {
  const lines = [...sets.flatMap(linesOf), ...commentLines(closing, '    ')].join('\n').replace(/^\n+/, '').trimEnd();
  // An empty list, unlike none, also clears the records that another tool applied.
  return `  records:${sets.length === 0 ? ' []' : ''}\n${lines && `${lines}\n`}`;
}
