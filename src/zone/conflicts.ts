// The rules between records. Admission and the plan both ask them of a Draft.
import type { Finding } from '../api/finding.ts';
import { REPLACES_ANNOTATION } from '../api/names.ts';
import { isAtOrUnder, type Name } from '../dns/name.ts';
import type { ResourceRecord } from '../dns/record.ts';
import type { FieldPaths } from '../sources/kind.ts';
import { count, some } from '../text/wording.ts';
import { describe, isDerived, isInline, nameOfKey, occludes, Rank, type Claim } from './claim.ts';
import type { ZoneContent } from './content.ts';
import { Groups } from './groups.ts';
import { MAX_ALIAS_CHAIN, MAX_RRSET_BYTES } from './limits.ts';
import { ancestorsOf, NameTree } from './name-tree.ts';
import { total } from './usage.ts';

export const isAlias = (type: string): boolean => type === 'CNAME' || type === 'DNAME';

/** What a record adds to an answer: a compressed name, the fixed fields and the data. */
const wireBytes = ({ size, data }: ResourceRecord) => 12 + (size ?? data.length);

const setKey = ({ name, type }: ResourceRecord) => `${name} ${type}`;
const onName = (message: string): Finding => ({ field: 'name', message });
const onValue = (message: string): Finding => ({ field: 'value', message });

/** Claims that can all be served together. */
export class Draft {
  private readonly names: NameTree<Claim>;
  private readonly sets = new Groups<Claim>();
  private readonly setBytes = new Map<string, number>();

  constructor(
    private readonly content: ZoneContent,
    claims: Iterable<Claim> = [],
  ) {
    this.names = new NameTree(content.domain);
    for (const claim of claims) this.add(claim);
  }

  add(claim: Claim): void {
    const key = setKey(claim.record);
    this.names.add(claim.record.name, claim);
    this.sets.add(key, claim);
    this.setBytes.set(key, (this.setBytes.get(key) ?? 0) + wireBytes(claim.record));
  }

  /** Why the claim cannot join, together with the rest of its set. */
  conflicts(claim: Claim, set: readonly Claim[] = [claim]): Finding[] {
    const foreign = this.ownership(claim);
    const atName =
      foreign ?? this.declared(claim) ?? this.exclusive(claim) ?? this.occluded(claim) ?? this.occluding(claim);
    const found = foreign ? [foreign] : [atName, this.loop(claim), this.oversize(claim, set)];
    return found.flatMap((one) => (one ? { ...one, field: claim.fields[one.field as keyof FieldPaths] } : []));
  }

  private set(name: Name, type: string): Claim[] {
    return [...this.sets.get(`${name} ${type}`)];
  }

  /** A record and the one that it replaces are never served together, so they cannot conflict. */
  private rivals(claim: Claim, others: Iterable<Claim>): Claim[] {
    const awaits = (a: Claim, b: Claim) => a.replaces?.includes(b.key) && this.content.waitsFor(a).includes(b.key);
    return [...others].filter((other) => !awaits(claim, other) && !awaits(other, claim));
  }

  private ownership({ record: { name }, namespace }: Claim): Finding | undefined {
    const [owner] = this.names.at(name);
    if (!owner || owner.namespace === namespace) return undefined;
    return onName(`${name} belongs to namespace "${owner.namespace}". Choose another name`);
  }

  private declared(claim: Claim): Finding | undefined {
    if (!isDerived(claim)) return undefined;
    const { name, type } = claim.record;
    const types = ['A', 'AAAA', 'CNAME'].includes(type) ? ['A', 'AAAA', 'CNAME'] : [type];
    const winner = this.names.at(name).find((other) => !isDerived(other) && types.includes(other.record.type));
    return winner && onName(`${name} is set by ${describe(winner, claim.namespace)}, which comes first`);
  }

  /** RFC 1034 section 3.6.2, RFC 4035 section 2.5 and RFC 6672 section 2.4. */
  private exclusive(claim: Claim): Finding | undefined {
    const { name, type, data } = claim.record;
    if (type === 'RRSIG') return undefined;
    const differs = ({ record }: Claim) => record.type !== 'RRSIG' && (record.type !== type || record.data !== data);
    const withCname = this.rivals(
      claim,
      (type === 'CNAME' ? this.names.at(name) : this.set(name, 'CNAME')).filter(differs),
    );
    if (withCname.length > 0) return this.clash(claim, withCname, 'A CNAME must be the only record at its name');
    if (type === 'DNAME') {
      const second = this.rivals(claim, this.set(name, 'DNAME').filter(differs));
      if (second.length > 0) return this.clash(claim, second, 'A name can have only one DNAME');
    }
    if (name === this.content.domain || (type !== 'DNAME' && type !== 'NS')) return undefined;
    const delegated = this.rivals(claim, this.set(name, type === 'NS' ? 'DNAME' : 'NS'));
    return delegated.length > 0 ? this.clash(claim, delegated, 'A delegation cannot have a DNAME') : undefined;
  }

