import { didYouMean, nearest } from '../../text/wording.ts';
import { fail, ok, quote, type Parsed } from '../parsed.ts';
import { A, AAAA } from './addresses.ts';
import { CAA } from './caa.ts';
import { typeCode, typeName } from './codes.ts';
import type { RecordType } from './definition.ts';
import { DHCID, DS, SSHFP, TLSA } from './digests.ts';
import { DNSKEY, RRSIG } from './dnssec.ts';
import { CNAME, DNAME, MX, NS, PTR, RP, SRV } from './hosts.ts';
import { LOC } from './location.ts';
import { NAPTR } from './naptr.ts';
import { HTTPS, SVCB } from './service.ts';
import { HINFO, SPF, TXT } from './texts.ts';
import { URI } from './uri.ts';

const ALL = [
  A,
  AAAA,
  CAA,
  CNAME,
  DHCID,
  DNAME,
  DNSKEY,
  DS,
  HINFO,
  HTTPS,
  LOC,
  MX,
  NAPTR,
  NS,
  PTR,
  RP,
  RRSIG,
  SPF,
  SRV,
  SSHFP,
  SVCB,
  TLSA,
  TXT,
  URI,
];
const BY_NAME = new Map(ALL.map((type) => [type.name, type]));

export const RECORD_TYPES: readonly string[] = [...BY_NAME.keys()];

export function parseType(typed: string): Parsed<RecordType> {
  const text = typed.trim();
  const code = typeCode(text);
  const name = code === undefined ? text.slice(0, 20).toUpperCase() : typeName(code);
  const type = BY_NAME.get(name);
  if (type) return ok(type);
  if (name === 'SOA')
    return fail('the SOA record comes from the DNSZone. Set primaryNS, respPersonEmail and the timers there');
  if (['DKIM', 'DMARC'].includes(name)) return fail(`${name} is published as text. Write "TXT"`);
  const near = code === undefined && name.length > 2 ? nearest(name, RECORD_TYPES, name.length > 4 ? 2 : 1) : undefined;
  const fix = didYouMean(near) ?? `Use one of ${RECORD_TYPES.join(', ')}`;
  return fail(`${quote(text)} is not a supported record type. ${fix}`);
}
