// The PTR records that `reverseFrom` brings.
import { weightOfName } from '../coredns/overrides.ts';
import { ptrOwner, reverseName } from '../dns/address.ts';
import { isAtOrUnder, parentOf, type Name } from '../dns/name.ts';
import { byContent, Rank, type Claim } from './claim.ts';
import { Draft } from './conflicts.ts';
import type { ZoneContent } from './content.ts';
import { MAX_OVERLAY_NAMES, MAX_ZONE_BYTES } from './limits.ts';
import { neighboursOf, skippedIn } from './settlement.ts';

/** Of several names for an address the shortest wins, then the first in the alphabet. Age plays no part. */
const isBetter = (name: Name, than: Name) => name.length < than.length || (name.length === than.length && name < than);

// Every change of a forward zone would otherwise parse all its addresses again.
const reverseNames = new WeakMap<Claim, Name>();

function hostsByOwner(domain: Name, forwardZones: readonly ZoneContent[]): Map<Name, Name> {
  // RFC 2317: a label such as 0/25 or 0-127 stands for a part of its parent's range.
  const classless = /^[^.]*[/-]/.test(domain);
  const range = classless ? (parentOf(domain) ?? domain) : domain;
  const hosts = new Map<Name, Name>();
  for (const forward of forwardZones) {
    const skipped = skippedIn(forward);
    for (const claim of forward.names.all()) {
      const { name, type, data } = claim.record;
      if ((type !== 'A' && type !== 'AAAA') || name.startsWith('*.')) continue;
      const reverse = reverseNames.get(claim) ?? reverseName(data);
      reverseNames.set(claim, reverse);
      if (!isAtOrUnder(reverse, range) || skipped.has(claim) || forward.waitsFor(claim).length > 0) continue;
      const owner = classless ? ptrOwner(data, domain) : reverse;
      const best = owner === undefined ? undefined : hosts.get(owner);
      if (owner !== undefined && (best === undefined || isBetter(name, best))) hosts.set(owner, name);
    }
  }
  return hosts;
}

/** Pointers come last: each one that conflicts with nothing, for as long as there is room. */
export function pointersFor(content: ZoneContent, forwardZones: readonly ZoneContent[], usedBytes: number): Claim[] {
  const skipped = skippedIn(content);
  let bytes = usedBytes;
  let names = content.origin.overlay ? content.usage.overrideWeight : -Infinity;
  return [...hostsByOwner(content.domain, forwardZones)]
    .map(([name, host]) => content.ownClaim(Rank.pointer, { name, type: 'PTR', data: host, target: host }))
    .sort(byContent)
    .filter((claim) => {
      const rivals = neighboursOf(claim, content).filter((other) => !skipped.has(other));
      if (rivals.length > 0 && new Draft(content, rivals).conflicts(claim).length > 0) return false;
      return (
        (bytes += claim.bytes) <= MAX_ZONE_BYTES && (names += weightOfName(claim.record.name)) <= MAX_OVERLAY_NAMES
      );
    });
}
