import type { Finding } from '../api/finding.ts';
import { count } from '../text/wording.ts';
import type { Claim } from './claim.ts';
import { BYTES_PER_GRANTED_RECORD, MAX_ZONE_BYTES } from './limits.ts';

const weightOf = ({ bytes }: Claim) => Math.ceil(bytes / BYTES_PER_GRANTED_RECORD);
const shareOf = ({ grant, namespace }: Claim) => grant && `${grant.field} ${namespace}`;
export const total = <T>(items: readonly T[], size: (item: T) => number): number =>
  items.reduce((sum, item) => sum + size(item), 0);

/** Running totals of what claims take of a zone, and of each namespace's grants. */
export class Usage {
  records = 0;
  private readonly shares = new Map<string, number>();
  private sharesExceeded = 0;

  constructor(public bytes: number) {}

  get exceeded(): boolean {
    return this.bytes > MAX_ZONE_BYTES || this.sharesExceeded > 0;
  }

  add(claim: Claim, sign: 1 | -1 = 1): void {
    this.bytes += sign * claim.bytes;
    this.records += sign;
    const share = shareOf(claim);
    if (share === undefined || !claim.grant) return;
    const before = this.shares.get(share) ?? 0;
    const after = before + sign * weightOf(claim);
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
    for (const [share, { grant, namespace }] of new Map(claims.map((claim) => [shareOf(claim), claim]))) {
      const added = growthOf((claim) => (shareOf(claim) === share ? weightOf(claim) : 0));
      if (grant && added > 0 && (this.shares.get(share ?? '') ?? 0) + added > grant.maxRecords)
        messages.push(
          `namespace "${namespace}" would pass its limit of ${count(grant.maxRecords)} records in this zone. Delete some, or ask the zone's owner to raise ${grant.field}.maxRecords`,
        );
    }
    return messages.map((message) => ({ field: first.fields.set, message }));
  }
}
