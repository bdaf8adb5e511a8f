import { keyOf } from '../../api/names.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { Place } from '../../dns/zone-parser.ts';
import { planZone } from '../../rules/plan.ts';
import { reviewStored } from '../../rules/review.ts';
import { Inventory } from '../../store/inventory.ts';
import type { Report } from './report.ts';

export interface Placed<T> {
  object: T;
  place: Place;
}

/** The older object wins a conflict, so objects age in the order of their lines. */
const aged = <T extends DNSZone | DNSRecord>(object: T, index: number): T => ({
  ...object,
  metadata: { ...object.metadata, creationTimestamp: new Date(index * 1000).toISOString().replace('.000', '') },
});

/** The objects that a cluster would admit and serve. The others are reported. */
export function admit(
  zone: Placed<DNSZone>,
  records: readonly Placed<DNSRecord>[],
  report: Report,
): (DNSZone | DNSRecord)[] {
  const inventory = new Inventory({});
  const storedZone = aged(zone.object, 0);
  const stored = records.map(({ object, place }, index) => ({ object: aged(object, index + 1), place }));
  inventory.put(storedZone);
  // The connector is in the cluster, not here.
  for (const { field, message } of reviewStored(storedZone, inventory).warnings)
    if (field !== 'spec.connectorName') report.warn(zone.place, `@ SOA: ${field}: ${message}`);
  for (const { object } of stored) inventory.put(object);

  const plan = planZone(storedZone, inventory);
  if (!plan.ok) {
    for (const { field, message } of plan.problems) report.error(zone.place, `@ SOA: ${field}: ${message}`);
    return records.map(({ object }) => object);
  }
  const served = stored.filter(({ object, place }) => {
    const outcome = plan.outcomes.get(keyOf(object));
    if (outcome?.state !== 'skipped') return true;
    for (const { reason, message } of outcome.problems)
      report.error(place, `${object.spec.record.name} ${object.spec.record.type}: ${reason ?? message}`);
    inventory.remove(object);
    return false;
  });
  for (const { object, place } of served)
    for (const { message } of reviewStored(object, inventory).warnings) report.warn(place, message);
  return [zone.object, ...served.map(({ object }) => object)];
}
