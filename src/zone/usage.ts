import type { Finding } from '../api/finding.ts';
import { bytesOfName, overrideOf, partsOf, weightOfName, type Override } from '../coredns/overrides.ts';
import type { Name } from '../dns/name.ts';
import type { ResourceRecord } from '../dns/record.ts';
import { count } from '../text/wording.ts';
import { Rank, type Claim } from './claim.ts';
import { BYTES_PER_GRANTED_RECORD, MAX_OVERLAY_NAMES, MAX_ZONE_BYTES } from './limits.ts';

const shareOf = ({ grant, namespace }: Claim) => grant && `${grant.field} ${namespace}`;
export const total = <T>(items: readonly T[], size: (item: T) => number): number =>
  items.reduce((sum, item) => sum + size(item), 0);

/** Running totals of what claims take of a zone, and of each namespace's grants. */
export class Usage {
  records = 0;
  private readonly shares = new Map<string, number>();
  private sharesExceeded = 0;

  /** In an overlay: how many claims each override has, and what they all count for and take of the Corefile. */
  readonly overrides = new Map<Override, number>();
  overrideWeight = 0;
  overrideBytes = 0;

  constructor(
    public bytes: number,
    private readonly overlay: boolean,
  ) {}

  get exceeded(): boolean {
    return this.bytes > MAX_ZONE_BYTES || this.sharesExceeded > 0 || this.overrideWeight > MAX_OVERLAY_NAMES;
  }

  add(claim: Claim, sign: 1 | -1 = 1): void {
    this.bytes += sign * claim.bytes;
    this.records += sign;
    if (this.overlay && claim.rank !== Rank.generated) this.countOverride(claim.record, sign);
    const share = shareOf(claim);
    if (share === undefined || !claim.grant) return;
    const before = this.shares.get(share) ?? 0;
    const after = before + sign * this.weightOf(claim);
    this.sharesExceeded += Number(after > claim.grant.maxRecords) - Number(before > claim.grant.maxRecords);
    if (after === 0) this.shares.delete(share);
    else this.shares.set(share, after);
  }

  /** The limits that one object's claims would pass, in the place of some that are counted. What does not grow fits. */
  overflow(claims: readonly Claim[], former: readonly Claim[] = []): Finding[] {
    const growthOf = (size: (claim: Claim) => number) => total(claims, size) - total(former, size);
    const [first] = claims;
    if (!first) return [];
    const messages: string[] = [];
    const growth = growthOf(({ bytes }) => bytes);
    if (growth > 0 && this.bytes + growth > MAX_ZONE_BYTES)
      messages.push(
        `the zone file would pass its limit of ${count(MAX_ZONE_BYTES)} bytes. Move a subdomain to a DNSZone of its own`,
      );
    const names =
      total(this.newOverrides(claims, former), weightOfName) -
      total(this.newOverrides(former, claims, 1), weightOfName);
    if (names > 0 && this.overrideWeight + names > MAX_OVERLAY_NAMES)
      messages.push(
        `the overlay would pass its limit of ${count(MAX_OVERLAY_NAMES)} names. Move a subdomain to a DNSZone of its own`,
      );
    for (const [share, { grant, namespace }] of new Map(claims.map((claim) => [shareOf(claim), claim]))) {
      const added = growthOf((claim) => (shareOf(claim) === share ? this.weightOf(claim) : 0));
      if (grant && added > 0 && (this.shares.get(share ?? '') ?? 0) + added > grant.maxRecords)
        messages.push(
          `namespace "${namespace}" would pass its limit of ${count(grant.maxRecords)} records in this zone. Delete some, or ask the zone's owner to raise ${grant.field}.maxRecords`,
        );
    }
    return messages.map((message) => ({ field: first.fields.set, message }));
  }

  /** The names of the claims whose override has `holders` claims now, and is none of the others'. */
  newOverrides(claims: readonly Claim[], others: readonly Claim[], holders = 0): Name[] {
    const keysOf = (list: readonly Claim[]) =>
      new Set(this.overlay ? list.map(({ record }) => overrideOf(record.name, record.type)) : []);
    const kept = keysOf(others);
    return [...keysOf(claims)].flatMap((key) =>
      !kept.has(key) && (this.overrides.get(key) ?? 0) === holders ? partsOf(key)[0] : [],
    );
  }

  private countOverride({ name, type }: ResourceRecord, sign: 1 | -1): void {
    const key = overrideOf(name, type);
    const holders = (this.overrides.get(key) ?? 0) + sign;
    if (holders === 0) this.overrides.delete(key);
    else this.overrides.set(key, holders);
    if (holders !== Math.max(sign, 0)) return;
    this.overrideWeight += sign * weightOfName(name);
    this.overrideBytes += sign * bytesOfName(name);
  }

  private weightOf({ bytes, record }: Claim): number {
    return Math.max(Math.ceil(bytes / BYTES_PER_GRANTED_RECORD), this.overlay ? weightOfName(record.name) : 0);
  }
}
