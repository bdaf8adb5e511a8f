// The records that stand in a DNSZone itself.
import { isObject, type Fields } from '../api/json.ts';
import type { RecordSetSpec } from '../api/record.ts';
import type { Loose } from '../api/shape.ts';
import type { DNSZone } from '../api/zone.ts';
import type { Contribution, Owner } from '../sources/kind.ts';
import { fieldsAt, readRecordSet } from '../sources/record-set.ts';

const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** The zone's settings report what has the wrong shape. */
function entryOf({ name, type, value, values, ttl }: Fields): Loose<RecordSetSpec> {
  return {
    name: textOf(name),
    type: textOf(type),
    value: values && value === '' ? undefined : textOf(value),
    values: Array.isArray(values) ? values.map(textOf) : undefined,
    ttl: typeof ttl === 'number' ? ttl : textOf(ttl) || undefined,
  };
}

export function* inlineRecordsOf(zone: DNSZone): Generator<[key: string, owner: Owner, contribution: Contribution]> {
  const { spec } = zone as { spec: unknown };
  const records: unknown[] = isObject(spec) && Array.isArray(spec.records) ? spec.records : [];
  const { namespace, name } = zone.metadata;
  for (const [at, given] of records.entries()) {
    if (!isObject(given)) continue;
    const key = `spec.records[${at}]`;
    const { set, problem } = readRecordSet(entryOf(given), fieldsAt(key));
    // Sorts before any time, so that an entry is older than every DNSRecord and every later entry.
    const creationTimestamp = `!${String(at).padStart(7, '0')}`;
    yield [
      key,
      { kind: 'DNSZone', metadata: { namespace, name, creationTimestamp } },
      { sets: [set], problems: problem ? [problem] : [], warnings: [] },
    ];
  }
}
