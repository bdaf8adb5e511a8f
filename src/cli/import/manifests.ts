import { createHash } from 'node:crypto';
import { Document, isMap, isScalar, Scalar } from 'yaml';
import { API_VERSION, IMPORT_LABEL } from '../../api/names.ts';
import { objectNameProblem } from '../../api/object-name.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { Name } from '../../dns/name.ts';
import { commentLines, commentText, recordsText } from './inline-yaml.ts';
import type { Layout } from './record-sets.ts';
import { identityOf, ownerText, valueText, type Imported } from './records.ts';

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

/** It is a valid label value too. */
export function zoneName(domain: Name): string {
  const name = domain.slice(0, -1);
  return name.length <= MAX_NAME_LENGTH && isObjectName(name) ? name : objectName(name, '', domain);
}

export const importLabels = (domain: Name): Record<string, string> => ({ [IMPORT_LABEL]: zoneName(domain) });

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
    metadata: { name: objectName(name, `-${type.toLowerCase()}`, identity), namespace, labels: importLabels(domain) },
    spec: {
      record: {
        name: ownerText(name, domain),
        type,
        value: valueText(record),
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
function documentOf(object: DNSZone | DNSRecord): Document {
  const { name, namespace, labels } = object.metadata;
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
    metadata: { name, namespace: namespace || undefined, labels },
    spec,
  };
  return new Document(manifest, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
}

const STYLE = { lineWidth: 0, singleQuote: true };

export const toYaml = (objects: readonly (DNSZone | DNSRecord)[]): string =>
  objects.map((object) => documentOf(object).toString(STYLE)).join('---\n');

export function toInlineYaml(zone: DNSZone, { opening, fields, sets, closing }: Layout): string {
  const document = documentOf({ ...zone, spec: { ...zone.spec, records: undefined } });
  const spec = document.get('spec');
  const pairs = isMap(spec) ? spec.items : [];
  const pairOf = (field: string) => pairs.find(({ key }) => isScalar(key) && key.value === field);
  for (const [field, comments] of fields) {
    const { key, value } = pairOf(field) ?? pairOf('domain') ?? {};
    const text = ` ${commentText(comments.join('; '))}`;
    if (isScalar(value)) value.comment = value.comment ? `${value.comment};${text}` : text;
    else if (isScalar(key)) key.commentBefore = text;
  }
  const head = commentLines(opening, '').join('\n').trim();
  return `${head && `${head}\n`}${document.toString(STYLE)}${recordsText(sets, closing)}`;
}
