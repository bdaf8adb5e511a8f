// Which queries an overlay takes, and the `view` expression that picks them out.
import { parentOf, type Name } from '../dns/name.ts';

/** A name and a type, such as "www.example.com. A". */
export type Override = string;

/** They count as one, so that an overridden address leaks no public one through another type. */
const ADDRESS_TYPES = ['A', 'AAAA', 'HTTPS', 'SVCB'];
/** A wildcard takes five of the 10,000 nodes that an expression may have, and a name takes one. */
const WILDCARD_WEIGHT = 5;
const BYTES_PER_WEIGHT = 64;

export const overrideOf = (name: Name, type: string): Override =>
  `${name} ${ADDRESS_TYPES.includes(type) ? 'A' : type}`;
export const partsOf = (override: Override) => override.split(' ') as [Name, string];
export const weightOfName = (name: Name): number =>
  Math.max(name.startsWith('*.') ? WILDCARD_WEIGHT : 1, Math.ceil(name.length / BYTES_PER_WEIGHT));

/** What a name takes of the Corefile. */
export const bytesOfName = (name: Name): number => name.length + (name.startsWith('*.') ? 22 : 3);

/** Nothing in such a name means anything to an expression or to the Corefile. */
export const isPlainName = (name: Name): boolean => /^(\*\.)?[\w./-]+$/.test(name);

/** The zone's own SOA is upstream's, so the agent asks for this name, whose answer carries our serial. */
export const proofName = (domain: Name): Name => `_zonewarden.${domain}`;

const hasUnderscore = (name: Name) => /(^|\.)_/.test(name);

/** Names such as _acme-challenge are upstream's, unless they have a record of their own. */
const isSpared = (name: Name, wildcard: Name) => (hasUnderscore(wildcard) ? name.startsWith('_') : hasUnderscore(name));

/** The wildcards that would take the name, the nearest first. */
export function* wildcardsOver(name: Name): Generator<Name> {
  for (let at = parentOf(name); at !== undefined; at = parentOf(at)) {
    if (!isSpared(name, `*.${at}`)) yield `*.${at}`;
  }
}

/** Whether one of the overrides takes queries of this type for the name. A CNAME takes every type. */
export function takes(overrides: { has(override: Override): boolean }, name: Name, type: string): boolean {
  return [name, ...wildcardsOver(name)].some(
    (at) => overrides.has(overrideOf(at, type)) || overrides.has(`${at} CNAME`),
  );
}

/** Sorted, and without those that another covers, so that a new name under a wildcard changes no Corefile. */
export function fewestOverrides(overrides: Iterable<Override>): Override[] {
  const all = new Set(overrides);
  return [...all]
    .filter((override) => {
      const [name, type] = partsOf(override);
      const others = { has: (other: Override) => other !== override && all.has(other) };
      return isPlainName(name) && /^\w+$/.test(type) && !takes(others, name, type);
    })
    .sort();
}

const listOf = (words: readonly string[]) => `[${words.map((word) => `'${word}'`).join()}]`;

function nameTest(names: readonly Name[]): string {
  const exact = names.filter((name) => !name.startsWith('*.'));
  const under = (underscored: boolean, spared: string) => {
    const wildcards = names.filter((name) => name.startsWith('*.') && hasUnderscore(name) === underscored);
    const tests = wildcards.map((name) => `name() endsWith '${name.slice(1)}'`);
    return tests.length > 0 ? [`(${tests.join(' || ')}) && !(name() ${spared})`] : [];
  };
  return [
    ...(exact.length > 0 ? [`name() in ${listOf(exact)}`] : []),
    ...under(false, "matches '(^|[.])_'"),
    ...under(true, "startsWith '_'"),
  ].join(' || ');
}

/** `overrides` come from fewestOverrides. */
export function viewExpression(domain: Name, overrides: readonly Override[]): string {
  const byType = new Map<string, Name[]>([['CNAME', [proofName(domain)]]]);
  for (const [name, type] of overrides.map(partsOf)) {
    const names = byType.get(type) ?? [];
    names.push(name);
    byType.set(type, names);
  }
  return [...byType]
    .map(([type, names]) =>
      type === 'CNAME'
        ? nameTest(names)
        : `type() in ${listOf(type === 'A' ? ADDRESS_TYPES : [type])} && (${nameTest(names)})`,
    )
    .join(' || ');
}
