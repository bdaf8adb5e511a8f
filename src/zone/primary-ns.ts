import { ZONE_DEFAULTS } from '../api/zone.ts';
import { parseAddress } from '../dns/address.ts';
import { isAtOrUnder, parseName, type Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { parseRecord, type ResourceRecord } from '../dns/record.ts';
import type { Findings } from '../api/finding.ts';
import type { LooseSpec } from '../api/shape.ts';

type Spec = NonNullable<LooseSpec<'DNSZone'>['primaryNS']>;
const HOSTNAME = 'spec.primaryNS.hostname';
const ADDRESS = 'spec.primaryNS.ipAddress';
const TYPE = 'spec.primaryNS.recordType';

function readAddress({ ipAddress, recordType }: Spec, findings: Findings): { type: string; value: string } | undefined {
  const address = ipAddress === undefined ? undefined : findings.take(ADDRESS, parseAddress(ipAddress.trim()));
  const type = address?.family === 6 ? 'AAAA' : 'A';
  const typed = recordType?.trim().toUpperCase();
  if (typed !== undefined && typed !== 'A' && typed !== 'AAAA')
    findings.refuse(TYPE, `must be A or AAAA, not ${quote(recordType ?? '')}`);
  else if (address && typed !== undefined && typed !== type)
    findings.refuse(TYPE, `${address.text} is an IPv${address.family} address. Write ${type}, or leave this field out`);
  return address && { type, value: address.text };
}

function readHostname(hostname: string, origin: Name, findings: Findings): Name | undefined {
  const name = findings.take(HOSTNAME, parseName(hostname, origin));
  if (name === undefined) return undefined;
  if (parseAddress(hostname.trim().replace(/\.$/, '')).ok)
    findings.refuse(HOSTNAME, `${quote(hostname)} is an address. Write a name such as "ns1" here`);
  else if (name.includes('*') || name === '.')
    findings.refuse(HOSTNAME, `${quote(hostname)} is not the name of one host. Write a name such as "ns1"`);
  else return name;
  return undefined;
}

/** The name server's name, and the NS and address records that the zone gets for it. */
export function readPrimaryNs(
  given: Spec | undefined,
  domain: Name | undefined,
  findings: Findings,
): { primary?: Name; records: ResourceRecord[] } {
  const spec = given ?? { hostname: 'localhost.' };
  const hostname = spec.hostname ?? ZONE_DEFAULTS.hostname;
  const primary = readHostname(hostname, domain ?? 'invalid.', findings);
  const address = readAddress(spec, findings);
  if (primary === undefined || domain === undefined) return { records: [] };

  const records: ResourceRecord[] = [{ name: domain, type: 'NS', data: primary, target: primary }];
  if (!isAtOrUnder(primary, domain)) {
    if (address) findings.warn(ADDRESS, `is not used, because ${primary} is outside the zone`);
  } else if (address) {
    const { record, problems } = parseRecord({ name: hostname, ...address }, domain);
    for (const { field, message } of problems) findings.refuse(field === 'name' ? HOSTNAME : ADDRESS, message);
    if (record) records.push(record);
  } else if (!findings.problems.some(({ field }) => field === ADDRESS)) {
    findings.refuse(ADDRESS, `is required, because ${primary} is inside the zone. Use the address of your DNS Service`);
  }
  return { primary, records };
}
