// From the claims on a zone to its file, and to what became of each.
import { listFindings, type Finding } from '../api/finding.ts';
import { MAX_ZONE_BYTES } from '../coredns/slots.ts';
import type { Name } from '../dns/name.ts';
import { inOneSet, recordLine } from '../dns/record.ts';
import { renderZone } from '../dns/zone-file.ts';
import type { SourceObject } from '../sources/registry.ts';
import { isDerived, isInline, Rank, recordNames, type Claim } from './claim.ts';
import { MOST_PROBLEMS, type ZoneContent } from './content.ts';
import { hidingOf, suspectsIn, type Hiders } from './hiding.ts';
import { extraLines } from './overlay.ts';
import { pointersFor } from './pointers.ts';
import { skippedIn, type Skipped } from './settlement.ts';
import { total } from './usage.ts';

export type Outcome =
  | { state: 'served'; line: string }
  /** It is in the zone file, but something takes its queries. */
  | { state: 'hidden'; line: string; message: string }
  | { state: 'waiting'; line?: string; message: string }
  | { state: 'skipped'; message: string; problems: readonly Finding[] };

export interface SkippedHost {
  object: SourceObject;
  field: string;
  message: string;
}

export interface CompiledZone {
  domain: Name;
  recordCount: number;
  /** By the key of each DNSRecord or entry of `records`. The lines of a set are joined by line ends. */
  outcomes: ReadonlyMap<string, Outcome>;
  /** Its record lines, and the claim behind each. */
  lines: readonly string[];
  authors: readonly Claim[];
  /** Of the zone's own `records`, one cause for each that is skipped or hidden. */
  skippedEntries: Finding[];
  /** `leaving`: lines that an overlay has lost, and that a view may still send queries to. */
  render: (serial: number, leaving?: readonly string[]) => string;
  skippedHosts: SkippedHost[];
}

export const waitingMessage = (keys: readonly string[]): string =>
  `waits for the deletion of ${recordNames(keys)}, which it replaces`;

const linesWith = (before: Outcome | undefined, line: string): string =>
  before && 'line' in before && before.line ? `${before.line}\n${line}` : line;

const skippedFor = (problems: readonly Finding[]): Outcome => ({
  state: 'skipped',
  message: listFindings(problems),
  problems,
});

/** The claims to serve, in the order of the zone file. The DNSRecords among the others get their outcome. */
function servedClaims(content: ZoneContent, skipped: Skipped, maxTtl: number, outcomes: Map<string, Outcome>): Claim[] {
  for (const [key, { problems, deleted }] of content.records) {
    if (deleted) outcomes.set(key, { state: 'waiting', message: 'The record is being deleted' });
    else if (problems.length > 0) outcomes.set(key, skippedFor(problems));
  }
  for (const [claim, problems] of skipped) if (!isDerived(claim)) outcomes.set(claim.key, skippedFor(problems));
  return content.sorted.read().filter((claim) => {
    if (skipped.has(claim)) return false;
    const awaited = claim.replaces && content.waitsFor(claim);
    if (!awaited?.length) return true;
    const line = linesWith(
      outcomes.get(claim.key),
      recordLine(claim.record, Math.min(content.ttlOf(claim.record), maxTtl)),
    );
    outcomes.set(claim.key, { state: 'waiting', line, message: `The record ${waitingMessage(awaited)}` });
    return false;
  });
}

/** Each distinct record once, with the lowest TTL of its set. */
function writeLines(claims: Claim[], content: ZoneContent, maxTtl: number, outcomes: Map<string, Outcome>) {
  const head: string[] = [];
  const body: string[] = [];
  const authors: Claim[] = [];
  const inSet = (a: Claim, b: Claim | undefined) => b !== undefined && inOneSet(a.record, b.record);
  let ttl = 0;
  claims.forEach((claim, at) => {
    const previous = claims[at - 1];
    const continues = inSet(claim, previous);
    if (!continues) {
      ttl = maxTtl;
      for (let next = at, member = claims[at]; member && inSet(claim, member); member = claims[++next])
        ttl = Math.min(ttl, content.ttlOf(member.record));
    }
    const served: Claim['served'] =
      ttl === content.ttlOf(claim.record) ? claim.served : { state: 'served', line: recordLine(claim.record, ttl) };
    if (claim.rank === Rank.own || claim.rank === Rank.guest) {
      const before = outcomes.get(claim.key);
      outcomes.set(claim.key, before ? { state: 'served', line: linesWith(before, served.line) } : served);
    }
    if (continues && previous?.record.data === claim.record.data) return;
    if (claim.rank !== Rank.generated) {
      body.push(served.line);
      authors.push(claim);
    } else if (claim.record.type === 'NS') head.unshift(served.line);
    else head.push(served.line);
  });
  return { head, body, authors };
}

