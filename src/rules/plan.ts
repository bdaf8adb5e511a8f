import type { Finding } from '../api/finding.ts';
import type { DNSZone } from '../api/zone.ts';
import type { ZoneBlock } from '../coredns/blocks.ts';
import { digest } from '../coredns/digest.ts';
import type { Inventory } from '../store/inventory.ts';
import { compileZone, type CompiledZone } from '../zone/compile.ts';
import { hidersOf, recursingClaims } from './routes.ts';
import { zoneProblems } from './zone.ts';

export type GoodPlan = CompiledZone & {
  ok: true;
  blocks: ZoneBlock[];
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

  const { ttlCaps } = inventory.servers.serverOf(namespace, settings.connectorName);
  const forwardZones = inventory.zoneData.index.forwardZonesOf(state).flatMap((forward) => forward.content ?? []);
  const { transferTo } = settings;
  const blocks = [{ domain: content.domain, ...(transferTo.length > 0 && { transferTo }) }];
  const hiders = hidersOf(state, inventory);
  const recursing = recursingClaims(state, hiders.detours, inventory);
  const routes = digest([[...hiders.takers.keys()], hiders.detours.map(({ lines }) => lines)]);
  return { ok: true, blocks, routes, ...compileZone(content, { forwardZones, ttlCaps, hiders, recursing }) };
}
