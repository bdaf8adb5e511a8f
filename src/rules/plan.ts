import type { Finding } from '../api/finding.ts';
import type { DNSZone } from '../api/zone.ts';
import { digest } from '../coredns/digest.ts';
import type { ZoneBlock } from '../coredns/zone-blocks.ts';
import type { Inventory } from '../store/inventory.ts';
import { Rank } from '../zone/claim.ts';
import { compileZone, type CompiledZone } from '../zone/compile.ts';
import type { ZoneContent } from '../zone/content.ts';
import type { Skipped } from '../zone/settlement.ts';
import { hidersOf, recursingClaims } from './routes.ts';
import { zoneProblems } from './zone.ts';

export type GoodPlan = CompiledZone & {
  ok: true;
  blocks: ZoneBlock[];
  overlay: boolean;
  /** Changes with whatever in the Corefile decides which queries reach the zone. */ routes: string;
};
export type ZonePlan = GoodPlan | { ok: false; problems: Finding[] };

/** What to serve for the stored version of a zone, or why it cannot be served. */
export function planZone(zone: DNSZone, inventory: Inventory): ZonePlan {
  const { namespace, deletionTimestamp } = zone.metadata;
  if (deletionTimestamp)
    return { ok: false, problems: [{ field: 'metadata.deletionTimestamp', message: 'the zone is being deleted' }] };
  const state = inventory.zoneData.stateFor(zone);
  const { content, settings } = state;
  const problems = zoneProblems(state, inventory);
  if (!content || problems.length > 0) return { ok: false, problems };

  const { ttlCaps, lacksViews } = inventory.servers.serverOf(namespace, settings.connectorName);
  const { overlay } = content.origin;
  const hiders = hidersOf(state, inventory);
  // A zone that forwards is still a stub domain there.
  const unservable = overlay ? lacksViews : undefined;
  const forwardZones = unservable
    ? []
    : inventory.zoneData.index.forwardZonesOf(state).flatMap((one) => one.content ?? []);
  const barred = unservable ? barAll(content, unservable) : recursingClaims(state, hiders.detours, inventory);
  const compiled = compileZone(content, { forwardZones, ttlCaps, hiders, barred });

  const { transferTo, forward } = settings;
  const block = {
    domain: content.domain,
    ...(transferTo.length > 0 && { transferTo }),
    ...(overlay && (!forward || compiled.recordCount > 0) && { overlay }),
    ...(forward && { forward }),
  };
  const routes = digest([[...hiders.takers.keys()], hiders.detours.map(({ lines }) => lines), overlay, forward]);
  return { ok: true, blocks: [block], overlay, routes, ...compiled };
}

const barAll = (content: ZoneContent, message: string): Skipped =>
  new Map(
    [...content.names.all()]
      .filter(({ rank }) => rank !== Rank.generated)
      .map((claim) => [claim, [{ field: claim.fields.set, message }]]),
  );