  private occluded(claim: Claim): Finding | undefined {
    if (this.content.occluders.size === 0) return undefined;
    const { name } = claim.record;
    for (const above of ancestorsOf(name, this.content.domain)) {
      const occluders = [...this.set(above, 'DNAME'), ...this.set(above, 'NS')];
      const [occluder] = this.rivals(claim, occluders).filter((other) => hides(other, claim));
      if (occluder)
        return this.withFix(
          `${name} is under the ${occluder.record.type} record at ${above} (${describe(occluder, claim.namespace)}), where it would never be answered`,
          claim,
          [occluder],
        );
    }
    return undefined;
  }

  private occluding(claim: Claim): Finding | undefined {
    if (!occludes(claim)) return undefined;
    const { name, type } = claim.record;
    const hidden = this.rivals(claim, this.names.under(name)).filter((other) => hides(claim, other));
    if (hidden.length === 0) return undefined;
    return this.withFix(
      `this ${type} record would hide the names under ${name} (${this.list(claim, hidden)})`,
      claim,
      hidden,
    );
  }

  private loop(claim: Claim): Finding | undefined {
    const { name, type, target } = claim.record;
    if (!isAlias(type) || target === undefined) return undefined;
    let steps = 0;
    // A record and its replacement are never on one path.
    const returns = (at: Name, path: Claim[]): boolean =>
      (type === 'CNAME' ? at === name : isAtOrUnder(at, name)) ||
      (++steps <= MAX_ALIAS_CHAIN &&
        this.set(at, type).some(
          (next) =>
            next.record.target !== undefined &&
            !path.includes(next) &&
            this.rivals(next, path).length === path.length &&
            returns(next.record.target, [...path, next]),
        ));
    if (!returns(target, [claim])) return undefined;
    return onValue(`${target} leads back to ${name} in a loop of ${type} records. Point one of them elsewhere`);
  }

  private oversize({ record }: Claim, set: readonly Claim[]): Finding | undefined {
    if ((this.setBytes.get(setKey(record)) ?? 0) + total(set, (one) => wireBytes(one.record)) <= MAX_RRSET_BYTES)
      return undefined;
    return onValue(
      `the ${record.type} records of ${record.name} would pass ${count(MAX_RRSET_BYTES)} bytes, the limit for one DNS answer. Spread them over several names`,
    );
  }

  private list(claim: Claim, rivals: Claim[]): string {
    return some([...new Set(rivals.map((rival) => describe(rival, claim.namespace)))].sort());
  }

  private clash(claim: Claim, rivals: Claim[], rule: string): Finding {
    const types = [...new Set(rivals.map(({ record }) => record.type))].sort().join(', ');
    return this.withFix(
      `${claim.record.name} already has ${types} data (${this.list(claim, rivals)}). ${rule}`,
      claim,
      rivals,
    );
  }

  private withFix(reason: string, claim: Claim, rivals: Claim[]): Finding {
    const replaceable = ({ rank, namespace, key }: Claim) =>
      rank !== Rank.generated && namespace === claim.namespace && !isInline(key);
    if (isDerived(claim) || isInline(claim.key) || !rivals.every(replaceable) || rivals.length > 20)
      return onName(`${reason}. Choose another name`);
    const names = [...new Set([...this.content.waitsFor(claim), ...rivals.map(({ key }) => key)])]
      .map(nameOfKey)
      .sort();
    const fix = `Delete the other first, or add the annotation ${REPLACES_ANNOTATION}: "${names.join(',')}" to take over once it is gone`;
    return { ...onName(`${reason}. ${fix}`), reason };
  }
}

/** RFC 6672 section 2.4 allows no data under a DNAME. Under a delegation, only its own namespace may have glue. */
export const hides = (occluder: Claim, below: Claim): boolean =>
  occludes(occluder) && (occluder.record.type === 'DNAME' || occluder.namespace !== below.namespace);
