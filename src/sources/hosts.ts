// What the kinds that ask for host names share: records from hosts and their targets.
import type { V1LoadBalancerStatus } from '@kubernetes/client-node';
import { Findings, type Finding } from '../api/finding.ts';
import { parseName, type Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { parseTtl } from '../dns/ttl.ts';
import { annotation, annotationKey, fieldOf, listedIn, present } from './annotations.ts';
import type { ChildSet, Contribution, Located, Owner, RecordSet, RecordValue, SourceContext, Targets } from './kind.ts';
import type { Shape } from './trim.ts';

export const BALANCED: Shape = { loadBalancer: { ingress: [{ ip: 'string', hostname: 'string' }] } };

export const NOTHING: Contribution = { sets: [], problems: [], warnings: [] };

export const annotatedHosts = (object: Owner, name = 'hostname'): Located<string>[] =>
  listedIn(object, annotationKey(object, name));

export function annotatedTargets(object: Owner): Targets | undefined {
  const key = annotationKey(object, 'target');
  const targets = listedIn(object, key).map(([target]) => target);
  return targets.length > 0 ? [targets, fieldOf(key)] : undefined;
}

export const balancerTargets = (balancer: V1LoadBalancerStatus | undefined): Targets => [
  present(balancer?.ingress?.map(({ ip, hostname }) => ip || hostname)),
  'status.loadBalancer.ingress',
];

/** Which of an object's hosts count, by an annotation such as `ingress-hostname-source`. */
export function hostnameSource(object: Owner, name: string) {
  const [key, typed] = [annotationKey(object, name), annotation(object, name)];
  const choice = typed?.toLowerCase();
  const [defined, annotated] = [choice !== 'annotation-only', choice !== 'defined-hosts-only'];
  const message = `${key} is ${quote(typed ?? '')}, so it has no effect. Write "annotation-only" or "defined-hosts-only"`;
  const problems: Finding[] = choice && defined && annotated ? [{ field: fieldOf(key), message }] : [];
  return { defined, annotated, problems };
}

export const absolute = (host: string): string => (host.endsWith('.') ? host : `${host}.`);

const LONGEST_NAME = 255;

/** For a host that does not parse, the nearest name above it that does, so that its zone can report it. */
export function locate(host: string): { name: Name; problem?: string } {
  const parsed = parseName(absolute(host), '.');
  if (parsed.ok) {
    const name = parsed.value;
    if (!name.replace(/^\*\./, '').includes('*')) return { name };
    return { name, problem: `${name} is skipped: "*" is a wildcard only as the whole first label` };
  }
  const labels = absolute(host).slice(-LONGEST_NAME).split('.');
  for (let first = 1; first < labels.length - 1; first++) {
    const above = parseName(labels.slice(first).join('.'), '.');
    if (above.ok) return { name: above.value, problem: parsed.problems.join('; ') };
  }
  return { name: '.', problem: parsed.problems.join('; ') };
}

/** Addresses if there are any. A name can have only one CNAME, so of several host names the first is taken. */
export function valuesOf(lists: readonly Targets[]): RecordValue[] {
  const fields = new Map(lists.flatMap(([targets, field]) => targets.map((target) => [target, field] as const)));
  const targets = [...fields.keys()].sort();
  const addresses = targets.filter((value) => /^[\d.]+$|:/.test(value));
  return addresses.length > 0
    ? addresses.map((value) => ({ type: value.includes(':') ? 'AAAA' : 'A', value, field: fields.get(value) }))
    : targets.slice(0, 1).map((host) => ({ type: 'CNAME', value: absolute(host), field: fields.get(host) }));
}

export interface HostGroup {
  hosts: readonly Located<string>[];
  targets: Targets;
  /** Why there will never be targets. */
  problem?: string;
  /** Why the hosts are not served, even if they are given a target. */
  refusal?: string;
  children?: readonly ChildSet[];
}

interface Host {
  name: Name;
  problem?: string;
  field: string;
  /** Indexes of the groups that it is in. */
  groups: number[];
}

function hostsOf(groups: readonly HostGroup[], override: SourceContext['target']): Host[] {
  const hosts = new Map<string, Host>();
  for (const [index, group] of groups.entries()) {
    const cause = group.refusal ?? (override ?? group).problem;
    for (const [text, field] of group.hosts) {
      const { name, problem } = locate(text);
      const key = `${name} ${problem ?? ''}`;
      const host = hosts.get(key) ?? {
        name,
        problem: problem ?? (cause && `${name} is skipped: ${cause}`),
        field,
        groups: [],
      };
      // One group that can serve the host is enough.
      if (!cause) host.problem = problem;
      if (!override && host.groups.at(-1) !== index) host.groups.push(index);
      hosts.set(key, host);
    }
  }
  return [...hosts.values()];
}

/** Hosts with the same gateways share one list of targets. This bounds an object whose hosts all have different ones. */
const MOST_MERGED_TARGETS = 100_000;

/**
 * A host that is in several groups points at the targets of all of them. The `target` annotation beats them all, and
 * the zone's `sourceTarget` beats that.
 */
export function contributeHosts(
  object: Owner,
  groups: readonly HostGroup[],
  { target }: SourceContext,
  problems: readonly Finding[] = [],
): Contribution {
  const findings = new Findings();
  findings.include({ problems: [...problems] });
  const [ttlKey, ttlText] = [annotationKey(object, 'ttl'), annotation(object, 'ttl')];
  const ttl = ttlText === undefined ? undefined : parseTtl(ttlText);
  if (ttl?.ok === false)
    findings.refuse(fieldOf(ttlKey), `${ttlKey} is ${quote(ttlText ?? '')}, which is no TTL, so the zone's is used`);

  const annotated = annotatedTargets(object);
  const override = target ?? (annotated && { targets: annotated });
  const shared = new Map<string, RecordValue[]>();
  let merged = 0;
  const sets = hostsOf(groups, override).map(({ name, problem, field, groups: indexes }): RecordSet => {
    const fields = { set: field, name: field, type: field, value: field, ttl: fieldOf(ttlKey) };
    const own = indexes.flatMap((index) => groups[index] ?? []);
    let values = shared.get(indexes.join());
    if (!values && merged > MOST_MERGED_TARGETS)
      return { name, problem: `${name} is skipped: this object's hosts have too many targets`, values: [], fields };
    if (!values) {
      const lists = override ? [override.targets] : own.map(({ targets }) => targets);
      for (const [targets] of lists) merged += targets.length;
      shared.set(indexes.join(), (values = valuesOf(lists)));
    }
    const children = name.startsWith('*') ? undefined : own[0]?.children;
    return { name, problem, ttl: ttl?.ok ? ttl.value : undefined, values, fields, children };
  });
  return { sets, problems: findings.problems, warnings: [] };
}
