// Where the queries for a zone's names really go: other blocks, and the connector's plugin lines.
import type { DNSConnector } from '../api/connector.ts';
import type { Finding } from '../api/finding.ts';
import { bareDomain } from '../api/names.ts';
import type { Detours } from '../coredns/plugins/detours.ts';
import { isAtOrUnder, type Name } from '../dns/name.ts';
import type { Inventory } from '../store/inventory.ts';
import { shareServer, type IndexedZone } from '../store/zone-index.ts';
import type { Claim } from '../zone/claim.ts';
import { isAlias } from '../zone/conflicts.ts';
import type { ZoneContent } from '../zone/content.ts';
import type { Hiders } from '../zone/hiding.ts';
import { recursesFrom, recursionOf } from '../zone/recursion.ts';
import { skippedIn } from '../zone/settlement.ts';

export function hidersOf(state: IndexedZone, inventory: Inventory): Hiders {
  const { zone, settings, content } = state;
  const { config, detours } = inventory.servers.serverOf(zone.metadata.namespace, settings.connectorName);
  const takers = new Map<Name, string>();
  const overlays: ZoneContent[] = [];
  if (!content) return { takers, overlays, detours };
  for (const other of inventory.zoneData.index.under(content.domain)) {
    // A zone with a problem has no block, unless it has a last good version.
    const hasBlock = () => other.zone.status?.checkpoint === true || other.settings.verdict.problems.length === 0;
    const together =
      shareServer(state, other) && (other.settings.connectorName !== undefined || !settings.connectorName);
    if (!other.content || !together || !hasBlock()) continue;
    if (other.content.origin.overlay && !other.settings.forward) overlays.push(other.content);
    else
      takers.set(other.content.domain, `DNSZone "${other.zone.metadata.name}" is more specific. Put the record there`);
  }
  for (const domain of config.blockZones) {
    if (domain !== content.domain && isAtOrUnder(domain, content.domain))
      takers.set(
        domain,
        `the Corefile has its own block for ${bareDomain(domain)}. Remove that block, or choose another name`,
      );
  }
  return { takers, overlays, detours };
}

/** The zone of a connector that takes a name. `draft` stands in for its stored version. */
export function zoneFinder(
  { zoneData }: Inventory,
  namespace: string,
  connectorName: string | undefined,
  draft?: IndexedZone,
) {
  const ofConnector = ({ zone, settings }: IndexedZone) =>
    zone.metadata.namespace === namespace &&
    settings.connectorName === connectorName &&
    zone.metadata.name !== draft?.zone.metadata.name;
  return (name: Name): ZoneContent | undefined => {
    const stored = zoneData.index.enclosing(name).find(ofConnector)?.content;
    const own = draft?.content && isAtOrUnder(name, draft.content.domain) ? draft.content : undefined;
    return own && own.domain.length >= (stored?.domain.length ?? 0) ? own : stored;
  };
}

export const isServed = (claim: Claim, content: ZoneContent): boolean =>
  !skippedIn(content).has(claim) && content.waitsFor(claim).length === 0;

/** The aliases of a zone that must stay out of its file. Leaving one out may bring a wildcard into play. */
export function recursingClaims(
  state: IndexedZone,
  all: readonly Detours[],
  inventory: Inventory,
): Map<Claim, Finding[]> {
  const { zone, settings, content } = state;
  const found = new Map<Claim, Finding[]>();
  if (!content || !all.some(({ recurses }) => recurses)) return found;
  const zoneFor = zoneFinder(inventory, zone.metadata.namespace, settings.connectorName, state);
  const counts = (claim: Claim, home: ZoneContent) => !found.has(claim) && isServed(claim, home);
  for (let known = -1; found.size > known;) {
    known = found.size;
    const aliases = [...content.names.all()].filter((claim) => isAlias(claim.record.type) && counts(claim, content));
    const problems = aliases.map((claim) =>
      all.flatMap((detours) => recursionOf(claim, { detours, zoneFor, counts }) ?? []),
    );
    for (const [at, claim] of aliases.entries()) if (problems[at]?.length) found.set(claim, problems[at].slice(0, 1));
  }
  return found;
}

/** The `template` lines that loop with no record's help, given the connector's zones. */
export function recursingLines(
  connector: DNSConnector,
  inventory: Inventory,
  draft?: IndexedZone,
): Map<number, string> {
  const { detours } = inventory.servers.settings(connector);
  const zoneFor = zoneFinder(inventory, connector.metadata.namespace, connector.metadata.name, draft);
  const looping = detours?.fixedTargets.filter(({ target }) =>
    recursesFrom(target, { detours, zoneFor, counts: () => false }),
  );
  return new Map(
    looping?.map(({ line, target }) => [
      line,
      `this template also answers for its own target ${target}, so CoreDNS would recurse until it ran out of memory. Make its match leave that name out`,
    ]),
  );
}
