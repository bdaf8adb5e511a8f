// What is legal, and probably not what was meant.
import { isAtOrUnder, type Name } from '../dns/name.ts';
import { inOneSet } from '../dns/record.ts';
import { describe, type Claim } from '../zone/claim.ts';
import type { Findings } from '../api/finding.ts';
import { ancestorsOf } from '../zone/name-tree.ts';
import type { ZoneContent } from '../zone/content.ts';
import type { ZoneIndex, IndexedZone } from '../store/zone-index.ts';

export interface RecordContext {
  state: IndexedZone;
  content: ZoneContent;
  index: ZoneIndex;
  /** Whether another claim is served beside this one. */
  counts: (other: Claim) => boolean;
  /** Whether it can also be in one set with this one. */
  peers: (other: Claim) => boolean;
}

/** What the parent zone holds at a delegation. */
const AT_CUT = ['NS', 'DS', 'RRSIG'];

const isAddress = ({ record }: Claim) => record.type === 'A' || record.type === 'AAAA';
const isSpf = ({ record }: Claim) => record.type === 'TXT' && /^"v=spf1[ "]/i.test(record.data);

/** The claim that sends queries for this name elsewhere. */
function cutAbove(name: Name, types: string[], { content, counts }: RecordContext): Claim | undefined {
  const isCut = (claim: Claim) => {
    const { type, name: at } = claim.record;
    return types.includes(type) && at !== (type === 'NS' ? content.domain : name) && counts(claim);
  };
  return [name, ...ancestorsOf(name, content.domain)].flatMap((at) => content.names.at(at).find(isCut) ?? [])[0];
}

/** What answers for a name: its own records, or else a wildcard's (RFC 4592). */
function answersFor(name: Name, { content, counts }: RecordContext): Claim[] {
  if (content.names.has(name)) return content.names.at(name).filter(counts);
  const encloser = [...ancestorsOf(name, content.domain)].find((above) => content.names.has(above));
  return content.names.at(`*.${encloser ?? content.domain}`).filter(counts);
}

/** A wildcard also answers for its own target, unless that name or one between the two exists. */
function loopWarning({ record: { name, type, target } }: Claim, around: RecordContext): string | undefined {
  if (type !== 'CNAME' || !name.startsWith('*.') || target === undefined) return undefined;
  const { content, index, state } = around;
  const parent = name.slice(2);
  if (target === parent || !isAtOrUnder(target, parent) || index.moreSpecific(target, state)) return undefined;
  const between = [target, ...ancestorsOf(target, content.domain)].filter((at) => at.length > parent.length);
  if (between.some((at) => content.names.has(at))) return undefined;
  return `${target} has no records in this zone yet, so this wildcard answers for it, in a loop. Add a record for it`;
}

function undelegatedWarning({ record: { name, type } }: Claim, around: RecordContext): string | undefined {
  if (type !== 'DS' || cutAbove(name, ['NS'], around) || around.index.moreSpecific(name, around.state))
    return undefined;
  return `${name} is not delegated, so nobody asks for its DS record. Add its NS records`;
}

function targetWarning(claim: Claim, around: RecordContext): string | undefined {
  const { name, type, target } = claim.record;
  const { content, index, state } = around;
  if (target === undefined || type === 'DNAME' || !isAtOrUnder(target, content.domain)) return undefined;
  if (type === 'NS' && name !== content.domain && isAtOrUnder(target, name)) {
    if (content.names.at(target).some((other) => isAddress(other) && around.counts(other))) return undefined;
    return `nobody can reach ${target} without glue, because it is inside the delegation. Add an A or AAAA record for it`;
  }
  if (index.moreSpecific(target, state) ?? cutAbove(target, ['NS', 'DNAME'], around)) return undefined;
  const answers = answersFor(target, around);
  if (answers.length === 0) return `${target} has no records in this zone yet`;
  if (type !== 'MX' && type !== 'NS' && type !== 'SRV') return undefined;
  // RFC 2181 section 10.3 and RFC 2782.
  if (answers.some(({ record }) => record.type === 'CNAME'))
    return `${target} is a CNAME, which the target of an ${type} record must not be. Name the host that has the address`;
  return answers.some(isAddress) ? undefined : `${target} has no A or AAAA record yet`;
}

function hiddenWarning(claim: Claim, around: RecordContext): string | undefined {
  const { name, type } = claim.record;
  const ofParent = (cut: Name | undefined) => cut === name && AT_CUT.includes(type);
  const cut = cutAbove(name, ['NS'], around);
  const isGlue =
    cut && isAddress(claim) && around.content.names.at(cut.record.name).some(({ record }) => record.target === name);
  if (isGlue) return undefined;
  if (cut && !ofParent(cut.record.name))
    return `${name} will not be answered, because ${describe(cut, claim.namespace)} delegates ${cut.record.name} to another server`;
  const zone = around.index.moreSpecific(name, around.state);
  if (!zone || ofParent(zone.content?.domain)) return undefined;
  return `${name} will not be answered, because DNSZone "${zone.zone.metadata.name}" is more specific. Put the record there`;
}

function hidingWarning(claim: Claim, { content, counts }: RecordContext): string | undefined {
  const { name, type, target } = claim.record;
  if (type !== 'NS' || name === content.domain) return undefined;
  const atCut = content.names.at(name);
  const servers = [target, ...atCut.map(({ record }) => record.target)];
  const hidden = [...atCut.filter(({ record }) => !AT_CUT.includes(record.type)), ...content.names.under(name)].find(
    (other) => counts(other) && !(isAddress(other) && servers.includes(other.record.name)),
  );
  return hidden && `this delegation hides ${hidden.record.name} (${describe(hidden, claim.namespace)})`;
}

export function warnAboutRecord(claim: Claim, around: RecordContext, findings: Findings): void {
  const { content } = around;
  const { name, type, data } = claim.record;
  findings.warn(
    claim.fields.name,
    hiddenWarning(claim, around) ?? hidingWarning(claim, around) ?? undelegatedWarning(claim, around),
  );
  findings.warn(claim.fields.value, loopWarning(claim, around) ?? targetWarning(claim, around));

  const set = content.names.at(name).filter((other) => inOneSet(other.record, claim.record) && around.peers(other));
  const from = (other: Claim) => describe(other, claim.namespace);
  const twin = set.find(({ record }) => record.data === data);
  if (twin) findings.warn(claim.fields.value, `${from(twin)} has the same record. It is served once`);

  const spf = isSpf(claim) && set.find((other) => isSpf(other) && other.record.data !== data);
  // RFC 7208 section 4.5.
  if (spf)
    findings.warn(claim.fields.value, `${from(spf)} is an SPF record too, and mail servers reject two. Merge them`);

  // RFC 7505 section 3.
  const mx = type === 'MX' && set.find(({ record }) => !record.target !== !claim.record.target);
  if (mx)
    findings.warn(
      claim.fields.value,
      `${from(mx)} is an MX record too, and a null MX ("0 .") must be the only one. Delete one of them`,
    );

  const ttl = content.ttlOf(claim.record);
  const odd = set.find(({ record }) => content.ttlOf(record) !== ttl);
  if (!odd) return;
  // RFC 2181 section 5.2.
  const lowest = set.reduce((least, { record }) => Math.min(least, content.ttlOf(record)), ttl);
  findings.warn(
    claim.fields.ttl,
    `${ttl} differs from the ${content.ttlOf(odd.record)} of ${from(odd)}. All ${type} records of ${name} are served with ${lowest}`,
  );
}
