// What a record's status says. Pure.
import { isReady, readyCondition, type State } from '../../api/conditions.ts';
import { listFindings } from '../../api/finding.ts';
import type { DNSRecord } from '../../api/record.ts';
import { reviewStored } from '../../rules/review.ts';
import type { Inventory } from '../../store/inventory.ts';
import type { PublishedZone } from '../zone/reconcile.ts';
import type { Delivery } from './delivery.ts';

export const READY: State = { reason: 'Ready', message: 'Every ready CoreDNS replica serves it' };
export const ON_ITS_WAY: State = {
  reason: 'Pending',
  message: 'Not every ready CoreDNS replica is known to serve it yet. The status of its zone has more.',
};
const ZONE_OFF: State = { reason: 'Pending', message: 'Nothing serves its zone. The status of the zone says why.' };
const ZONE_BAD: State = { reason: 'Pending', message: 'Its zone cannot be updated. The status of the zone says why.' };

export interface RecordReport {
  state: State;
  line?: string;
}

/** Undefined while no plan has taken in the record as it is now. */
export function recordReport(
  record: DNSRecord,
  key: string,
  zone: PublishedZone,
  delivery: Delivery,
  unplanned: boolean,
): RecordReport | undefined {
  if (zone.problem) {
    const stillServed = isReady(record) && !delivery.off && delivery.serial !== 0;
    return stillServed ? { state: READY, line: record.status?.generatedRecord } : { state: ZONE_BAD };
  }
  const outcome = zone.plan?.outcomes.get(key);
  if (!outcome || unplanned) return undefined;
  if (outcome.state === 'skipped') return { state: { reason: 'Degraded', message: outcome.message } };
  const { line } = outcome;
  if (outcome.state === 'hidden') return { state: { reason: 'Degraded', message: outcome.message }, line };
  if (outcome.state === 'waiting') return { state: { reason: 'Pending', message: outcome.message }, line };
  if (delivery.off) return { state: ZONE_OFF, line };
  return { state: isAnswered(record, zone.unproven.get(key), delivery) ? READY : ON_ITS_WAY, line };
}

function isAnswered(
  record: DNSRecord,
  needed: ReturnType<PublishedZone['unproven']['get']>,
  delivery: Delivery,
): boolean {
  if (delivery.serial === undefined) return !needed && isReady(record);
  const { serial = 1, corefileAsOf = -Infinity, viewSerial = 0 } = needed ?? {};
  return (
    delivery.serial >= serial &&
    (delivery.corefileAsOf ?? -Infinity) >= corefileAsOf &&
    (delivery.viewSerial ?? 0) >= viewSerial
  );
}

const COLUMN_WIDTH = 60;

/** What `kubectl get` shows in place of a value that is too long, or of several. */
export function valueSummaryOf({ spec }: DNSRecord): string | undefined {
  const { value = '', values } = (spec as Partial<DNSRecord['spec']>).record ?? {};
  const text = values?.join(', ') ?? value;
  return text.length > COLUMN_WIDTH
    ? `${Array.from(text.slice(0, COLUMN_WIDTH - 2))
        .slice(0, -1)
        .join('')}...`
    : values && text;
}

export function says(record: DNSRecord, { state, line }: RecordReport): boolean {
  const ready = readyCondition(record);
  return (
    ready?.message === state.message &&
    ready.observedGeneration === record.metadata.generation &&
    record.status?.generatedRecord === line &&
    record.status?.valueSummary === valueSummaryOf(record)
  );
}

export function zonelessReport(record: DNSRecord, inventory: Inventory): RecordReport {
  const { problems } = reviewStored(record, inventory);
  if (problems.length > 0) return { state: { reason: 'Degraded', message: listFindings(problems) } };
  return { state: { reason: 'Pending', message: `There is no DNSZone ${record.spec.dnsZoneRef.name}.` } };
}
