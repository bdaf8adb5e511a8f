// Records that are in the zone file, and that no query reaches.
import { takes } from '../coredns/overrides.ts';
import type { Detour, Detours } from '../coredns/plugins/detours.ts';
import type { Name } from '../dns/name.ts';
import { describe, type Claim } from './claim.ts';
import type { ZoneContent } from './content.ts';
import { ancestorsOf } from './name-tree.ts';

export interface Hiders {
  /** The domains under the zone's that another server block takes, each with the words for that block. */
  takers: ReadonlyMap<Name, string>;
  /** The overlays under it, which take only what they have records for. */
  overlays: readonly ZoneContent[];
  detours: readonly Detours[];
}

/** What the parent zone holds at a delegation. */
export const AT_CUT = ['NS', 'DS', 'RRSIG'];

export const isAddressClaim = ({ record }: Claim): boolean => record.type === 'A' || record.type === 'AAAA';

/** Why the claim is not answered, if so. `counts` says which other claims are served. */
export function hidingOf(
  claim: Claim,
  content: ZoneContent,
  { takers, overlays, detours }: Hiders,
  counts: (other: Claim) => boolean,
): string | undefined {
  const { name, type } = claim.record;
  const above = content.delegations.size + takers.size > 0 ? [name, ...ancestorsOf(name, content.domain)] : [];
  const cuts = above.flatMap((at) => [...content.delegations.get(at)].filter(counts));
  const isGlue = () =>
    [...content.delegations.keys()].some((cut) =>
      [...content.delegations.get(cut)].some((ns) => ns.record.target === name && counts(ns)),
    );
  if (cuts.length > 0 && isAddressClaim(claim) && isGlue()) return undefined;
  const hides = (at: Name) => at !== name || !AT_CUT.includes(type);
  const unanswered = (why: string) => `${name} will not be answered, because ${why}`;
  const cut = cuts.find(({ record }) => hides(record.name));
  if (cut) return unanswered(`${describe(cut, claim.namespace)} delegates ${cut.record.name} to another server`);
  const taker = above.flatMap((at) => (hides(at) ? (takers.get(at) ?? []) : []))[0];
  if (taker !== undefined) return unanswered(taker);
  const overlay = overlays.find(({ usage }) => takes(usage.overrides, name, type === 'CNAME' ? 'A' : type));
  if (overlay) return unanswered(`DNSZone "${overlay.zone.name}" overrides it. Remove one of the two records`);
  const taken = detours.map((lines) => takenBy(claim, lines)).find(Boolean);
  return (
    taken &&
    unanswered(
      `the DNSConnector's ${taken.plugin} line takes the query first. Narrow that line, or choose another name`,
    )
  );
}

// A regular expression costs too much to run on every record for every plan.
const routes = new WeakMap<Detours, WeakMap<Claim, Detour | false>>();

function takenBy(claim: Claim, detours: Detours): Detour | undefined {
  const known = routes.get(detours) ?? new WeakMap<Claim, Detour | false>();
  routes.set(detours, known);
  const { name, type } = claim.record;
  if (!known.has(claim)) known.set(claim, detours.route(name, type === 'CNAME' ? 'A' : type).taken ?? false);
  return known.get(claim) || undefined;
}

/** The only claims that can be hidden. */
export function* suspectsIn(content: ZoneContent, { takers, overlays, detours }: Hiders): Generator<Claim> {
  if (detours.length > 0) yield* content.names.all();
  else
    for (const name of new Set([
      ...takers.keys(),
      ...overlays.map(({ domain }) => domain),
      ...content.delegations.keys(),
    ]))
      yield* [...content.names.at(name), ...content.names.under(name)];
}
