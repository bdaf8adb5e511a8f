// A DNSZone stands for three records, all with its TTL: the SOA, one NS record and that server's address.
import { zoneSpec, ZONE_DEFAULTS, type DNSZone } from '../../api/zone.ts';
import { isAtOrUnder, type Name } from '../../dns/name.ts';
import { inOneSet, type ResourceRecord } from '../../dns/record.ts';
import type { ZoneEntry } from '../../dns/zone-parser.ts';
import { ownerText, type Imported } from './records.ts';
import type { Report } from './report.ts';
import type { SoaData } from './soa.ts';

export interface Apex {
  spec: DNSZone['spec'] & { ttl: number };
  /** The records that need no DNSRecord. */
  covered: Imported[];
}

const MAX_SERIAL = Number(zoneSpec.properties.minimumSerial.maximum);

interface Server {
  host: Name;
  ns?: Imported;
  address?: Imported;
}

/** The server that the SOA names, unless that would add an NS record, as it would for a hidden primary. */
function chooseServer(domain: Name, primary: Name, records: readonly Imported[]): Server | undefined {
  const addresses = new Map<Name, Imported>();
  for (const record of records)
    if ((record.type === 'A' || record.type === 'AAAA') && !addresses.has(record.name))
      addresses.set(record.name, record);
  const listed = records
    .filter(({ name, type }) => name === domain && type === 'NS')
    .map((ns) => ({ host: ns.data, ns }));
  const usable = [...listed, { host: primary }]
    .map((server): Server => ({ ...server, address: addresses.get(server.host) }))
    .filter(({ host, address }) => address ?? !isAtOrUnder(host, domain));
  return usable.find(({ host, ns }) => ns && host === primary) ?? usable[0];
}

/** A set is served with its lowest TTL, and the record that the DNSZone adds to this one has the zone's. */
function capTtl(set: readonly Imported[], ttl: number, report: Report): void {
  const higher = set.filter((record) => (record.ttl ?? ttl) > ttl);
  const [first] = higher;
  if (first)
    report.warn(
      first.place,
      `the ${first.type} records of ${first.name} get the TTL of the SOA record, ${ttl}, in place of ${first.ttl ?? ttl}. A DNSZone has one TTL for both`,
    );
  for (const record of higher) record.ttl = ttl;
}

export function planApex(
  entry: ZoneEntry,
  soa: SoaData,
  records: readonly Imported[],
  report: Report,
): Apex | undefined {
  const domain = entry.name;
  const server = chooseServer(domain, soa.primary, records);
  if (!server) {
    report.error(entry, `@ SOA: a DNSZone needs the address of its name server. Add an A record for ${soa.primary}`);
    return undefined;
  }
  const { host, ns, address } = server;
  const own = [ns, address].filter((record) => record !== undefined);
  // The SOA's TTL also bounds how long a missing name is cached (RFC 2308 section 5), so it must not change.
  const ttl = entry.ttl ?? ZONE_DEFAULTS.ttl;
  const apexNs: ResourceRecord = { name: domain, type: 'NS', data: host };
  for (const one of [apexNs, address])
    if (one)
      capTtl(
        records.filter((other) => inOneSet(one, other)),
        ttl,
        report,
      );
  const email = soa.email ?? `hostmaster@${domain.replace(/^.*\/\d+\./, '').slice(0, -1)}`;
  const [refreshRate, retryInterval, expireTime] = soa.timers.map((seconds) => Math.max(1, seconds));

  if (!ns) report.warn(entry, `an NS record for ${host} is added, since a DNSZone has one for its name server`);
  if (host !== soa.primary)
    report.warn(
      entry,
      `the SOA record will name ${host} in place of ${soa.primary} A DNSZone needs a server with an NS record and, inside the zone, an address`,
    );
  if (!soa.email) report.warn(entry, `the mailbox of the SOA record is no e-mail address, so ${email} takes its place`);
  if (soa.timers.slice(0, 3).includes(0))
    report.warn(entry, 'an SOA timer of 0 becomes 1, the least that a DNSZone takes');
  if (soa.serial > MAX_SERIAL)
    report.warn(
      entry,
      `the serial is above ${MAX_SERIAL}, the largest minimumSerial, so it wraps around to the current time. Check that secondary servers follow`,
    );

  return {
    covered: own.filter((record) => (record.ttl ?? ttl) === ttl),
    spec: {
      domain: domain.slice(0, -1),
      primaryNS: {
        hostname: host === domain ? host : ownerText(host, domain),
        ipAddress: address?.data,
        recordType: address?.type,
      },
      respPersonEmail: email,
      ttl,
      minimumTTL: soa.timers[3],
      refreshRate,
      retryInterval,
      expireTime,
      minimumSerial: soa.serial > MAX_SERIAL ? undefined : soa.serial,
    },
  };
}
