import type { Static } from '@sinclair/typebox';
import type { Metadata } from '../coredns/objects.ts';
import { commonStatus } from './conditions.ts';
import { flag, object, optional, text, textOrInteger, texts } from './schema.ts';

const unused = () => optional(text('Part of an ObjectReference. Not read.'));

export const recordSetSchema = object('The records of one name and type.', {
  name: text('The name as in a zone file: www, @, *.apps, _sip._tcp, or absolute with the final dot.'),
  type: text('The record type in any letter case, such as A, AAAA, CNAME, MX, TXT or SRV.'),
  value: optional(
    text(
      'The data as in a zone file, such as "10 mail.example.com.". A TXT value with no opening quote is one literal text.',
    ),
  ),
  values: optional(texts('In place of value: the data of several records, which are admitted and served together.')),
  ttl: optional(
    textOrInteger('How long resolvers may cache the record: 300, "300" or 1h30m. The default is the ttl of the zone.'),
  ),
});
export type RecordSetSpec = Static<typeof recordSetSchema>;

export const recordSpec = object('The record, and the zone that it belongs to.', {
  record: recordSetSchema,
  dnsZoneRef: object('The DNSZone that holds the record.', {
    name: text('The name of the DNSZone.'),
    namespace: optional(
      text('The namespace of a shared DNSZone. A zone of that name in the namespace of the record always wins.'),
    ),
    apiVersion: unused(),
    kind: unused(),
    uid: unused(),
    resourceVersion: unused(),
    fieldPath: unused(),
  }),
});

export const recordStatus = object('What became of the record.', {
  ...commonStatus,
  generatedRecord: optional(text('The lines that stand for the record in the zone file, one for each value.')),
  valueSummary: optional(text('The start of a long value, or of several, for kubectl get.')),
  validationPassed: optional(flag('Whether the record follows the rules.')),
});

export interface DNSRecord {
  kind: 'DNSRecord';
  metadata: Metadata;
  spec: Static<typeof recordSpec>;
  status?: Static<typeof recordStatus>;
}
