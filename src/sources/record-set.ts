// A record set as users write it, in a DNSRecord or in a zone's `records`.
import type { Finding } from '../api/finding.ts';
import type { RecordSetSpec } from '../api/record.ts';
import type { Loose } from '../api/shape.ts';
import { count } from '../text/wording.ts';
import type { FieldPaths, RecordSet } from './kind.ts';

/** With more, an answer would seldom fit a DNS message. */
export const MAX_SET_VALUES = 1000;

function countProblem({ type = '', value, values }: Loose<RecordSetSpec>, path: string): Finding | undefined {
  const problem = (field: string, message: string) => ({ field: `${path}.${field}`, message });
  if (values === undefined)
    return value === undefined
      ? problem('value', 'is required. Give the data as in a zone file, or a list of such in values')
      : undefined;
  if (value !== undefined) return problem('values', 'cannot stand beside value. Move that into the list');
  if (values.length === 0) return problem('values', 'is empty. Give at least one value');
  if (values.length > MAX_SET_VALUES)
    return problem('values', `has ${count(values.length)} values, and the limit is ${count(MAX_SET_VALUES)}`);
  const alias = /^[CD]NAME$/.exec(type.trim().toUpperCase())?.[0];
  return alias && values.length > 1
    ? problem('values', `a name can have only one ${alias}. Keep one value`)
    : undefined;
}

export const fieldsAt = (path: string): FieldPaths => ({
  set: path,
  name: `${path}.name`,
  type: `${path}.type`,
  value: `${path}.value`,
  ttl: `${path}.ttl`,
});

export function readRecordSet(spec: Loose<RecordSetSpec>, fields: FieldPaths): { set: RecordSet; problem?: Finding } {
  const { name, type, value, values, ttl } = spec;
  const listed = values
    ?.slice(0, MAX_SET_VALUES)
    .map((one, at) => ({ type, value: one, field: `${fields.set}.values[${at}]` }));
  return {
    set: { name, ttl, fields, values: listed?.length ? listed : [{ type, value }] },
    problem: countProblem(spec, fields.set),
  };
}
