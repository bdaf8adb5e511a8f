// external-dns's own resource: records of any type, written out.
import type { Metadata } from '../coredns/objects.ts';
import { metadataShape } from './annotations.ts';
import { absolute, locate, valuesOf } from './hosts.ts';
import type { RecordSet, SourceContext, SourceKind } from './kind.ts';
import { pick, trimTo, type Shape } from './trim.ts';

interface Endpoint {
  dnsName?: string;
  recordType?: string;
  recordTTL?: number;
  targets?: string[];
}

interface DNSEndpoint {
  kind: 'DNSEndpoint';
  metadata: Metadata;
  spec?: { endpoints?: Endpoint[] };
}

const ENDPOINT: Shape = { dnsName: 'string', recordType: 'string', recordTTL: 'number', targets: ['string'] };
// An empty item stays, so that messages count the items as the user does.
const SHAPE: Shape = { metadata: metadataShape([]), spec: { endpoints: [(item) => pick(ENDPOINT, item) ?? {}] } };

/** Which word of a type's data is a host name, counted from the end if negative. */
const HOST_WORD = new Map([
  ...['CNAME', 'DNAME', 'NS', 'PTR', 'MX', 'SRV', 'NAPTR'].map((type) => [type, -1] as const),
  ...['HTTPS', 'SVCB'].map((type) => [type, 1] as const),
]);

/** external-dns has no relative names, so a host with no final dot is not under the zone. */
function withAbsoluteHost(type: string, target: string): string {
  const at = HOST_WORD.get(type);
  if (at === undefined) return target;
  // The spaces stay as items, since some may be inside quotes.
  const parts = target.trim().split(/(\s+)/);
  const index = at < 0 ? parts.length - 1 : 2 * at;
  return parts.map((part, position) => (position === index && part ? absolute(part) : part)).join('');
}

function setOf(endpoint: Endpoint, at: number, { target }: SourceContext): RecordSet {
  const { dnsName = '', recordType = '', recordTTL, targets = [] } = endpoint;
  const set = `spec.endpoints[${at}]`;
  const fields = {
    set,
    name: `${set}.dnsName`,
    type: `${set}.recordType`,
    value: `${set}.targets`,
    ttl: `${set}.recordTTL`,
  };
  const type = recordType.toUpperCase();
  const aimed = ['A', 'AAAA', 'CNAME'].includes(type) ? target : undefined;
  const values = aimed
    ? valuesOf([aimed.targets])
    : targets.map((one) => ({ type, value: withAbsoluteHost(type, one) }));
  const cause = aimed?.problem ?? (values.length === 0 ? 'it has no targets' : undefined);
  const { name, problem = cause && `${name} is skipped: ${cause}` } = locate(dnsName);
  // To external-dns, 0 is no TTL.
  return { name, problem, ttl: recordTTL === 0 ? undefined : recordTTL, values, fields };
}

export const DNS_ENDPOINT = {
  kind: 'DNSEndpoint',
  apiVersion: 'externaldns.k8s.io/v1alpha1',
  plural: 'dnsendpoints',
  dependsOn: [],
  trim: (object: DNSEndpoint) => trimTo(SHAPE, object),
  contribute: ({ spec }, context) => ({
    sets: (spec?.endpoints ?? []).map((endpoint, at) => setOf(endpoint, at, context)),
    problems: [],
    warnings: [],
  }),
} as const satisfies SourceKind<DNSEndpoint>;