function hiddenClaims(content: ZoneContent, skipped: Skipped, hiders: Hiders): Skipped {
  const counts = (claim: Claim) => !skipped.has(claim) && content.waitsFor(claim).length === 0;
  const hidden = new Map<Claim, Finding[]>();
  for (const claim of suspectsIn(content, hiders)) {
    const message = counts(claim) ? hidingOf(claim, content, hiders, counts) : undefined;
    if (message !== undefined) hidden.set(claim, [{ field: claim.fields.name, message }]);
  }
  return hidden;
}

function skippedEntries(content: ZoneContent, skipped: Skipped): Finding[] {
  return [...(content.inline.entries > 0 ? content.records : [])].flatMap(([key, { claims, problems }]) =>
    isInline(key) ? (problems[0] ?? claims.flatMap((claim) => skipped.get(claim) ?? [])[0] ?? []) : [],
  );
}

function skippedHosts(content: ZoneContent, skipped: Skipped): SkippedHost[] {
  const zone = `DNSZone "${content.zone.namespace}/${content.zone.name}"`;
  return [...content.derived]
    .filter(([, { claims, problems }]) => problems.length > 0 || claims.some((claim) => skipped.has(claim)))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, { source: object, claims, problems }]) => {
      const all = [...problems, ...claims.flatMap((claim) => skipped.get(claim) ?? [])];
      return [...new Map(all.map(({ message, field }) => [message, field]))]
        .slice(0, MOST_PROBLEMS)
        .flatMap(([reason, field]) =>
          object ? { object, field, message: reason.startsWith(zone) ? reason : `${zone}: ${reason}` } : [],
        );
    });
}

export interface CompileInputs {
  /** The zones whose addresses get a PTR record here. */
  forwardZones: readonly ZoneContent[];
  ttlCaps?: { success: number; denial: number };
  hiders: Hiders;
  /** Claims that this CoreDNS cannot serve, or would loop on. */
  barred: Skipped;
}

/** A bad or losing record is skipped, and the rest is served. */
export function compileZone(
  content: ZoneContent,
  { forwardZones, ttlCaps, hiders, barred }: CompileInputs,
): CompiledZone {
  const { success = Infinity, denial = Infinity } = ttlCaps ?? {};
  const outcomes = new Map<string, Outcome>();
  const skipped = barred.size > 0 ? new Map([...skippedIn(content), ...barred]) : skippedIn(content);
  let claims = servedClaims(content, skipped, success, outcomes);
  if (forwardZones.length > 0) {
    const used = content.emptyBytes + total(claims, ({ bytes }) => bytes);
    claims = claims.concat(pointersFor(content, forwardZones, used));
  }
  const { head, body, authors } = writeLines(claims, content, success, outcomes);
  const hidden = hiddenClaims(content, skipped, hiders);
  for (const [{ key }, problems] of hidden) {
    const outcome = outcomes.get(key);
    if (outcome?.state === 'served')
      outcomes.set(key, { ...outcome, state: 'hidden', message: listFindings(problems) });
  }
  const unanswered = hidden.size > 0 ? new Map([...skipped, ...hidden]) : skipped;
  const { soa } = content.origin;
  const capped = { ...soa, ttl: Math.min(soa.ttl, denial), minimum: Math.min(soa.minimum, denial) };
  const room = () => MAX_ZONE_BYTES - content.emptyBytes - total([...head, ...body], ({ length }) => length + 1);
  const extras = (leaving: readonly string[]) =>
    content.origin.overlay ? extraLines(content.domain, body, leaving, room()) : [];
  return {
    domain: content.domain,
    recordCount: body.length,
    outcomes,
    lines: body,
    authors,
    skippedEntries: skippedEntries(content, unanswered),
    render: (serial, leaving = []) => renderZone(capped, head.concat(extras(leaving), body), serial),
    skippedHosts: skippedHosts(content, unanswered),
  };
}
