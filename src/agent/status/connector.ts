// What a connector's status says. Pure.
import type { State } from '../../api/conditions.ts';
import type { ConnectorStatus, DNSConnector, ReplicaStatus } from '../../api/connector.ts';
import { bareDomain, splitKey } from '../../api/names.ts';
import { hasVolume } from '../../coredns/pod-volume.ts';
import type { Target } from '../../coredns/target.ts';
import type { Parsed } from '../../dns/parsed.ts';
import { some } from '../../text/wording.ts';
import type { ConnectorView } from '../connector/reconcile.ts';
import type { FleetState } from '../proof/fleet.ts';
import type { Replica } from '../proof/replica.ts';

const SHOWN_REPLICAS = 20;
const SHOWN_ZONES = 5;
const GRAVITY = ['Error', 'UpdateError', 'Updating'];
const ACTIVE: State = { reason: 'Active', message: 'CoreDNS Ready' };

function replicaStatus(replica: Replica, target: Target): ReplicaStatus {
  const behind = replica.behind();
  let state: ReplicaStatus['state'] = replica.hasRevision && behind.length === 0 ? 'Current' : 'Stale';
  if (replica.contact === 'unreachable' || (state === 'Stale' && replica.blocked.size > 0)) state = 'Unreachable';
  if (!hasVolume(replica.pod, target)) state = 'NoVolume';
  const shown = behind
    .slice(0, SHOWN_ZONES)
    .map((domain) => ({ domain: bareDomain(domain), serialNumber: replica.serials.get(domain)?.toString() }));
  return {
    pod: replica.pod.metadata.name,
    state,
    revision: replica.revision,
    behind: shown.length > 0 ? shown : undefined,
  };
}

/** What the replicas alone say. `passing`: it normally ends within a second. */
function stateOfReplicas(replicas: readonly ReplicaStatus[], fleet: FleetState): State & { passing?: boolean } {
  const named = (wanted: (replica: ReplicaStatus) => boolean) => some(replicas.filter(wanted).map(({ pod }) => pod));
  if (replicas.length === 0) return { reason: 'Updating', message: 'No CoreDNS pod is ready.' };
  const unproven = named(({ state }) => state === 'Unreachable');
  if (unproven) {
    const advice = `Let the agent query them on port ${fleet.goal?.port ?? 53}: look for a NetworkPolicy, or an acl among the plugins.`;
    return {
      reason: 'Updating',
      message: `Changes are written, but cannot be proved on ${unproven}. ${advice}`,
      passing: true,
    };
  }
  const unloaded = named(({ revision }) => revision !== fleet.goal?.revision);
  if (unloaded) return { reason: 'Updating', message: `Waiting for ${unloaded} to load the Corefile.` };
  const stale = named(({ state }) => state !== 'Current');
  if (stale) return { reason: 'Updating', message: `Waiting for ${stale} to load the zone files.`, passing: true };
  const starting = some(fleet.starting.toSorted());
  return starting ? { reason: 'Updating', message: `Waiting for ${starting} to start.` } : ACTIVE;
}

function fieldsOf({ outcome, remembered }: ConnectorView, replicas: readonly ReplicaStatus[]): ConnectorStatus {
  const current = replicas.filter(({ state }) => state === 'Current');
  const zones = [...outcome.served].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    ...remembered,
    warnings: outcome.warnings?.length ? outcome.warnings : undefined,
    provisionedZones: zones.map(([key, { domain, serial }]) => ({
      name: splitKey(key)[1],
      domain: bareDomain(domain),
      serialNumber: String(serial),
    })),
    currentReplicas: current.length,
    readyReplicas: replicas.length,
    replicaSummary: `${current.length}/${replicas.length}`,
    replicas: [...replicas.filter(({ state }) => state !== 'Current'), ...current].slice(0, SHOWN_REPLICAS),
  };
}

/** Undefined while a replica has not been heard. That takes two seconds at most, and brings another pass. */
export function connectorReport(
  connector: DNSConnector,
  view: ConnectorView,
  target: Parsed<Target>,
): { state: State & { passing?: boolean }; fields: ConnectorStatus } | undefined {
  const { obstacle, conditions } = view.outcome;
  const { ready } = view.fleet;
  const gravest = obstacle ?? conditions.toSorted((a, b) => GRAVITY.indexOf(a.reason) - GRAVITY.indexOf(b.reason))[0];
  if (!gravest && ready.some(({ contact }) => contact === undefined)) return undefined;
  const replicas = target.ok
    ? ready.map((replica) => replicaStatus(replica, target.value)).sort((a, b) => (a.pod < b.pod ? -1 : 1))
    : [];
  const fields = fieldsOf(view, replicas);
  // Zones go on being served while the connector cannot work, and their list is how their files are found again.
  if (obstacle) fields.provisionedZones = connector.status?.provisionedZones;
  return { state: gravest ?? stateOfReplicas(replicas, view.fleet), fields };
}
