// Objects as a person would have written them, in an order in which they apply.
import type { Resource } from '../../api/kinds.ts';
import { API_VERSION, byAge, keyOf } from '../../api/names.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import { formatFinding } from '../../api/finding.ts';
import { reviewStored } from '../../rules/review.ts';
import { LAST_APPLIED, sizeAdvice } from '../check/size.ts';
import { PARTIAL, type Snapshot } from '../cluster/snapshot.ts';
import { oneLine } from '../cluster/terminal.ts';
import { recordsText } from '../import/inline-yaml.ts';
import { fold } from './fold.ts';
import type { Exported } from './selection.ts';
import { toYaml } from './yaml.ts';

function keeping(map: Record<string, string> = {}, wanted: (key: string) => boolean) {
  const entries = Object.entries(map).filter(([key]) => wanted(key));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function specOf(object: Resource, unixSeconds: number): object {
  if (object.kind === 'DNSRecord') {
    const { dnsZoneRef } = object.spec as Partial<DNSRecord['spec']>;
    return { ...object.spec, dnsZoneRef: dnsZoneRef && { name: dnsZoneRef.name, namespace: dnsZoneRef.namespace } };
  }
  // Another cluster starts serials at the time. One that is ahead of it would fall, and secondaries would not follow.
  const serial = object.kind === 'DNSZone' ? Number(object.status?.currentZoneSerial) : 0;
  const ahead = object.kind === 'DNSZone' && serial > Math.max(unixSeconds, object.spec.minimumSerial ?? 0);
  return ahead ? { ...object.spec, minimumSerial: serial } : object.spec;
}

function manifestOf(object: Resource, unixSeconds: number): object {
  const { name, namespace, labels, annotations } = object.metadata;
  return {
    apiVersion: API_VERSION,
    kind: object.kind,
    metadata: { name, namespace, labels, annotations: keeping(annotations, (key) => key !== LAST_APPLIED) },
    spec: specOf(object, unixSeconds),
  };
}

/** The namespaces of shared records, with just the labels that grants look at. */
function guestNamespaces(snapshot: Snapshot, zones: readonly DNSZone[], records: readonly DNSRecord[]): object[] {
  const selectors = zones.flatMap(({ spec }) => (spec.access ?? []).map((grant) => ({ ...grant.namespaceSelector })));
  const keys = new Set(
    selectors.flatMap(({ matchLabels = {}, matchExpressions = [] }) => [
      ...Object.keys(matchLabels),
      ...matchExpressions.map(({ key }) => key),
    ]),
  );
  const guests = new Set(records.map(({ metadata }) => metadata.namespace));
  return snapshot.namespaces
    .filter(({ metadata }) => guests.has(metadata.name) && metadata.name !== snapshot.namespace)
    .map(({ metadata: { name, labels } }) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name, labels: keeping(labels, (key) => keys.has(key)) },
    }));
}

/** With `everything`, also connectors that have no zone, and records that have none. */
export function exportManifests(
  snapshot: Snapshot,
  zones: readonly DNSZone[],
  { everything, unixSeconds, inline }: { everything: boolean; unixSeconds: number; inline?: boolean },
): Exported {
  const { inventory } = snapshot;
  const result: Exported = { files: [], gaps: snapshot.partial ? [PARTIAL] : [], notes: [] };
  const staying = <T extends Resource>(objects: Iterable<T>) =>
    [...objects].filter(({ metadata }) => !metadata.deletionTimestamp).sort(byAge);
  const documentOf = (object: Resource) => {
    const text = toYaml(manifestOf(object, unixSeconds));
    const { problems } = reviewStored(object, inventory);
    if (problems.length === 0) return `---\n${text}`;
    const why = `${object.kind} ${keyOf(object)} would be refused, so it is commented out: ${problems.map(formatFinding).join('; ')}`;
    result.gaps.push(why);
    return `${oneLine(why)}\n---\n${text}`.replace(/^(?=.)/gm, '# ');
  };
  const sound = (object: Resource) => reviewStored(object, inventory).problems.length === 0;
  const documentsOf = (zone: DNSZone, records: readonly DNSRecord[]) => {
    if (!inline || !sound(zone)) {
      const advice = sizeAdvice(zone);
      if (advice) result.notes.push(advice);
      return [zone, ...records].map(documentOf);
    }
    const { sets, rest, notes } = fold(zone, records, sound);
    result.notes.push(...notes);
    const head = toYaml(manifestOf({ ...zone, spec: { ...zone.spec, records: undefined } }, unixSeconds));
    return [`---\n${head}${sets.length > 0 ? recordsText(sets) : ''}`, ...rest.map(documentOf)];
  };
  // kubectl applies the files of a folder by name.
  const add = (path: string, documents: string[]) => {
    if (documents.length > 0) result.files.push({ path, text: documents.join('') });
  };

  const groups = zones.map((zone) => ({ zone, records: staying(inventory.recordsOf(zone)) }));
  const namespaces = guestNamespaces(
    snapshot,
    zones,
    groups.flatMap(({ records }) => records),
  );
  const connectors = staying(inventory.connectors()).filter(
    ({ metadata }) => everything || zones.some(({ spec }) => spec.connectorName === metadata.name),
  );
  add(
    '1-namespaces.yaml',
    namespaces.map((namespace) => `---\n${toYaml(namespace)}`),
  );
  add('2-connectors.yaml', connectors.map(documentOf));
  for (const { zone, records } of groups) add(`3-${zone.metadata.name}.yaml`, documentsOf(zone, records));
  const homeless = everything ? staying(snapshot.records).filter((record) => !inventory.zoneOf(record)) : [];
  add('4-records-without-zone.yaml', homeless.map(documentOf));
  return result;
}
