// Who is served: claims join a draft in order of priority, and one that conflicts or does not fit is skipped.
import type { Name } from '../dns/name.ts';
import { byPriority, occludes, isDerived, type Claim } from './claim.ts';
import { Draft, isAlias } from './conflicts.ts';
import type { Finding } from '../api/finding.ts';
import { MAX_ALIAS_CHAIN } from './limits.ts';
import { ancestorsOf } from './name-tree.ts';
import { Usage } from './usage.ts';
import type { ZoneContent } from './content.ts';

export type Skipped = ReadonlyMap<Claim, Finding[]>;

function settle(claims: Claim[], content: ZoneContent, usage?: Usage): Skipped {
  const skipped = new Map<Claim, Finding[]>();
  const draft = new Draft(content);
  const decided = new Set<Claim>();
  for (const claim of claims.sort(byPriority)) {
    if (decided.has(claim)) continue;
    // A record set is served whole or not at all.
    const declared = isDerived(claim) ? [] : content.claimsOf(claim.key);
    const set = declared.length > 1 ? declared : [claim];
    const problems = [...draft.conflicts(claim, set), ...(usage?.overflow(set) ?? [])];
    for (const member of set) {
      if (set.length > 1) decided.add(member);
      if (problems.length > 0) {
        skipped.set(member, problems);
      } else {
        draft.add(member);
        usage?.add(member);
      }
    }
  }
  return skipped;
}

function occludingNames(name: Name, content: ZoneContent): Name[] {
  if (content.occluders.size === 0) return [];
  return [...ancestorsOf(name, content.domain)].filter((above) => content.occluders.get(above).size > 0);
}

/** The claims that a rule between records can touch. Most are alone at their name. */
function contested(content: ZoneContent): Claim[] {
  const { names, busyNames, occluders } = content;
  const found = new Set<Claim>();
  for (const name of busyNames) {
    const claims = names.at(name);
    const { type, target = '' } = claims[0]?.record ?? {};
    const plainAlias = claims.length === 1 && type === 'CNAME' && !busyNames.has(target);
    if (!plainAlias) for (const claim of claims) found.add(claim);
  }
  for (const name of occluders.keys()) for (const claim of [...names.at(name), ...names.under(name)]) found.add(claim);
  return [...found];
}

const settled = new WeakMap<ZoneContent, { version: number; skipped: Skipped; declared?: Usage }>();

function settleZone(content: ZoneContent) {
  let known = settled.get(content);
  if (known?.version !== content.version) {
    const skipped = content.usage.exceeded
      ? settle([...content.names.all()], content, new Usage(content.emptyBytes, content.origin.overlay))
      : settle(contested(content), content);
    settled.set(content, (known = { version: content.version, skipped }));
  }
  return known;
}

/** The claims of the whole zone that are not served, and why. */
export const skippedIn = (content: ZoneContent): Skipped => settleZone(content).skipped;

/** What the served DNSRecords take. Derived records yield to them, so they do not count. */
export function declaredUsage(content: ZoneContent): Usage {
  const known = settleZone(content);
  if (!known.declared) {
    known.declared = new Usage(content.emptyBytes, content.origin.overlay);
    for (const claim of content.names.all())
      if (!isDerived(claim) && !known.skipped.has(claim)) known.declared.add(claim);
  }
  return known.declared;
}

/** The claims that can conflict with this one, and those that decide whether they are served. */
export function neighboursOf(start: Claim, content: ZoneContent): Claim[] {
  const hops = new Map<Name, number>();
  const reach = (name: Name, distance: number) => {
    if (!hops.has(name) && distance <= 2 * MAX_ALIAS_CHAIN) hops.set(name, distance);
  };
  const spread = (claim: Claim, distance: number) => {
    const { name, type, target } = claim.record;
    if (isAlias(type) && target !== undefined) reach(target, distance + 1);
    if (occludes(claim)) for (const below of content.names.under(name)) reach(below.record.name, distance);
  };
  reach(start.record.name, 0);
  spread(start, 0);
  const found: Claim[] = [];
  for (const [name, distance] of hops) {
    for (const above of occludingNames(name, content)) reach(above, distance);
    for (const claim of content.names.at(name)) {
      found.push(claim);
      spread(claim, distance);
    }
  }
  return found;
}

/** The served claims around one that wants to join. Only a zone past a limit needs more than its neighbours settled. */
export function servedAround(claim: Claim, content: ZoneContent): { served: Claim[]; skipped: Skipped } {
  const neighbours = neighboursOf(claim, content);
  const skipped = content.usage.exceeded ? skippedIn(content) : settle(neighbours, content);
  return { served: neighbours.filter((other) => !skipped.has(other)), skipped };
}
