// In a zone file, a wildcard gives way to every name under it that exists, for all types (RFC 4592). An override is by
// type, and the view sends those queries to the file all the same. So each such name gets the wildcard's records.
import { overrideOf, partsOf, wildcardsOver } from '../coredns/overrides.ts';
import type { Name } from '../dns/name.ts';
import { total } from './usage.ts';

/** Copies count against no quota, so they have bounds of their own. */
const MOST_BYTES = 256 * 1024;
const MOST_LABELS = 8;
const LONGEST_NAME = 254;

/** Of a line of an overlay, whose names have no spaces. */
export const fieldsOfLine = (line: string) =>
  line.split(' ', 4) as [name: Name, ttl: string, cls: string, type: string];

/** The lines of one wildcard and type without their name, and the names that lack them. */
interface Copy {
  tails: string[];
  names: Name[];
}

/** The name and those between it and the domain, each also with a star before it. */
function* blockedBy(name: Name, domain: Name): Generator<Name> {
  let at = domain;
  for (const label of name
    .slice(0, -domain.length)
    .split('.')
    .reverse()
    .slice(1, MOST_LABELS + 1)) {
    if (label === '*') return;
    yield (at = `${label}.${at}`);
    if (at.length + 2 <= LONGEST_NAME) yield `*.${at}`;
  }
}

function copiesOf(domain: Name, lines: readonly string[]): Copy[] {
  const byName = new Map<Name, Map<string, Copy>>();
  for (const line of lines) {
    const [name, , , recordType] = fieldsOfLine(line);
    const [, type] = partsOf(overrideOf(name, recordType));
    const types = byName.get(name) ?? new Map<string, Copy>();
    const copy = types.get(type) ?? { tails: [], names: [] };
    copy.tails.push(line.slice(name.length));
    byName.set(name, types.set(type, copy));
  }
  for (const name of new Set([...byName.keys()].flatMap((one) => [...blockedBy(one, domain)]))) {
    const had = new Set(byName.get(name)?.keys());
    for (const [type, copy] of [...wildcardsOver(name)].flatMap((wildcard) => [...(byName.get(wildcard) ?? [])])) {
      if (had.has('CNAME') || (type === 'CNAME' ? had.size > 0 : had.has(type))) continue;
      had.add(type);
      copy.names.push(name);
    }
  }
  return [...byName.values()].flatMap((types) => [...types.values()]).filter(({ names }) => names.length > 0);
}

/** The wildcards that need least come first, so that one which needs too much loses only its own copies. */
export function fillIns(domain: Name, lines: readonly string[], room: number, comment: string): string[] {
  if (!lines.some((line) => line.startsWith('*.'))) return [];
  const lengthOf = ({ length }: string) => length;
  const sized = copiesOf(domain, lines).map(({ tails, names }) => ({
    tails,
    names,
    bytes:
      tails.length * total(names, lengthOf) +
      names.length * (total(tails, lengthOf) + tails.length * (comment.length + 1)),
  }));
  let left = Math.min(room, MOST_BYTES);
  return sized
    .sort((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => (left -= bytes) >= 0)
    .flatMap(({ tails, names }) => names.flatMap((name) => tails.map((tail) => name + tail + comment)));
}
