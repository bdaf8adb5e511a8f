import { keyOf } from '../../api/names.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import { isAtOrUnder } from '../../dns/name.ts';
import { setKeyOf } from '../../dns/record.ts';
import type { Place } from '../../dns/zone-parser.ts';
import { review, reviewStored } from '../../rules/review.ts';
import { zoneProblems } from '../../rules/zone.ts';
import { Inventory } from '../../store/inventory.ts';
import { count } from '../../text/wording.ts';
import { skippedIn } from '../../zone/settlement.ts';
import type { Imported } from './records.ts';
import type { Report } from './report.ts';

export interface Placed<T> {
  object: T;
  place: Place;
}

type Candidate = Placed<DNSRecord> & { record: Imported };

/** The warnings of a record compare it with all others of its set, so their cost grows with the square of the set. */
const MOST_COMPARED = 100;

/** The older object wins a conflict, so objects age in the order of their lines. */
const aged = <T extends DNSZone | DNSRecord>(object: T, index: number): T => ({
  ...object,
  metadata: { ...object.metadata, creationTimestamp: new Date(index * 1000).toISOString().replace('.000', '') },
});

/** A zone file is a whole zone. The DNSZone says so where the rules would otherwise ask whether that is meant. */
export function withMode(zone: DNSZone): DNSZone {
  const { connectorName, domain, ...rest } = zone.spec;
  const explicit: DNSZone = { ...zone, spec: { connectorName, domain, mode: 'Authoritative', ...rest } };
  const warnings = (object: DNSZone) => review(object, new Inventory({})).warnings.length;
  return warnings(explicit) < warnings(zone) ? explicit : zone;
}

function inventoryOf(zone: DNSZone, records: readonly Candidate[]): Inventory {
  const inventory = new Inventory({});
  inventory.put(zone);
  for (const { object } of records) inventory.put(object);
  return inventory;
}

/** The records that are searched for warnings: the first of each set, and no glue that only the others need. */
function sample(records: readonly Candidate[], report: Report): Candidate[] {
  const sizes = new Map<string, number>();
  const needless = new Set<string | undefined>();
  const first = records.filter(({ record, place }) => {
    const size = (sizes.get(setKeyOf(record)) ?? 0) + 1;
    sizes.set(setKeyOf(record), size);
    if (size <= MOST_COMPARED) return true;
    const { name, type, target } = record;
    if (type === 'NS' && target !== undefined && isAtOrUnder(target, name)) needless.add(target);
    if (size === MOST_COMPARED + 1)
      report.warn(place, `only the first ${count(MOST_COMPARED)} ${type} records of ${name} are searched for warnings`);
    return false;
  });
  for (const { record } of first) needless.delete(record.target);
  return first.filter(({ record }) => !needless.has(record.name));
}

/** Whether a cluster would admit the zone, and the records that it would serve. The others are reported. */
export function admit(
  zone: Placed<DNSZone>,
  records: readonly Candidate[],
  report: Report,
): { zone: boolean; records: readonly Candidate[] } {
  const storedZone = aged(zone.object, 0);
  const stored = records.map((given, index) => ({ ...given, object: aged(given.object, index + 1) }));
  // The connector is in the cluster, not here.
  for (const { field, message } of reviewStored(storedZone, inventoryOf(storedZone, [])).warnings)
    if (field !== 'spec.connectorName') report.warn(zone.place, `@ SOA: ${field}: ${message}`);

  const inventory = inventoryOf(storedZone, stored);
  const state = inventory.zoneData.stateFor(storedZone);
  const { content } = state;
  const refusals = zoneProblems(state, inventory);
  for (const { field, message } of refusals) report.error(zone.place, `@ SOA: ${field}: ${message}`);
  if (!content || refusals.length > 0) return { zone: false, records };

  const skipped = skippedIn(content);
  const served = stored.filter(({ object, place }) => {
    const { claims = [], problems = [] } = content.records.get(keyOf(object)) ?? {};
    const causes = [...problems, ...claims.flatMap((claim) => skipped.get(claim) ?? [])];
    for (const { reason, message } of causes)
      report.error(place, `${object.spec.record.name} ${object.spec.record.type}: ${reason ?? message}`);
    return causes.length === 0;
  });
  const searched = sample(served, report);
  const peers = searched.length === stored.length ? inventory : inventoryOf(storedZone, searched);
  for (const { object, place } of searched)
    for (const { message } of reviewStored(object, peers).warnings) report.warn(place, message);
  return { zone: true, records: served };
}
