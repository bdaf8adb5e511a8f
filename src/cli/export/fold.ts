// Moves DNSRecords into their zone's spec.records, where nothing is lost by it.
import { IMPORT_LABEL, REPLACES_ANNOTATION } from '../../api/names.ts';
import type { DNSRecord, RecordSetSpec } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import { parseDomain, type Name } from '../../dns/name.ts';
import { parseRecord, setKeyOf } from '../../dns/record.ts';
import { several, some } from '../../text/wording.ts';
import { canBeStored, LAST_APPLIED, sizeAdvice } from '../check/size.ts';
import { specOf, type SetLines, type ValueLine } from '../import/inline-yaml.ts';

export interface Folded {
  /** The zone's own entries, then those of the folded records. */
  sets: SetLines[];
  /** The records that stay DNSRecords. */
  rest: readonly DNSRecord[];
  notes: string[];
}

const valuesOf = ({ value, values }: RecordSetSpec) => (value === undefined ? (values ?? []) : [value]);

/** Why the record has to stay an object, if so. */
function obstacle({ metadata }: DNSRecord, zone: DNSZone, replaced: ReadonlySet<string>): string | undefined {
  const hasOwn = (field: 'labels' | 'annotations', ours: string) =>
    Object.entries(metadata[field] ?? {}).some(([key, value]) => key !== ours && zone.metadata[field]?.[key] !== value);
  if (metadata.namespace !== zone.metadata.namespace) return 'in another namespace';
  if (metadata.ownerReferences?.length) return 'owned by another object';
  if (replaced.has(metadata.name)) return `named in ${REPLACES_ANNOTATION}`;
  if (hasOwn('labels', IMPORT_LABEL) || hasOwn('annotations', LAST_APPLIED))
    return 'with labels or annotations that the zone does not have';
  return undefined;
}

/** One entry for each name, type and TTL. An object's name stays as a comment, unless an import made it up. */
function setsOf(records: readonly DNSRecord[], domain: Name): SetLines[] {
  const sets = new Map<string, { set: SetLines; lines: Map<string, ValueLine> }>();
  for (const { metadata, spec } of records) {
    const { name, type, ttl } = spec.record;
    for (const [index, value] of valuesOf(spec.record).entries()) {
      const { record } = parseRecord({ name, type, ttl, value }, domain);
      const key = record ? `${setKeyOf(record)} ${record.ttl ?? ''}` : metadata.name;
      const group = sets.get(key) ?? { set: { name, type, ttl, values: [] }, lines: new Map<string, ValueLine>() };
      sets.set(key, group);
      const data = record?.data ?? value;
      const line = group.lines.get(data) ?? { value, above: [], beside: [] };
      group.lines.set(data, line);
      if (index === 0 && !metadata.labels?.[IMPORT_LABEL]) line.beside.push(metadata.name);
    }
  }
  return [...sets.values()].map(({ set, lines }) => ({ ...set, values: [...lines.values()] }));
}

/** `sound` says whether admission would take a record. The zone must be sound. */
export function fold(zone: DNSZone, records: readonly DNSRecord[], sound: (record: DNSRecord) => boolean): Folded {
  const title = `DNSZone ${zone.metadata.name}`;
  const domain = parseDomain(zone.spec.domain);
  const own = (zone.spec.records ?? []).map((entry) => ({
    ...entry,
    values: valuesOf(entry).map((value) => ({ value, above: [], beside: [] })),
  }));
  const replaced = new Set(
    records
      .filter(({ metadata }) => metadata.namespace === zone.metadata.namespace)
      .flatMap(
        ({ metadata }) => metadata.annotations?.[REPLACES_ANNOTATION]?.split(',').map((name) => name.trim()) ?? [],
      ),
  );
  const moved = new Set<DNSRecord>();
  const staying = new Map<string, string[]>();
  for (const record of records.filter(sound)) {
    const why = obstacle(record, zone, replaced);
    if (why === undefined) moved.add(record);
    else if (staying.has(why)) staying.get(why)?.push(record.metadata.name);
    else staying.set(why, [record.metadata.name]);
  }

  const sets = [...own, ...setsOf([...moved], domain.ok ? domain.value : '.')];
  const folded = { ...zone, spec: { ...zone.spec, records: sets.map(specOf) } };
  if (!canBeStored(folded))
    return {
      sets: own,
      rest: records,
      notes: [`${title} would be too large to store, so its DNSRecords stay as they are.`],
    };
  const notes = [...staying].map(
    ([why, names]) => `${title} keeps ${several(names.length, 'DNSRecord')} ${why}: ${some(names)}.`,
  );
  const advice = sizeAdvice(folded);
  return { sets, rest: records.filter((record) => !moved.has(record)), notes: advice ? [...notes, advice] : notes };
}
