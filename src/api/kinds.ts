import { connectorSpec, connectorStatus, type DNSConnector } from './connector.ts';
import { recordSpec, recordStatus, type DNSRecord } from './record.ts';
import { zoneSpec, zoneStatus, type DNSZone } from './zone.ts';

export type Resource = DNSConnector | DNSZone | DNSRecord;

const column = (name: string, jsonPath: string, type = 'string') => ({ name, type, jsonPath });
const ready = (field: string) => `.status.conditions[?(@.type=="Ready")].${field}`;
const lastChange = column('Last Change', ready('lastTransitionTime'));
const state = column('State', ready('reason'));
const wideMessage = { ...column('Message', ready('message')), priority: 1 };

/** The one source of the types, the ajv schemas and the CRDs. */
export const KINDS = {
  DNSConnector: {
    plural: 'dnsconnectors',
    shortName: 'dnsc',
    description: 'Attaches the DNSZones that name it to one CoreDNS workload.',
    spec: connectorSpec,
    status: connectorStatus,
    columns: [column('Replicas', '.status.replicaSummary'), lastChange, state, column('Message', ready('message'))],
  },
  DNSZone: {
    plural: 'dnszones',
    shortName: 'dnsz',
    description: 'A DNS zone that CoreDNS answers for.',
    spec: zoneSpec,
    status: zoneStatus,
    columns: [
      column('Domain Name', '.spec.domain'),
      column('Record Count', '.status.recordCount', 'integer'),
      lastChange,
      column('Current Serial', '.status.currentZoneSerial'),
      state,
      wideMessage,
    ],
  },
  DNSRecord: {
    plural: 'dnsrecords',
    shortName: 'dnsr',
    description: 'One record of a DNSZone.',
    spec: recordSpec,
    status: recordStatus,
    columns: [
      column('Record Name', '.spec.record.name'),
      column('Record Type', '.spec.record.type'),
      // status.valueSummary if it is there, else spec.record.value. A path must start with a dot.
      column('Record Value', ".*['valueSummary','record.value']"),
      column('Zone Reference', '.spec.dnsZoneRef.name'),
      lastChange,
      state,
      wideMessage,
    ],
  },
};

export const isOurKind = (kind: unknown): kind is Resource['kind'] =>
  typeof kind === 'string' && Object.hasOwn(KINDS, kind);

/** A change of status or labels is none. Caches keep the `spec` object for as long as it is the same. */
export function isEdit(after: Resource | undefined, before: Resource | undefined): boolean {
  if (!after || !before || after.spec !== before.spec) return true;
  const [now, then] = [after, before].map(({ metadata }) =>
    JSON.stringify([metadata.deletionTimestamp, metadata.annotations]),
  );
  return now !== then;
}
