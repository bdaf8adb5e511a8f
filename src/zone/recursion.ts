// CoreDNS counts the CNAMEs that a zone file follows, but not the lookups that `rewrite cname` and `template` make.
// A loop through one of those recurses until the pod is out of memory.
import type { Finding } from '../api/finding.ts';
import type { Detours } from '../coredns/plugins/detours.ts';
import { isAtOrUnder, type Name } from '../dns/name.ts';
import type { Claim } from './claim.ts';
import { isAlias } from './conflicts.ts';
import type { ZoneContent } from './content.ts';
import { ancestorsOf } from './name-tree.ts';

export interface Resolver {
  detours: Detours;
  /** The zone of this CoreDNS that takes the name, if any. */
  zoneFor: (name: Name) => ZoneContent | undefined;
  counts: (claim: Claim, content: ZoneContent) => boolean;
  /** A claim that is being admitted, and so is not in its zone yet. */
  newcomer?: { claim: Claim; content: ZoneContent };
}

/** CoreDNS itself gives up on a plain chain sooner. */
const LONGEST_CHAIN = 16;
const MOST_LOOKUPS = 500;

function aliasFor(name: Name, content: ZoneContent, { counts, newcomer }: Resolver): Name | undefined {
  const served = (claim: Claim) => counts(claim, content);
  const own = newcomer?.content === content ? [newcomer.claim] : [];
  const at = (owner: Name) => [
    ...own.filter(({ record }) => record.name === owner),
    ...content.names.at(owner).filter(served),
  ];
  for (const above of ancestorsOf(name, content.domain)) {
    const target = at(above).find(({ record }) => record.type === 'DNAME')?.record.target;
    if (target !== undefined) return name.slice(0, -above.length) + target;
  }
  const answers = content.answersFor(name, served);
  const matches = ({ record }: Claim) =>
    record.name === name ||
    (record.name.startsWith('*.') &&
      isAtOrUnder(name, record.name.slice(2)) &&
      answers.every((other) => other.record.name.length < record.name.length && other.record.name !== name));
  return [...own.filter(matches), ...answers].find(({ record }) => record.type === 'CNAME')?.record.target;
}

/** Whether a query for the name never ends, with a plugin line's help. */
export function recursesFrom(start: Name, resolver: Resolver): boolean {
  let lookups = 0;
  // `since` is how long the path was when a plugin line last made a lookup.
  const follow = (name: Name, type: string, path: Name[], since: number): boolean => {
    const earlier = path.indexOf(name);
    if (earlier >= 0) return since > earlier;
    if (path.length > LONGEST_CHAIN || ++lookups > MOST_LOOKUPS) return since > 0;
    const content = resolver.zoneFor(name);
    if (!content) return false;
    const { name: asked, answered, retarget } = resolver.detours.route(name, type);
    const alias =
      answered !== undefined || !isAtOrUnder(asked, content.domain) ? undefined : aliasFor(asked, content, resolver);
    const targets = answered ?? (alias === undefined ? [] : [alias]);
    const next = [...path, name];
    return targets.some(
      (target) =>
        follow(target, type, next, answered ? next.length : since) ||
        retarget.some((rule) => {
          const rewritten = rule(target);
          return rewritten !== undefined && follow(rewritten, type, next, next.length);
        }),
    );
  };
  return resolver.detours.recurses && ['A', 'AAAA', 'TXT'].some((type) => follow(start, type, [], 0));
}

/** The problem of an alias from which CoreDNS would recurse. */
export function recursionOf({ record: { name, type }, fields }: Claim, resolver: Resolver): Finding | undefined {
  if (!isAlias(type) || !recursesFrom(type === 'DNAME' ? `any.${name}` : name, resolver)) return undefined;
  const message = `${name} leads into a loop through the DNSConnector's rewrite or template lines, in which CoreDNS would run out of memory. Point it elsewhere`;
  return { field: fields.value, message };
}
