// What CoreDNS answers to a query, step by step. Pure.
import { isAtOrUnder, ROOT, type Name } from '../../dns/name.ts';
import { among, cutAbove, lookUp, recordsAt, type Found } from './lookup.ts';
import { describeTaker, takerOf, type Taker } from './route.ts';
import {
  provenanceOf,
  subjectOf,
  type FileRecord,
  type Provenance,
  type ServedDns,
  type ServedZone,
} from './served.ts';

/** `Elsewhere`: something whose data we do not have gives the rest of the answer. */
export type QueryResult = 'Answered' | 'NoData' | 'NoName' | 'Delegated' | 'Failed' | 'Elsewhere';

export interface AnswerRecord extends FileRecord {
  from: Provenance[];
}

export interface Hop {
  name: Name;
  block: Taker['block'];
  zone?: string;
  wildcard?: Name;
  /** The connector's plugin line that rewrites or answers the query. */
  plugin?: Provenance & { line: string };
  why: string[];
}

export interface Prediction {
  result: QueryResult;
  answers: AnswerRecord[];
  /** One for the name, and one for each CNAME target. */
  steps: Hop[];
  /** The name at which the search ended, the zone that had the last word, and what it found. */
  end: { name: Name; zone?: ServedZone; found?: Found };
}

/** CoreDNS gives up on a chain after this many lookups. */
const MOST_LOOKUPS = 9;
const MOST_STEPS = 100;

class Query {
  readonly answers: AnswerRecord[] = [];
  readonly steps: Hop[] = [];
  end: Prediction['end'] = { name: ROOT };
  private lookups = 0;

  constructor(
    private readonly dns: ServedDns,
    private readonly type: string,
  ) {}

  /** From the top, as a pod's query arrives. */
  resolve(name: Name): QueryResult {
    const taker = takerOf(this.dns, name, this.type);
    const { block, zone } = taker;
    const step: Hop = { name, block, zone: zone && subjectOf(zone.zone), why: [describeTaker(taker, name)] };
    this.steps.push(step);
    this.end = { name };
    if (block === 'Probe') return 'NoName';
    if (!zone || block === 'Forward') return 'Elsewhere';
    if (++this.lookups > MOST_LOOKUPS) return this.fail(step, 'The chain of CNAME records is a loop, or too long.');

    const route = this.dns.detours?.route(name, this.type);
    if (route?.taken) {
      const { line, plugin } = route.taken;
      const object = `DNSConnector ${this.dns.namespace}/${this.dns.connectorName}`;
      const field = `spec.corednsZoneEnaledPlugins[${line}]`;
      step.plugin = { object, field, line: this.dns.detours?.lines[line] ?? '' };
      const does = route.answered ? "answers in the zone's place" : `changes the name to ${route.name}`;
      step.why.push(`The ${plugin} line in ${field} of ${object} ${does}`.replace(/\.?$/, '.'));
      if (route.answered) return 'Elsewhere';
    }
    const asked = route?.name ?? name;
    if (!isAtOrUnder(asked, zone.block.domain))
      return this.fail(step, 'That name is outside the zone, and a rewritten query stays in its block.');
    const known = this.answers.length;
    const result = this.read(zone, asked, lookUp(zone, asked, this.type), step);
    const retargeted = this.answers
      .slice(known)
      .some(({ type, data }) => type === 'CNAME' && route?.retarget.some((rule) => rule(data) !== undefined));
    if (!retargeted) return result;
    step.why.push("A rewrite line of the DNSConnector then changes the CNAME's target, so the answer will differ.");
    return 'Elsewhere';
  }

  private read(zone: ServedZone, name: Name, found: Found, step: Hop): QueryResult {
    this.end = { name, zone, found };
    if (found.is === 'noName') return 'NoName';
    if ('wildcard' in found && found.wildcard) {
      step.wildcard = found.wildcard;
      step.why.push(`The name has no records of its own, so the wildcard ${found.wildcard} stands in.`);
    }
    if (found.is === 'noData') return 'NoData';
    const { name: owner = name, data: target = ROOT, ttl = 0 } = found.records[0] ?? {};
    if (found.is === 'delegation') {
      step.why.push(`NS records delegate ${owner} to ${found.records.map(({ data }) => data).join(', ')}`);
      return 'Delegated';
    }
    for (const record of found.records) {
      const from = provenanceOf(record, zone, this.dns.inventory);
      this.answers.push({ ...record, name: found.is === 'dname' ? owner : name, from });
    }
    if (found.is === 'records') return 'Answered';
    if (found.is === 'alias') {
      step.why.push(`It is a CNAME for ${target}`);
      return this.follow(zone, target, step);
    }
    const data = name.slice(0, -owner.length) + (target === ROOT ? '' : target);
    this.answers.push({ name, ttl, type: 'CNAME', data, from: this.answers.at(-1)?.from ?? [] });
    step.why.push(`The DNAME at ${owner} makes it a CNAME for ${data}`);
    return this.type === 'CNAME' ? 'Answered' : this.follow(zone, data, step);
  }

  /** A target that has records in the same file is read there, whichever block would take a query for it. */
  private follow(zone: ServedZone, name: Name, { block, zone: subject }: Hop): QueryResult {
    const { domain } = zone.block;
    const step: Hop = { name, block, zone: subject, why: ['The target is read from the same zone.'] };
    const cut = isAtOrUnder(name, domain) ? cutAbove(zone, name, this.type, false) : undefined;
    const asksAgain = this.type === 'NS' || (this.type === 'SOA' && name === domain);
    if (!cut && (recordsAt(zone, name).length === 0 || asksAgain)) return this.resolve(name);
    if (this.steps.push(step) > MOST_STEPS) return this.fail(step, 'The chain of CNAME records is a loop.');
    return this.read(zone, name, cut ?? among(zone.names.at(name), this.type), step);
  }

  private fail(step: Hop, why: string): QueryResult {
    step.why.push(why);
    return 'Failed';
  }
}

export function predict(dns: ServedDns, name: Name, type: string): Prediction {
  const query = new Query(dns, type);
  const result = query.resolve(name);
  return { result, answers: query.answers, steps: query.steps, end: query.end };
}
