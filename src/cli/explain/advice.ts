// For a name that does not resolve: the cause, the next step, and what was probably meant.
import { distance } from 'fastest-levenshtein';
import { bareDomain } from '../../api/names.ts';
import { isAtOrUnder, labelsOf, relativeTo, type Name } from '../../dns/name.ts';
import { ancestorsOf } from '../../zone/name-tree.ts';
import type { Prediction } from './predict.ts';
import { subjectOf, type ServedDns, type ServedZone } from './served.ts';
import { zoneFault, zonesAround, type UnservedRecord } from './unserved.ts';

export interface Advice {
  cause: string;
  next: string;
}

const MOST_MISSES = 3;
const MOST_EDITS = 2;

/** Served names that are a slip away, or that start with what was asked for. */
export function nearMisses(name: Name, { zones }: ServedDns): Name[] {
  const home = [...ancestorsOf(name)].find((domain) => zones.has(domain));
  const firstLabel = `${labelsOf(name)[0] ?? ''}.`;
  // Two edits turn any short label into any other.
  const allowed = home && relativeTo(name, home).length <= 4 ? 1 : MOST_EDITS;
  const scoreOf = (other: Name) => {
    if (Math.abs(other.length - name.length) <= MOST_EDITS) {
      const edits = distance(name, other);
      const isSwap = edits === 2 && Array.from(name).sort().join() === Array.from(other).sort().join();
      if (edits <= allowed || isSwap) return edits;
    }
    const isPart = other.startsWith(name) || name.startsWith(other);
    return isPart || (home && other.startsWith(firstLabel)) ? MOST_EDITS + 1 : undefined;
  };
  const names = new Set([...zones.values()].flatMap(({ records }) => records.map((record) => record.name)));
  return [...names]
    .flatMap((other) => {
      const score = other === name || other.startsWith('*.') ? undefined : scoreOf(other);
      return score === undefined ? [] : { other, score };
    })
    .sort((a, b) => a.score - b.score || a.other.length - b.other.length || (a.other < b.other ? -1 : 1))
    .slice(0, MOST_MISSES)
    .map(({ other }) => other);
}

function addStep(name: Name, type: string, { zone, block }: ServedZone): string {
  const add = `Add a record named "${relativeTo(name, block.domain)}" of type ${type} to ${subjectOf(zone)}.`;
  const { sources = [], reverseFrom = [] } = zone.spec;
  if (type === 'PTR' && reverseFrom.length > 0)
    return `${add} Or give a name in ${reverseFrom.join(', ')} this address.`;
  if (sources.length === 0 || !['A', 'AAAA', 'CNAME'].includes(type)) return add;
  return `${add} If it should come from a source (${sources.join(', ')}), check that the object has this host and an address.`;
}

function missingName(name: Name, type: string, served: ServedZone): Advice {
  const { zone, block, names } = served;
  const wildcard = [...ancestorsOf(name, block.domain)].find((above) => names.at(`*.${above}`).length > 0);
  const between = wildcard && [...ancestorsOf(name, wildcard)].find((above) => names.has(above));
  const blocked = between ? ` The wildcard *.${wildcard} does not reach it, because ${between} exists.` : '';
  const overlay =
    block.domain.endsWith('.arpa.') || block.overlay ? '' : ' If upstream has the name, see mode: Overlay.';
  return {
    cause: `${subjectOf(zone)} has no record at ${name}${blocked}`,
    next: addStep(name, type, served) + overlay,
  };
}

function fromFile({ result, end: { name, zone, found }, steps }: Prediction, type: string): Advice | undefined {
  if (result === 'Failed')
    return { cause: steps.at(-1)?.why.at(-1) ?? '', next: 'Correct one of the records or lines in the steps above.' };
  if (!zone || result === 'Elsewhere') return undefined;
  if (found?.is === 'noName') return missingName(name, type, zone);
  if (found?.is === 'noData') {
    const has = found.types.length > 0 ? `only ${found.types.join(', ')}` : 'only names under it';
    return { cause: `${found.wildcard ?? name} has no ${type} record, ${has}.`, next: addStep(name, type, zone) };
  }
  if (found?.is !== 'delegation') return undefined;
  const cut = bareDomain(found.records[0]?.name ?? name);
  return {
    cause: `${cut} is delegated. CoreDNS only names the other servers, and a pod does not go on to ask them.`,
    next: `Add a DNSZone for ${cut} with the addresses of those servers in forwardTo.`,
  };
}

/** A fault of something that was meant to answer says more than the lack of an answer. */
export function adviceFor(
  prediction: Prediction,
  type: string,
  unserved: readonly UnservedRecord[],
  dns: ServedDns,
): Advice | undefined {
  const { result, end } = prediction;
  if (result === 'Answered') return undefined;
  const [nearest] = zonesAround(end.name, dns);
  // Another zone of the same domain may be the one that is served.
  const standsIn = nearest && end.zone?.zone !== nearest.zone && end.zone?.block.domain === nearest.content?.domain;
  const fault = nearest && !standsIn ? zoneFault(nearest, dns) : undefined;
  if (fault)
    return { cause: `${fault.charAt(0).toUpperCase()}${fault.slice(1)}.`, next: 'Correct the zone or its connector.' };
  const covers = (name: Name) => name === end.name || (name.startsWith('*.') && isAtOrUnder(end.name, name.slice(2)));
  // A source has no one type: it gives addresses or a CNAME.
  const wouldAnswer = (one: UnservedRecord) =>
    (one.type ?? (type === 'AAAA' ? type : 'A')) === type || (result !== 'NoData' && (one.type ?? 'CNAME') === 'CNAME');
  const lost = unserved.find(
    (one) =>
      covers(one.name) &&
      wouldAnswer(one) &&
      // A record with no zone may be meant for any domain.
      (result !== 'Elsewhere' || one.field !== 'spec.dnsZoneRef'),
  );
  if (!lost || result === 'Delegated') return fromFile(prediction, type);
  return {
    cause: `${lost.object} is not served: ${lost.cause}`,
    next: `Correct ${lost.field} of ${lost.object}, or what hides it.`,
  };
}
