// Which zones a connector serves, and why not the others. Pure.
import type { State } from '../../api/conditions.ts';
import type { CorefileState, DNSConnector } from '../../api/connector.ts';
import { keyOf, splitKey } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { domainClash, type Config } from '../../coredns/config.ts';
import { bytesOfName, partsOf } from '../../coredns/overrides.ts';
import { zoneFileName } from '../../coredns/slots.ts';
import { oldestVersion, viewsProblem } from '../../coredns/version.ts';
import type { Name } from '../../dns/name.ts';
import { NO_ROOM_FOR_NAMES } from '../../rules/capacity.ts';
import type { ZoneArtifact } from '../../zone/artifact.ts';
import { MAX_OVERRIDE_BYTES } from '../../zone/limits.ts';
import { loopsBack, ownServers } from '../../zone/other-servers.ts';
import { total } from '../../zone/usage.ts';
import type { Goal } from '../proof/replica.ts';
import type { Facts } from './facts.ts';

/** By the key of each zone. */
export type Artifacts = ReadonlyMap<string, ZoneArtifact>;

/** What only the pods tell: they may be older than their template, and have addresses of their own. */
function unfit(
  { blocks = [], overrides }: ZoneArtifact,
  { config, target, pods }: Pick<Facts, 'config' | 'target' | 'pods'>,
): string | undefined {
  if (!overrides) return undefined;
  const addresses = pods.flatMap(({ status }) => status?.podIP ?? []);
  const own = blocks.flatMap(({ forward }) =>
    forward ? ownServers(forward, config.port, (host) => addresses.includes(host)) : [],
  );
  const needsViews = blocks.length === 0 ? overrides.size > 0 : blocks.some(({ overlay }) => overlay);
  return loopsBack(own) ?? (needsViews ? viewsProblem(oldestVersion(target, pods)) : undefined);
}

/** The zones with a good version that can stand in this Corefile. The older of two with one domain wins. */
export function chooseZones(
  zones: readonly DNSZone[],
  artifactFor: (zone: DNSZone) => ZoneArtifact | undefined,
  facts: Pick<Facts, 'config' | 'target' | 'pods'>,
) {
  const { config } = facts;
  let room = MAX_OVERRIDE_BYTES;
  const chosen = new Map<string, ZoneArtifact>();
  const withheld = new Map<string, State>();
  const owners = new Map<Name, string>();
  for (const zone of zones) {
    const [key, artifact] = [keyOf(zone), artifactFor(zone)];
    if (!artifact) continue;
    const { domain } = artifact;
    const rival = owners.get(domain);
    const names = total([...(artifact.overrides ?? [])], ([key, { until }]) =>
      until === Infinity ? bytesOfName(partsOf(key)[0]) : 0,
    );
    const clash = rival
      ? `DNSZone ${splitKey(rival)[1]} already serves ${domain}`
      : (domainClash(domain, config) ?? unfit(artifact, facts) ?? (names > room ? NO_ROOM_FOR_NAMES : undefined));
    if (clash) {
      withheld.set(key, { reason: 'UpdateError', message: clash });
    } else {
      chosen.set(key, artifact);
      owners.set(domain, key);
      room -= names;
    }
  }
  return { chosen, withheld };
}

export const only = (artifacts: Artifacts, wanted: (artifact: ZoneArtifact) => boolean): Artifacts =>
  new Map([...artifacts].filter(([, artifact]) => wanted(artifact)));

/** The zones that have a block in the cluster now, and what every pod should therefore answer. */
export function goalOf(
  artifacts: Artifacts,
  blocks: { revision?: string; zones: readonly { domain: Name; file?: string }[] },
  config: Config,
  stored: CorefileState | undefined,
): { served: Artifacts; goal: Goal } {
  const domainsOf = (zones: readonly { domain: Name }[] = []) => new Set(zones.map(({ domain }) => domain));
  const [reading, forwarded] = [
    domainsOf(blocks.zones.filter(({ file }) => file)),
    domainsOf(blocks.zones.filter(({ file }) => !file)),
  ];
  const served = only(artifacts, ({ domain }) => reading.has(domain) || forwarded.has(domain));
  // A forwarded question would come back with another server's serial.
  const proofs = new Map(
    [...served.values()].flatMap(({ domain, proof }) =>
      proof && reading.has(domain) && !(proof.name === domain && forwarded.has(domain))
        ? [[domain, proof] as const]
        : [],
    ),
  );
  const established = domainsOf(
    stored?.live?.zones.filter(({ domain, forward }) => !forward || proofs.get(domain)?.name !== domain),
  );
  const { port, metricsPort, mainLines } = config;
  const guarded =
    Boolean(mainLines?.acl?.length) || (stored?.live?.plugins.some((line) => /^\s*acl\b/.test(line)) ?? false);
  return { served, goal: { revision: blocks.revision, port, metricsPort, proofs, established, forwarded, guarded } };
}

/** The blocks that last loaded, as if they had been read from the Corefile. */
export function liveBlocks({ live }: CorefileState = {}): Parameters<typeof goalOf>[1] {
  const zones = live?.zones.flatMap(({ domain, overlay, forward }) => [
    ...(overlay || !forward ? [{ domain, file: zoneFileName(domain) }] : []),
    ...(forward ? [{ domain }] : []),
  ]);
  return { revision: live?.revision, zones: zones ?? [] };
}

export function explainUnserved(
  withheld: Map<string, State>,
  keys: Iterable<string>,
  served: Artifacts,
  { metadata }: DNSConnector,
  why?: State,
) {
  const reason = why?.reason === 'Updating' ? 'Pending' : 'UpdateError';
  const message = `DNSConnector ${metadata.name} does not serve it yet. Its status says why.`;
  for (const key of why ? keys : []) if (!served.has(key) && !withheld.has(key)) withheld.set(key, { reason, message });
}
