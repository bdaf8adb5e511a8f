// What the kinds that ask for host names share: external-dns's annotations, and records from targets.
import type { V1LoadBalancerStatus } from '@kubernetes/client-node';
import { Findings } from '../api/finding.ts';
import { parseName, type Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { parseTtl } from '../dns/ttl.ts';
import type { Contribution, Owner, RecordSet, RecordValue } from './kind.ts';
import { IDENTITY, type Shape } from './trim.ts';

const [HOSTNAME, TARGET, TTL] = ['hostname', 'target', 'ttl'].map(
  (name) => `external-dns.alpha.kubernetes.io/${name}`,
) as [string, string, string];
export const ANNOTATIONS = { hostname: HOSTNAME, target: TARGET, ttl: TTL };

export const ANNOTATED: Shape = {
  ...IDENTITY,
  annotations: { [HOSTNAME]: 'string', [TARGET]: 'string', [TTL]: 'string' },
};
export const BALANCED: Shape = { loadBalancer: { ingress: [{ ip: 'string', hostname: 'string' }] } };

/** A value of an object, with its path. */
export type Located<T> = [value: T, field: string];
/** Addresses and host names. With none, the object is still waiting for its load balancer. */
export type Targets = Located<readonly string[]>;

export const present = (values: (string | undefined)[] = []) => values.filter((value): value is string => !!value);

const fieldOf = (annotation: string) => `metadata.annotations.${annotation}`;
const listed = ({ metadata }: Owner, annotation: string) =>
  present(metadata.annotations?.[annotation]?.split(/[\s,]+/));

export const annotatedHosts = (object: Owner): Located<string>[] =>
  listed(object, HOSTNAME).map((host) => [host, fieldOf(HOSTNAME)]);

export function annotatedTargets(object: Owner): Targets | undefined {
  const targets = listed(object, TARGET);
  return targets.length > 0 ? [targets, fieldOf(TARGET)] : undefined;
}

export const balancerTargets = (balancer: V1LoadBalancerStatus | undefined): Targets => [
  present(balancer?.ingress?.map(({ ip, hostname }) => ip || hostname)),
  'status.loadBalancer.ingress',
];

const absolute = (host: string): string => (host.endsWith('.') ? host : `${host}.`);

const LONGEST_NAME = 255;

/** For a host that does not parse, the nearest name above it that does, so that its zone can report it. */
function locate(host: string): { name: Name; problem?: string } {
  const parsed = parseName(absolute(host), '.');
  if (parsed.ok) return { name: parsed.value };
  const labels = absolute(host).slice(-LONGEST_NAME).split('.');
  for (let first = 1; first < labels.length - 1; first++) {
    const above = parseName(labels.slice(first).join('.'), '.');
    if (above.ok) return { name: above.value, problem: parsed.problems.join('; ') };
  }
  return { name: '.', problem: parsed.problems.join('; ') };
}

/** Addresses if there are any. A name can have only one CNAME, so of several host names the first is taken. */
function valuesOf(lists: readonly Targets[]): RecordValue[] {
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
}

/** A host that is in several groups points at the targets of all of them. The `target` annotation beats them all. */
export function contributeHosts(object: Owner, groups: readonly HostGroup[]): Contribution {
  const findings = new Findings();
  const ttlText = object.metadata.annotations?.[TTL];
  const ttl = ttlText === undefined ? undefined : parseTtl(ttlText);
  if (ttl?.ok === false)
    findings.refuse(fieldOf(TTL), `${TTL} is ${quote(ttlText ?? '')}, which is no TTL, so the zone's is used`);

  const override = annotatedTargets(object);
  const hosts = new Map<string, { name: Name; problem?: string; field: string; groups: number[] }>();
  for (const [index, group] of object.metadata.deletionTimestamp ? [] : groups.entries()) {
    for (const [text, field] of group.hosts) {
      const { name, problem = override ? undefined : group.problem } = locate(text);
      const key = `${name} ${problem ?? ''}`;
      const host = hosts.get(key) ?? { name, problem, field, groups: [] };
      if (!override && host.groups.at(-1) !== index) host.groups.push(index);
      hosts.set(key, host);
    }
  }

  const shared = new Map<string, RecordValue[]>();
  const sets = [...hosts.values()].map(({ name, problem, field, groups: indexes }): RecordSet => {
    const values =
      shared.get(indexes.join()) ??
      valuesOf(
        override ? [override] : groups.filter((_, index) => indexes.includes(index)).map(({ targets }) => targets),
      );
    shared.set(indexes.join(), values);
    const fields = { set: field, name: field, type: field, value: field, ttl: fieldOf(TTL) };
    return { name, problem, ttl: ttl?.ok ? ttl.value : undefined, values, fields };
  });
  return { sets, problems: findings.problems, warnings: [] };
}
