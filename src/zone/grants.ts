import type { Findings } from '../api/finding.ts';
import { itemsOf, type LooseSpec } from '../api/shape.ts';
import { ZONE_DEFAULTS } from '../api/zone.ts';
import type { LabelSelector } from '../coredns/objects.ts';
import { isAtOrUnder, parseName, type Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { selectsNamespace } from '../sources/namespace-selector.ts';
import { some } from '../text/wording.ts';

/** One item of a zone's `access`. */
export interface Grant {
  field: string;
  selector: LabelSelector;
  /** With none, any name but the apex. */
  subdomains: Name[];
  maxRecords: number;
}

export { NAME_LABEL } from '../sources/namespace-selector.ts';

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

type LooseSelector = NonNullable<LooseSpec<'DNSZone'>['sourceFilter']>['labelSelector'];

/** What a schema cannot say of a label selector. */
export function checkSelector(field: string, selector: LooseSelector, findings: Findings): void {
  for (const [at, { operator, values = [] }] of itemsOf(`${field}.matchExpressions`, selector?.matchExpressions)) {
    const needsValues = operator === 'In' || operator === 'NotIn';
    if (operator && needsValues !== values.length > 0)
      findings.refuse(`${at}.values`, `${operator} ${needsValues ? 'needs at least one value' : 'takes no values'}`);
  }
}

/** The grants that have no problem. One that has a problem grants nothing. */
export function readGrants(spec: LooseSpec<'DNSZone'>, domain: Name, findings: Findings): Grant[] {
  const misshapen = new Set(findings.problems.map(({ field }) => /^spec\.access\[\d+\]/.exec(field)?.[0]));
  return itemsOf('spec.access', spec.access).flatMap(([field, { namespaceSelector, subdomains, maxRecords }]) => {
    const before = findings.problems.length;
    checkSelector(`${field}.namespaceSelector`, namespaceSelector, findings);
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

export const selects = ({ selector }: Grant, namespace: string, labels: Record<string, string> | undefined): boolean =>
  selectsNamespace(selector, namespace, labels);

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
