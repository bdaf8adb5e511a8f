import type { ResourceRecord } from '../dns/record.ts';
import type { FieldPaths } from '../sources/kind.ts';
import { some } from '../text/wording.ts';
import type { Grant } from './grants.ts';

/** In a conflict the lower rank wins, and within a rank the older object. */
export const Rank = { generated: 0, own: 1, guest: 2, ownSource: 3, guestSource: 4, retained: 5, pointer: 6 } as const;

export function rankOf(declared: boolean, grant: Grant | undefined): number {
  if (declared) return grant ? Rank.guest : Rank.own;
  return grant ? Rank.guestSource : Rank.ownSource;
}

/** A resource record that something wants in a zone. */
export interface Claim {
  /** `namespace/name` of a DNSRecord, `Kind/namespace/name` of a source, or the field of one of the zone's `records`. */
  key: string;
  namespace: string;
  created: string;
  rank: number;
  record: ResourceRecord;
  fields: FieldPaths;
  /** Its outcome if it is served with its own TTL. */
  served: { state: 'served'; line: string };
  /** What its line takes in the zone file, at most. */
  bytes: number;
  grant?: Grant;
  /** Keys of the DNSRecords that it takes over from. */
  replaces?: readonly string[];
}

/** An object that is not stored yet sorts after every timestamp. */
export const NOT_STORED = '~';

const compare = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

export const byPriority = (a: Claim, b: Claim): number =>
  a.rank - b.rank || compare(a.created, b.created) || compare(a.key, b.key) || byContent(a, b);

export const byContent = ({ record: a }: Claim, { record: b }: Claim): number =>
  compare(a.name, b.name) || compare(a.type, b.type) || compare(a.data, b.data);

export const isDerived = ({ rank }: Claim): boolean => rank > Rank.guest;

/** Whether it can conflict with the names under it. A delegation by the zone's own namespace only hides them. */
export const occludes = ({ record, rank }: Claim): boolean =>
  record.type === 'DNAME' || (record.type === 'NS' && (rank === Rank.guest || rank === Rank.guestSource));

export const nameOfKey = (key: string): string => key.slice(key.lastIndexOf('/') + 1);

export const isInline = (key: string): boolean => key.startsWith('spec.records[');

export function recordNames(keys: readonly string[]): string {
  const names = [...new Set(keys)].flatMap((key) => (isInline(key) ? [] : JSON.stringify(nameOfKey(key))));
  const inline = [...new Set(keys)].filter(isInline);
  return [
    ...(names.length > 0 ? [`DNSRecord${names.length > 1 ? 's' : ''} ${some(names)}`] : []),
    ...(inline.length > 0 ? [`the zone's ${some(inline)}`] : []),
  ].join(', and ');
}

/** Where a claim comes from, as much as a reader in that namespace may know. */
export function describe(claim: Claim, reader: string): string {
  if (claim.rank === Rank.generated) return claim.record.type === 'TXT' ? 'Zonewarden' : "the zone's primaryNS";
  if (claim.rank === Rank.retained) return 'a source that cannot be read';
  if (claim.namespace !== reader) return `namespace "${claim.namespace}"`;
  if (!isDerived(claim)) return recordNames([claim.key]);
  return `${claim.key.slice(0, claim.key.indexOf('/'))} ${JSON.stringify(nameOfKey(claim.key))}`;
}
