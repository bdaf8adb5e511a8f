// Which server block takes a query.
import { bareDomain } from '../../api/names.ts';
import { proofName, takes } from '../../coredns/overrides.ts';
import { PROBE_DOMAIN } from '../../coredns/own-blocks.ts';
import { isAtOrUnder, ROOT, type Name } from '../../dns/name.ts';
import { ancestorsOf } from '../../zone/name-tree.ts';
import { subjectOf, type ServedDns, type ServedZone } from './served.ts';

export interface Taker {
  block: 'Zone' | 'Overlay' | 'Forward' | 'User' | 'Cluster' | 'Upstream' | 'Probe';
  domain: Name;
  zone?: ServedZone;
  /** The overlays that let the query pass on its way here. */
  passed: ServedZone[];
}

function ownBlock(zone: ServedZone, name: Name, type: string): Taker['block'] | undefined {
  const { overlay, forward, domain } = zone.block;
  // Of two blocks that take a DS query, CoreDNS asks the later.
  if (forward && type === 'DS') return 'Forward';
  if (overlay && (name === proofName(domain) || takes(zone.overrides, name, type))) return 'Overlay';
  if (forward) return 'Forward';
  return overlay ? undefined : 'Zone';
}

export function takerOf({ zones, config }: ServedDns, name: Name, type: string): Taker {
  const passed: ServedZone[] = [];
  const inCluster = config.clusterDomains.find((domain) => isAtOrUnder(name, domain));
  const above = [name, ...ancestorsOf(name)].filter((domain) => domain !== ROOT);
  // A DS record belongs to the parent zone, so CoreDNS gives that query to the least specific block.
  for (const domain of type === 'DS' ? above.reverse() : above) {
    const zone = zones.get(domain);
    const block = zone && ownBlock(zone, name, type);
    if (block) return { block, domain, zone, passed: block === 'Forward' && zone.block.overlay ? [zone] : passed };
    if (zone) passed.push(zone);
    if (domain === PROBE_DOMAIN) return { block: 'Probe', domain, passed };
    if (domain !== inCluster && config.blockZones.includes(domain)) return { block: 'User', domain, passed };
  }
  if (inCluster) return { block: 'Cluster', domain: inCluster, passed };
  const own = above.find((domain) => config.served.includes(domain));
  return { block: own ? 'User' : 'Upstream', domain: own ?? ROOT, passed };
}

export function describeTaker({ block, domain, zone, passed }: Taker, name: Name): string {
  const ours = `${zone ? subjectOf(zone.zone) : ''} (${bareDomain(domain)})`;
  const main = /\.(in-addr|ip6)\.arpa\.$/.test(name)
    ? "It usually answers for the cluster's own addresses, and asks upstream for the rest."
    : 'It usually asks the upstream servers.';
  const sentence = {
    Zone: `${ours} takes the query, and is authoritative.`,
    Overlay: `The overlay ${ours} takes the query.`,
    Forward: `${ours} forwards the query to ${zone?.block.forward?.to.join(', ') ?? ''}.`,
    User: `Your own Corefile configuration for ${bareDomain(domain)} takes the query.`,
    Cluster: `The name is in the cluster domain ${bareDomain(domain)}, which Kubernetes answers for.`,
    Upstream: `Your main Corefile block takes the query. ${main}`,
    Probe: 'The name is reserved for Zonewarden, which uses it to check on CoreDNS.',
  }[block];
  const overlays = passed.map((one) => `The overlay ${subjectOf(one.zone)} has no record for this name and type.`);
  return [...overlays, sentence].join(' ');
}
