import type { Static } from '@sinclair/typebox';
import type { Metadata } from '../coredns/objects.ts';
import { commonStatus } from './conditions.ts';
import { labelSelector } from './label-selector.ts';
import { recordSetSchema } from './record.ts';
import { choice, flag, integer, list, object, optional, text, texts } from './schema.ts';
import { sourceFilter, sourceTarget } from './source-options.ts';

export const ZONE_DEFAULTS = {
  hostname: 'ns1',
  ttl: 86400,
  minimumTTL: 86400,
  refreshRate: 7200,
  retryInterval: 3600,
  expireTime: 1209600,
  cmPrefix: 'coredns-zone-',
  maxRecords: 500,
};

/** The CRD has the registered kinds in its place. */
export const SOURCE_KIND = 'A kind of source.';

// RFC 2181 section 8: a time with its top bit set counts as zero.
const seconds = (description: string, value: number, minimum: number) =>
  optional(integer(description, { default: value, minimum, maximum: 2 ** 31 - 1 }));

const grant = object('One grant.', {
  namespaceSelector: labelSelector('The namespaces that get this grant, by their labels. {} selects all.'),
  subdomains: optional(
    texts('Relative to the zone. The namespaces may own names at or under these. With none, any name but the apex.'),
  ),
  maxRecords: optional(
    integer(
      'How many records each namespace may have under this grant. The default is 500. A long record counts once for every 256 bytes.',
      { minimum: 1, maximum: 100000 },
    ),
  ),
});

export const FORWARD_POLICIES = ['random', 'round_robin', 'sequential'] as const;

const forwardOptions = object('How the servers of forwardTo are asked.', {
  policy: optional(
    choice('Which server is tried first: random, the default, round_robin or sequential.', FORWARD_POLICIES),
  ),
  forceTCP: optional(flag('Ask over TCP only.')),
  tlsServerName: optional(text('Ask over TLS, and expect this name in the certificate. The default port is then 853.')),
});

export const zoneSpec = object('The zone, and the CoreDNS that serves it.', {
  domain: text('The domain of the zone, with or without the final dot.'),
  connectorName: optional(
    text('The DNSConnector in this namespace that serves the zone. Without one the zone stays Pending.'),
  ),
  mode: optional(
    choice(
      'Authoritative: a name with no record does not exist. Overlay: the zone answers only what it has records for, and other queries go where they went before. The default is Overlay with forwardTo, else Authoritative.',
      ['Authoritative', 'Overlay'],
    ),
  ),
  forwardTo: optional(
    texts(
      'Addresses of the servers that get every query for which the zone has no record, each with an optional port.',
    ),
  ),
  forwardOptions: optional(forwardOptions),
  primaryNS: optional(
    object('The name server in the SOA and NS records. Without it they name localhost.', {
      hostname: optional(
        text('Relative to the domain, or absolute with the final dot.', { default: ZONE_DEFAULTS.hostname }),
      ),
      ipAddress: optional(text('The address of the name server. Required unless its name is outside the zone.')),
      recordType: optional(text('A or AAAA. The default is the one that fits ipAddress.')),
    }),
  ),
  respPersonEmail: optional(
    text('The e-mail address of whoever answers for the zone. The default is hostmaster at the domain.'),
  ),
  ttl: seconds('The TTL, in seconds, of records that set none.', ZONE_DEFAULTS.ttl, 0),
  minimumTTL: seconds(
    'How long, in seconds, resolvers may cache that a name does not exist.',
    ZONE_DEFAULTS.minimumTTL,
    0,
  ),
  refreshRate: seconds('Seconds between checks of the serial by a secondary server.', ZONE_DEFAULTS.refreshRate, 1),
  retryInterval: seconds('Seconds until a secondary server repeats a failed check.', ZONE_DEFAULTS.retryInterval, 1),
  expireTime: seconds(
    'Seconds until a secondary server that cannot check stops answering.',
    ZONE_DEFAULTS.expireTime,
    1,
  ),
  minimumSerial: optional(
    integer('The serial never falls below this. Set it when the zone comes from another server.', {
      minimum: 0,
      // Leaves room for 94 million changes.
      maximum: 4_200_000_000,
    }),
  ),
  cmPrefix: optional(
    text('The zone file is kept in the ConfigMap <cmPrefix><name>.', { default: ZONE_DEFAULTS.cmPrefix }),
  ),
  records: optional(list('Records that stand in the zone itself, beside its DNSRecords.', recordSetSchema)),
  transferTo: optional(
    texts(
      'Addresses of secondary servers, each with an optional port. They may transfer the zone and get a NOTIFY on change.',
    ),
  ),
  access: optional(list('Lets other namespaces own names in the zone. Needs the cluster-wide install.', grant)),
  sources: optional(
    list('Kinds of object whose host names the zone answers for. Needs the cluster-wide install.', text(SOURCE_KIND)),
  ),
  sourceFilter: optional(sourceFilter),
  sourceTarget: optional(sourceTarget),
  reverseFrom: optional(
    texts('On a reverse zone: DNSZones in this namespace whose A and AAAA records get a PTR record here.'),
  ),
});

export const zoneStatus = object('What became of the zone.', {
  ...commonStatus,
  currentZoneSerial: optional(text('The serial of the newest good zone file.')),
  recordCount: optional(
    integer('Records in the zone file, without the SOA and the NS and address records of primaryNS.'),
  ),
  validationPassed: optional(flag('Whether the zone follows the rules.')),
  zoneConfigmap: optional(text('The ConfigMap that holds the zone file.')),
  skippedRecords: optional(integer('Entries of spec.records that are skipped or hidden.')),
  skippedHosts: optional(integer('Host names of sources that are skipped or hidden.')),
  skipped: optional(
    list(
      'The first of both, with their causes.',
      object('One of them.', {
        object: optional(text('The source, as Kind namespace/name. Absent for an entry of spec.records.')),
        field: text('Its field.'),
        message: text('Why it is not answered.'),
      }),
    ),
  ),
  warnings: optional(texts('What is in place, but does not work.')),
  checkpoint: optional(flag('Whether a good version exists. It stays served while the newest is bad.')),
});

export interface DNSZone {
  kind: 'DNSZone';
  metadata: Metadata;
  spec: Static<typeof zoneSpec>;
  status?: Static<typeof zoneStatus>;
}

export const zoneConfigMapName = (zone: DNSZone): string =>
  (zone.spec.cmPrefix ?? ZONE_DEFAULTS.cmPrefix) + zone.metadata.name;

export const connectorKey = ({ metadata, spec }: DNSZone): string | undefined =>
  spec.connectorName && `${metadata.namespace}/${spec.connectorName}`;
