import { createHash } from 'node:crypto';
import { Scalar, stringify } from 'yaml';
import { API_VERSION } from '../../api/names.ts';
import { objectNameProblem } from '../../api/object-name.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { Name } from '../../dns/name.ts';
import { identityOf, ownerText, type Imported } from './records.ts';

/** Short enough for a label's value too. */
const MAX_NAME_LENGTH = 63;

/** Words for people, and a hash of `identity` for what the words leave out. */
function objectName(words: string, suffix: string, identity: string): string {
  const end = `${suffix}-${createHash('sha256').update(identity).digest('hex').slice(0, 10)}`;
  const slug =
    words
      .replace(/^\*/, 'wildcard')
      .match(/[a-z\d]+/g)
      ?.join('-') ?? 'x';
  return slug.slice(0, MAX_NAME_LENGTH - end.length).replace(/-$/, '') + end;
}

export const isObjectName = (text: string): boolean => objectNameProblem(text, '') === undefined;

export function zoneName(domain: Name): string {
  const name = domain.slice(0, -1);
  return name.length <= MAX_NAME_LENGTH && isObjectName(name) ? name : objectName(name, '', domain);
}

/** A text with nothing to escape reads better without its quotes. */
const valueOf = ({ type, data }: Imported) =>
  type === 'TXT' && /^"\w([^"\\]*[^"\\ ])?"$/.test(data) ? data.slice(1, -1) : data;

export function recordManifest(
  record: Imported,
  domain: Name,
  zoneTtl: number | undefined,
  namespace: string,
): DNSRecord {
  const { name, type, ttl } = record;
  const identity = `${domain} ${identityOf(record)}`;
  return {
    kind: 'DNSRecord',
    metadata: { name: objectName(name, `-${type.toLowerCase()}`, identity), namespace },
    spec: {
      record: {
        name: ownerText(name, domain),
        type,
        value: valueOf(record),
        ttl: ttl === zoneTtl ? undefined : ttl?.toString(),
      },
      dnsZoneRef: { name: zoneName(domain) },
    },
  };
}

/** kubectl reads YAML 1.1 and more, where a bare no, 010 or 0X1F is not text. */
function quoted(text: string): Scalar {
  const scalar = new Scalar(text);
  scalar.type = Scalar.QUOTE_SINGLE;
  return scalar;
}

/** An empty namespace is left to kubectl. */
function documentOf(object: DNSZone | DNSRecord): string {
  const { name, namespace } = object.metadata;
  const spec =
    object.kind === 'DNSZone'
      ? object.spec
      : {
          ...object.spec,
          record: {
            ...object.spec.record,
            name: quoted(object.spec.record.name),
            value: quoted(object.spec.record.value ?? ''),
          },
        };
  const manifest = {
    apiVersion: API_VERSION,
    kind: object.kind,
    metadata: { name, namespace: namespace || undefined },
    spec,
  };
  return stringify(manifest, { compat: 'yaml-1.1', lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false });
}

export const toYaml = (objects: readonly (DNSZone | DNSRecord)[]): string => objects.map(documentOf).join('---\n');
