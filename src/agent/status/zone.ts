// What a zone's status says. Pure.
import { isReady, type State } from '../../api/conditions.ts';
import type { DNSZone } from '../../api/zone.ts';
import { FIRST_WITH_VIEWS } from '../../coredns/version.ts';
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

export const zoneFields = (zone: DNSZone, { file, plan, problem, configMap }: PublishedZone, delivery: Delivery) => ({
  warnings: !delivery.off && delivery.silent ? [SILENT] : undefined,
  currentZoneSerial: file && String(file.serial),
  recordCount: plan?.recordCount ?? zone.status?.recordCount,
  validationPassed: !problem?.invalid,
  zoneConfigmap: configMap,
  checkpoint: file !== undefined,
});
