import type { DNSConnector } from '../api/connector.ts';
import type { DNSRecord } from '../api/record.ts';
import type { Scope } from '../api/scope.ts';
import type { DNSZone } from '../api/zone.ts';
import type { Config } from '../coredns/config.ts';
import type { ConfigMap, Workload } from '../coredns/objects.ts';
import type { Target } from '../coredns/target.ts';
import type { Parsed } from '../dns/parsed.ts';
import type { WatchedKind } from '../sources/kind.ts';
import { isSourceObject, type SourceObject } from '../sources/registry.ts';
import { affectedZones, zonesDisturbedBy, type Stored } from './affected.ts';
import { Connectors } from './connectors.ts';
import type { IndexedZone } from './zone-index.ts';
import { Zones } from './zones.ts';

/**
 * The one index of all that the rules read, fed by watches or by files. Objects are immutable: a change is a new
 * object, and one that changes only the status keeps its `spec` object.
 */
export class Inventory {
  /** CIDRs of Services and pods. */
  clusterAddresses: readonly string[] = [];
  /** The Services of the namespace whose zone is being admitted, if it forwards. */
  services: readonly { selector: Record<string, string>; addresses: string[] }[] = [];
  /** For the rules. Other callers use the methods. */
  readonly servers = new Connectors();
  readonly zoneData: Zones;
  /** The zones whose CoreDNS or derived records changed when this object came or went. */
  private readonly disturbed = new WeakMap<object, IndexedZone[]>();

  constructor(readonly scope: Scope) {
    this.zoneData = new Zones(scope);
  }

  put(object: Stored): void {
    this.set(object, true);
  }

  remove(object: Stored): void {
    this.set(object, false);
  }

  connector(namespace: string, name: string): DNSConnector | undefined {
    return this.servers.connectors.get(namespace, name);
  }

  zone(namespace: string, name: string): DNSZone | undefined {
    return this.zoneData.stored.get(namespace, name);
  }

  record(namespace: string, name: string): DNSRecord | undefined {
    return this.zoneData.records.get(`${namespace}/${name}`);
  }

  configMap(namespace: string, name: string): ConfigMap | undefined {
    return this.servers.configMaps.get(namespace, name);
  }

  connectors(namespace?: string): DNSConnector[] {
    return this.servers.connectors.list(namespace);
  }

  zones(namespace?: string): DNSZone[] {
    return this.zoneData.stored.list(namespace);
  }

  records(): Iterable<DNSRecord> {
    return this.zoneData.records.values();
  }

  configMaps(namespace: string): ConfigMap[] {
    return this.servers.configMaps.list(namespace);
  }

  workloads(namespace: string): Workload[] {
    return this.servers.workloads.list(namespace);
  }

  /** Oldest first, and none that is being deleted. */
  zonesOf({ metadata }: DNSConnector): DNSZone[] {
    return this.zoneData.index.ofConnector(metadata.namespace, metadata.name).map(({ zone }) => zone);
  }

  /** A zone that is being deleted has no records. */
  zoneOf(record: DNSRecord): DNSZone | undefined {
    return this.zoneData.stateOf(record)?.zone;
  }

  /** Also for a zone that was just removed. */
  *recordsOf(zone: DNSZone): Iterable<DNSRecord> {
    for (const [, record] of this.zoneData.recordsOf(zone)) yield record;
  }

  target(connector: DNSConnector): Parsed<Target> {
    return this.servers.target(connector);
  }

  config(connector: DNSConnector): Parsed<Config> {
    return this.servers.config(connector);
  }

  /** The stored zones whose plan may depend on the object. Ask after put or remove, with the old and the new version. */
  zonesAffectedBy(object: Stored): DNSZone[] {
    return affectedZones(object, this.disturbed.get(object) ?? [], this.zoneData, this.servers);
  }

  /** The part of those that even a change of its status can reach. */
  zonesDisturbedBy(object: Stored): DNSZone[] {
    return (this.disturbed.get(object) ?? []).map(({ zone }) => zone);
  }

  /** The kinds to watch: those that a zone asks for, and those that they look up. */
  wantedWatches(): WatchedKind<SourceObject>[] {
    return [...new Set([...this.zoneData.index.all()].flatMap(({ settings }) => settings.watches))];
  }

  private set(object: Stored, present: boolean): void {
    const { zoneData } = this;
    const kept = <T>(value: T) => (present ? value : undefined);
    if (object.kind === 'DNSRecord') zoneData.setRecord(object.metadata, kept(object));
    else if (object.kind === 'DNSZone') zoneData.setZone(object.metadata, kept(object));
    else if (object.kind === 'Namespace') {
      const labels = kept(object.metadata.labels ?? {});
      zoneData.setLabels(object.metadata.name, labels);
      const zones = zoneData.sources.setLabels(object.metadata.name, labels);
      if (zones.length > 0) this.disturbed.set(object, zones);
    } else {
      const zones = isSourceObject(object)
        ? zoneData.sources.set(object, present)
        : zonesDisturbedBy(() => this.servers.set(object, present), object.metadata.namespace, this.servers, zoneData);
      if (zones.length > 0) this.disturbed.set(object, zones);
    }
  }
}
