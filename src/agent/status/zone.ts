// What a zone's status says. Pure.
import { isReady, readyCondition, type State } from '../../api/conditions.ts';
import { formatFinding } from '../../api/finding.ts';
import { keyOf } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { FIRST_WITH_VIEWS } from '../../coredns/version.ts';
import { NO_EFFECT_FIELD } from '../../sources/read.ts';
import { newestWanted } from '../zone/overrides.ts';
import type { PublishedZone } from '../zone/reconcile.ts';
import type { Delivery } from './delivery.ts';

const ACTIVE: State = { reason: 'Active', message: 'Every ready CoreDNS replica serves the current serial' };

const SILENT = 'none of the servers in forwardTo answers';

const SLOW_SECONDARIES = ` Unless its image shows CoreDNS to be ${FIRST_WITH_VIEWS} or later, each secondary in transferTo that ignores a NOTIFY holds the next change up for 6 s.`;

const onItsWay = (zone: DNSZone): State => ({
  reason: 'Pending',
  message: `Not every ready CoreDNS replica is known to serve it yet. The status of DNSConnector ${zone.spec.connectorName ?? ''} has more.${zone.spec.transferTo?.length ? SLOW_SECONDARIES : ''}`,
});

/** `passing`: it normally ends within a second. `awaitsCorefile`: the serial is served, and the block is not yet. */
export function zoneState(
  zone: DNSZone,
  published: PublishedZone,
  delivery: Delivery,
): State & { passing?: boolean; awaitsCorefile?: boolean } {
  const { problem, file, unreadSources } = published;
  if (problem)
    return {
      reason: 'UpdateError',
      message: problem.message + (file && !delivery.off ? ' (the last good version is served)' : ''),
    };
  if (delivery.off) return delivery.off;
  if (unreadSources) return { reason: 'UpdateError', message: unreadSources };
  const state = progressOf(zone, published, delivery);
  const [unanswered] = published.plan?.skippedEntries ?? [];
  if (state === ACTIVE && unanswered)
    return {
      reason: 'UpdateError',
      message: `${formatFinding(unanswered)} (the rest of the zone is served, and status.skipped has more)`,
    };
  return state === ACTIVE && delivery.silent
    ? { ...ACTIVE, message: `Every ready CoreDNS replica has the block, but ${SILENT}` }
    : state;
}

function progressOf(
  zone: DNSZone,
  { file, overlay, routes }: PublishedZone,
  delivery: Delivery & { off?: undefined },
): ReturnType<typeof zoneState> {
  const wasActive = isReady(zone);
  const passing = { ...onItsWay(zone), passing: true };
  // A replica that has not told yet, or a Corefile change for another zone, takes nothing back.
  if (delivery.serial === undefined)
    return wasActive && zone.status?.currentZoneSerial === String(file?.serial) ? ACTIVE : passing;
  if (delivery.serial !== file?.serial) return passing;
  const { corefileAsOf = -Infinity, viewSerial = 0 } = delivery;
  const routed = corefileAsOf >= (routes?.since ?? -Infinity) && (!overlay || viewSerial >= newestWanted(overlay));
  return (delivery.loaded && routed) || wasActive ? ACTIVE : { ...passing, awaitsCorefile: true };
}

const MOST_SKIPPED = 20;
const LONGEST_CAUSE = 400;

function skippedFields({ status }: DNSZone, plan: PublishedZone['plan']) {
  if (!plan)
    return { skippedRecords: status?.skippedRecords, skippedHosts: status?.skippedHosts, skipped: status?.skipped };
  const skippedHosts = plan.skippedHosts.filter(({ field }) => field !== NO_EFFECT_FIELD);
  const hosts = skippedHosts.slice(0, MOST_SKIPPED).map(({ object, field, message }) => ({
    object: `${object.kind} ${keyOf(object)}`,
    field,
    message: message.replace(/^DNSZone "[^"]*": /, ''),
  }));
  const skipped = [
    ...plan.skippedEntries.slice(0, MOST_SKIPPED).map(({ field, message }) => ({ field, message })),
    ...hosts,
  ];
  return {
    skippedRecords: plan.skippedEntries.length || undefined,
    skippedHosts: skippedHosts.length || undefined,
    skipped:
      skipped.length > 0
        ? skipped.slice(0, MOST_SKIPPED).map((one) => ({ ...one, message: one.message.slice(0, LONGEST_CAUSE) }))
        : undefined,
  };
}

/** For each entry of `records`. A status write stores the whole object again, and sends it to every watcher. */
const QUIET_MS_PER_ENTRY = 6;

/** How long a zone whose condition stays as it is goes without a new serial in its status. */
export function quietMsOf(zone: DNSZone, state: ReturnType<typeof zoneState>): number {
  const told = readyCondition(zone);
  const isNews =
    told?.observedGeneration !== zone.metadata.generation || (!state.passing && told?.message !== state.message);
  return isNews ? 0 : (zone.spec.records?.length ?? 0) * QUIET_MS_PER_ENTRY;
}

export const zoneFields = (zone: DNSZone, { file, plan, problem, configMap }: PublishedZone, delivery: Delivery) => ({
  warnings: !delivery.off && delivery.silent ? [SILENT] : undefined,
  ...skippedFields(zone, plan),
  currentZoneSerial: file && String(file.serial),
  recordCount: plan?.recordCount ?? zone.status?.recordCount,
  validationPassed: !problem?.invalid,
  zoneConfigmap: configMap,
  checkpoint: file !== undefined,
});
