import type { Findings } from '../api/finding.ts';
import { itemsOf, type LooseSpec } from '../api/shape.ts';
import { ZONE_DEFAULTS } from '../api/zone.ts';
import type { LabelSelector } from '../coredns/objects.ts';
import { matchesSelector } from '../coredns/selector.ts';
import { isAtOrUnder, parseName, type Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { some } from '../text/wording.ts';

/** One item of a zone's `access`. */
export interface Grant {
  field: string;
  selector: LabelSelector;
  /** With none, any name but the apex. */
  subdomains: Name[];
  maxRecords: number;
}

export const NAME_LABEL = 'kubernetes.io/metadata.name';

function readSubdomain(field: string, text: string, domain: Name, findings: Findings): Name[] {
  const name = findings.take(field, parseName(text, domain));
  if (name === undefined) return [];
  if (name === domain || !isAtOrUnder(name, domain))
    findings.refuse(field, `${quote(text)} is not under ${domain} Write a name relative to the zone, such as "team-a"`);
  else if (name.includes('*'))
    findings.refuse(field, `${quote(text)} has a wildcard. A grant covers every name under it, so leave out the "*"`);
  else if (!text.trim().endsWith('.') && `.${name}`.endsWith(`.${domain}${domain}`))
    findings.refuse(field, `${quote(text)} is relative to the zone, so it means ${name} Leave out the zone's domain`);
  return [name];
}

/** The grants that have no problem. One that has a problem grants nothing. */
export function readGrants(spec: LooseSpec<'DNSZone'>, domain: Name, findings: Findings): Grant[] {
  const misshapen = new Set(findings.problems.map(({ field }) => /^spec\.access\[\d+\]/.exec(field)?.[0]));
  return itemsOf('spec.access', spec.access).flatMap(([field, { namespaceSelector, subdomains, maxRecords }]) => {
    const before = findings.problems.length;
    const expressions = itemsOf(`${field}.namespaceSelector.matchExpressions`, namespaceSelector?.matchExpressions);
    for (const [at, { operator, values = [] }] of expressions) {
      const needsValues = operator === 'In' || operator === 'NotIn';
      if (operator && needsValues !== values.length > 0)
        findings.refuse(`${at}.values`, `${operator} ${needsValues ? 'needs at least one value' : 'takes no values'}`);
    }
    const grant = {
      field,
      selector: namespaceSelector as LabelSelector,
      subdomains: itemsOf(`${field}.subdomains`, subdomains).flatMap(([at, text]) =>
        readSubdomain(at, text, domain, findings),
      ),
      maxRecords: maxRecords ?? ZONE_DEFAULTS.maxRecords,
    };
    return misshapen.has(field) || findings.problems.length > before ? [] : [grant];
  });
}

/** With labels unknown, as offline with no Namespace manifest, only what the selector says of the name is held to. */
export function selects({ selector }: Grant, namespace: string, labels: Record<string, string> | undefined): boolean {
  if (labels) return matchesSelector(selector, { ...labels, [NAME_LABEL]: namespace });
  const byName = {
    matchLabels: { [NAME_LABEL]: selector.matchLabels?.[NAME_LABEL] ?? namespace },
    matchExpressions: selector.matchExpressions?.filter(({ key }) => key === NAME_LABEL),
  };
  return matchesSelector(byName, { [NAME_LABEL]: namespace });
}

export function grantFor(name: Name, domain: Name, held: readonly Grant[]): Grant | undefined {
  if (name === domain) return undefined;
  return held.find(({ subdomains }) => subdomains.length === 0 || subdomains.some((top) => isAtOrUnder(name, top)));
}

export function notGranted(name: Name, namespace: string, held: readonly Grant[]): string {
  const has = held.some(({ subdomains }) => subdomains.length === 0)
    ? 'any name but the apex'
    : `the names at or under ${some(held.flatMap(({ subdomains }) => subdomains))}`;
  return `${name} is not granted to namespace "${namespace}", which has ${has}`;
}
