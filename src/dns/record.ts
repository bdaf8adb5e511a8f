import type { Name } from './name.ts';
import { parseOwner } from './owner.ts';
import type { Parsed } from './parsed.ts';
import { readData } from './record-data.ts';
import { parseTtl } from './ttl.ts';
import { warnOfOddCharacter } from './types/fields.ts';
import { parseType } from './types/index.ts';

export { MAX_DATA_BYTES } from './record-data.ts';
export { RECORD_TYPES } from './types/index.ts';

export interface ResourceRecord {
  name: Name;
  type: string;
  ttl?: number;
  /** The canonical presentation form: equal data is an equal string. */
  data: string;
  /** The bytes that CoreDNS reckons the data to take in an answer. */
  size?: number;
  /** The host that the record points at. The root, which stands for none, does not count. */
  target?: Name;
  /** The data in the form of RFC 3597, where some CoreDNS version would misread `data`. */
  generic?: string;
}

export interface RecordInput {
  name: string;
  type: string;
  value: string;
  ttl?: string | number;
}

export interface FieldProblem {
  field: 'name' | 'type' | 'value' | 'ttl';
  message: string;
}

export interface RecordResult {
  record?: ResourceRecord;
  problems: FieldProblem[];
  warnings: FieldProblem[];
}

/** Applies every rule that needs only the record and its zone. With no origin it checks syntax and gives no record. */
export function parseRecord(input: RecordInput, origin: Name | undefined): RecordResult {
  const problems: FieldProblem[] = [];
  const warnings: FieldProblem[] = [];
  const accept = <T>(field: FieldProblem['field'], parsed: Parsed<T>) => {
    if (parsed.ok) return parsed.value;
    for (const message of parsed.problems) problems.push({ field, message });
    return undefined;
  };

  const name = accept('name', parseOwner(input.name, origin));
  if (name) warnOfOddCharacter(input.name.trim(), (message) => warnings.push({ field: 'name', message }));
  const type = accept('type', parseType(input.type));
  const content =
    type &&
    readData(type, input.value, origin, {
      refuse: (message) => problems.push({ field: 'value', message }),
      warn: (message) => warnings.push({ field: 'value', message }),
    });
  const misplaced = name && origin && type?.ownerProblem?.(name, origin, content);
  if (misplaced) problems.unshift({ field: 'name', message: misplaced });
  const odd = name && origin && type?.ownerWarning?.(name);
  if (odd) warnings.push({ field: 'name', message: odd });
  // A template that has no TTL to fill in leaves it empty.
  const ttl = input.ttl === undefined || input.ttl === '' ? undefined : accept('ttl', parseTtl(input.ttl));

  if (problems.length > 0 || !origin || !name || !content) return { problems, warnings };
  const { data, size, target, generic } = content;
  return { record: { name, type: type.name, ttl, data, size, target, generic }, problems, warnings };
}

const coveredType = ({ data }: ResourceRecord) => data.slice(0, data.indexOf(' '));

/** Whether two records must share a TTL. A signature has that of the set that it covers (RFC 4034 section 3). */
export const inOneSet = (a: ResourceRecord, b: ResourceRecord): boolean =>
  a.name === b.name && a.type === b.type && (a.type !== 'RRSIG' || coveredType(a) === coveredType(b));

/** Equal for the records of one set. */
export const setKeyOf = (record: ResourceRecord): string =>
  `${record.name} ${record.type}${record.type === 'RRSIG' ? ` ${coveredType(record)}` : ''}`;

export const recordLine = ({ name, type, data, generic }: ResourceRecord, ttl: number): string =>
  [name, ttl, 'IN', type, generic ?? data].join(' ');
