// What one CoreDNS serves: its blocks, their zone files, and the object behind each record.
import { storedFile } from '../../agent/zone/storage.ts';
import { keyOf } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { Config } from '../../coredns/config.ts';
import { wildcardsOver, type Override } from '../../coredns/overrides.ts';
import { Detours } from '../../coredns/plugins/detours.ts';
import type { ZoneBlock } from '../../coredns/zone-blocks.ts';
import { ptrOwner } from '../../dns/address.ts';
import type { Name } from '../../dns/name.ts';
import { planZone, type ZonePlan } from '../../rules/plan.ts';
import { isServed } from '../../rules/routes.ts';
import type { Inventory } from '../../store/inventory.ts';
import { isDerived, isInline, type Claim } from '../../zone/claim.ts';
import { NameTree } from '../../zone/name-tree.ts';
import { isRecordLine, linesOfFile, overrideOfLine } from '../../zone/overlay.ts';

export interface FileRecord {
  name: Name;
  ttl: number;
  type: string;
  data: string;
}

/** Where something is written. */
export interface Provenance {
  /** Such as `DNSRecord kube-system/www`. */
  object: string;
  field: string;
}

export interface ServedZone {
  zone: DNSZone;
  block: ZoneBlock;
  /** Every line of the file. */
  names: NameTree<FileRecord>;
  /** Those that an object stands for: not the copies and the proof that an overlay adds. */
  records: FileRecord[];
  overrides: ReadonlySet<Override>;
}

export interface ServedDns {
  inventory: Inventory;
  namespace: string;
  connectorName: string;
  config: Config;
  detours?: Detours;
  zones: ReadonlyMap<Name, ServedZone>;
  /** Each zone is planned once, however often it is asked about. */
  planOf: (zone: DNSZone) => ZonePlan;
}

/** `desired`: what the objects ask for. `published`: what the agent has written, and CoreDNS has loaded. */
export type Stage = 'desired' | 'published';

export const subjectOf = (object: { kind: string; metadata: { namespace: string; name: string } }): string =>
  `${object.kind} ${object.metadata.namespace ? keyOf(object) : object.metadata.name}`;

export const formatRecord = ({ name, ttl, type, data }: FileRecord): string => `${name} ${ttl} IN ${type} ${data}`;

export function recordOfLine(line: string): FileRecord | undefined {
  const bare = isRecordLine(line) ? line : line.slice(0, line.lastIndexOf(' ; '));
  // A name may hold an escaped space.
  const [, name, ttl, type = '', data = ''] = /^((?:\\.|[^\\ ])+) (\d+) IN (\S+) (.*)$/.exec(bare) ?? [];
  return name === undefined ? undefined : { name, ttl: Number(ttl), type, data };
}

function servedZone(zone: DNSZone, block: ZoneBlock, text: string): ServedZone {
  const { domain } = block;
  const names = new NameTree<FileRecord>(domain);
  const all = text.split('\n').flatMap((line) => recordOfLine(line) ?? []);
  for (const record of all) names.add(record.name, record);
  if (!block.overlay && !block.forward) return { zone, block, names, records: all, overrides: new Set() };
  const lines = block.overlay ? linesOfFile({ domain, text, serial: 0 }).records : [];
  const records = lines.flatMap((line) => recordOfLine(line) ?? []);
  return { zone, block, names, records, overrides: new Set(lines.map(overrideOfLine)) };
}

function publishedZone(zone: DNSZone, inventory: Inventory): ServedZone | undefined {
  const file = storedFile(inventory, zone);
  const connector = inventory.connector(zone.metadata.namespace, zone.spec.connectorName ?? '');
  const block = connector?.status?.corefile?.live?.zones.find(({ domain }) => domain === file?.domain);
  return file && block && servedZone(zone, block, file.text);
}

/** A zone that breaks a rule keeps its last good version. */
function desiredZone(zone: DNSZone, plan: ZonePlan, inventory: Inventory): ServedZone | undefined {
  if (!plan.ok) return publishedZone(zone, inventory);
  const serial = storedFile(inventory, zone)?.serial ?? (zone.spec.minimumSerial || 1);
  return plan.blocks.map((block) => servedZone(zone, block, plan.render(serial)))[0];
}

export function servedDns(inventory: Inventory, namespace: string, connectorName: string, stage: Stage): ServedDns {
  const { config, detours } = inventory.servers.serverOf(namespace, connectorName);
  const loaded = inventory.connector(namespace, connectorName)?.status?.corefile?.live?.plugins ?? [];
  const wanted = inventory.servers.live(namespace, connectorName)?.spec.corednsZoneEnaledPlugins;
  const plans = new Map<DNSZone, ZonePlan>();
  const planOf = (zone: DNSZone) => {
    const plan = plans.get(zone) ?? planZone(zone, inventory);
    plans.set(zone, plan);
    return plan;
  };
  const zones = inventory.zoneData.index
    .ofConnector(namespace, connectorName)
    .flatMap(
      ({ zone }) =>
        (stage === 'desired' ? desiredZone(zone, planOf(zone), inventory) : publishedZone(zone, inventory)) ?? [],
    );
  return {
    inventory,
    namespace,
    connectorName,
    config,
    planOf,
    detours: stage === 'published' ? Detours.of(loaded) : detours.find(({ lines }) => String(lines) === String(wanted)),
    // Of two zones with one domain, the older is served.
    zones: new Map(zones.reverse().map((one) => [one.block.domain, one])),
  };
}

export function provenanceOfClaim(claim: Claim, zone: DNSZone): Provenance {
  const { key, fields } = claim;
  if (key === '') return { object: subjectOf(zone), field: 'spec.primaryNS' };
  if (isInline(key)) return { object: subjectOf(zone), field: fields.value };
  return { object: isDerived(claim) ? key.replace('/', ' ') : `DNSRecord ${key}`, field: fields.value };
}

/** The addresses of `reverseFrom` that have their PTR record at this name, among those of one host or of all. */
export function addressesBehind(name: Name, zone: DNSZone, inventory: Inventory, host?: Name) {
  const state = inventory.zoneData.stateFor(zone);
  const domain = state.content?.domain ?? '';
  return inventory.zoneData.index.forwardZonesOf(state).flatMap(({ zone: forward, content }) =>
    [...((host === undefined ? content?.names.all() : content?.names.at(host)) ?? [])]
      .filter(({ record }) => ['A', 'AAAA'].includes(record.type) && ptrOwner(record.data, domain) === name)
      .filter((claim) => content && isServed(claim, content))
      .map((claim) => ({ host: claim.record.name, ...provenanceOfClaim(claim, forward) })),
  );
}

/** Empty for a record of the last good file that no object asks for any more. */
export function provenanceOf(record: FileRecord, { zone, block }: ServedZone, inventory: Inventory): Provenance[] {
  const { name, type, data } = record;
  if (type === 'SOA') return [{ object: subjectOf(zone), field: 'spec' }];
  const { content } = inventory.zoneData.stateFor(zone);
  if (!content) return [];
  for (const owner of [name, ...(block.overlay ? wildcardsOver(name) : [])]) {
    const claims = content.names
      .at(owner)
      .filter(({ record: other }) => other.type === type && (other.generic ?? other.data) === data)
      .filter((claim) => isServed(claim, content));
    if (claims.length > 0) return claims.map((claim) => provenanceOfClaim(claim, zone));
  }
  const addresses = type === 'PTR' ? addressesBehind(name, zone, inventory, data) : [];
  return addresses.map(({ object, field }) => ({ object, field: `${field}, through reverseFrom` }));
}
