// Which zones a connector serves, and why not the others. Pure.
import type { State } from '../../api/conditions.ts';
import type { CorefileState, DNSConnector } from '../../api/connector.ts';
import { keyOf, splitKey } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { domainClash, type Config } from '../../coredns/config.ts';
import type { Name } from '../../dns/name.ts';
import type { ZoneArtifact } from '../../zone/artifact.ts';
import type { Goal } from '../proof/replica.ts';

/** By the key of each zone. */
export type Artifacts = ReadonlyMap<string, ZoneArtifact>;

/** The zones with a good version that can stand in this Corefile. The older of two with one domain wins. */
export function chooseZones(
  zones: readonly DNSZone[],
  artifactFor: (zone: DNSZone) => ZoneArtifact | undefined,
  config: Config,
) {
  const chosen = new Map<string, ZoneArtifact>();
  const withheld = new Map<string, State>();
  const owners = new Map<Name, string>();
  for (const zone of zones) {
    const [key, artifact] = [keyOf(zone), artifactFor(zone)];
    if (!artifact) continue;
    const { domain } = artifact;
    const rival = owners.get(domain);
    const clash = rival ? `DNSZone ${splitKey(rival)[1]} already serves ${domain}` : domainClash(domain, config);
    if (clash) {
      withheld.set(key, { reason: 'UpdateError', message: clash });
    } else {
      chosen.set(key, artifact);
      owners.set(domain, key);
    }
  }
  return { chosen, withheld };
}

export const only = (artifacts: Artifacts, wanted: (artifact: ZoneArtifact) => boolean): Artifacts =>
  new Map([...artifacts].filter(([, artifact]) => wanted(artifact)));

/** The zones that have a block in the cluster now, and what every pod should therefore answer. */
export function goalOf(
  artifacts: Artifacts,
  blocks: { revision?: string; zones: { domain: Name }[] },
  config: Config,
  stored: CorefileState | undefined,
): { served: Artifacts; goal: Goal } {
  const domains = new Set(blocks.zones.map(({ domain }) => domain));
  const served = only(artifacts, ({ domain }) => domains.has(domain));
  const proofs = new Map([...served.values()].map(({ domain, proof }) => [domain, proof]));
  const established = new Set(stored?.live?.zones.map(({ domain }) => domain));
  const { port, metricsPort } = config;
  return { served, goal: { revision: blocks.revision, port, metricsPort, proofs, established } };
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
