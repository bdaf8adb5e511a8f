// Which zones to plan again after a change.
import type { Resource } from '../api/kinds.ts';
import { keyOf } from '../api/names.ts';
import type { DNSZone } from '../api/zone.ts';
import type { ConfigMap, Namespace, Workload } from '../coredns/objects.ts';
import type { SourceObject } from '../sources/registry.ts';
import { MAX_ZONES_PER_CONNECTOR } from '../zone/limits.ts';
import { readZoneSettings } from '../zone/settings.ts';
import type { Connectors } from './connectors.ts';
import { shareServer, type IndexedZone } from './zone-index.ts';
import type { Zones } from './zones.ts';

export type Stored = Resource | ConfigMap | Workload | Namespace | SourceObject;

/** Makes a change to a connector, workload or ConfigMap, and returns the zones that now face a different CoreDNS. */
export function zonesDisturbedBy(
  change: () => void,
  namespace: string,
  servers: Connectors,
  zoneData: Zones,
): IndexedZone[] {
  const zones = zoneData.index.inNamespace(namespace);
  const snapshot = () => {
    const names =
      zones.size === 0 ? [] : [undefined, ...servers.connectors.list(namespace).map(({ metadata }) => metadata.name)];
    return new Map(
      names.map((name) => {
        const { config, ttlCaps, detours, lacksViews } = servers.serverOf(namespace, name);
        return [
          name,
          JSON.stringify([
            config.port,
            config.clusterDomains,
            config.served,
            config.blockZones,
            config.home.configMap,
            ttlCaps,
            lacksViews,
            detours.map(({ lines }) => lines),
          ]),
        ];
      }),
    );
  };
  const before = snapshot();
  change();
  const after = snapshot();
  const differs = (name: string | undefined) =>
    (before.get(name) ?? before.get(undefined)) !== (after.get(name) ?? after.get(undefined));
  if (![...before.keys(), ...after.keys()].some(differs)) return [];
  return [...zones].filter(({ settings }) => differs(settings.connectorName));
}

function aroundZone(zone: DNSZone, { index, scope }: Zones): IndexedZone[] {
  const { namespace, name } = zone.metadata;
  const stored = index.get(keyOf(zone));
  const { origin, configMap, connectorName } = stored?.zone === zone ? stored.settings : readZoneSettings(zone, scope);
  const domain = origin?.soa.domain;
  const related = (other: IndexedZone) => other.zone.metadata.namespace === namespace;
  return [
    ...index.named(name),
    ...index.withConfigMap(namespace, configMap),
    ...index.reversing(zone),
    ...(domain === undefined ? [] : index.enclosing(domain).filter(related)),
    ...(connectorName && index.inNamespace(namespace).size >= MAX_ZONES_PER_CONNECTOR
      ? index.ofConnector(namespace, connectorName).slice(MAX_ZONES_PER_CONNECTOR - 1)
      : []),
  ];
}

function readers(object: Stored, zoneData: Zones): readonly (IndexedZone | undefined)[] {
  switch (object.kind) {
    case 'DNSRecord':
      return [zoneData.stateOf(object)];
    case 'DNSZone':
      return aroundZone(object, zoneData);
    case 'DNSConnector':
      return zoneData.index.ofConnector(object.metadata.namespace, object.metadata.name);
    case 'ConfigMap':
      return zoneData.index.withConfigMap(object.metadata.namespace, object.metadata.name);
    case 'Namespace':
      return zoneData.index.withGrants();
    default:
      return [];
  }
}

export function affectedZones(
  object: Stored,
  disturbed: readonly IndexedZone[],
  zoneData: Zones,
  servers: Connectors,
): DNSZone[] {
  const { index } = zoneData;
  const direct = [...readers(object, zoneData), ...disturbed.map(({ zone }) => index.get(keyOf(zone)))].filter(
    (state) => state !== undefined,
  );
  const reverse = object.kind === 'ConfigMap' ? [] : direct.flatMap(({ zone }) => index.reversing(zone));
  // A loop through a plugin line may pass through any zone of the connector.
  const connectors = new Map(
    object.kind === 'ConfigMap'
      ? []
      : direct.map((one) => [`${one.zone.metadata.namespace}/${one.settings.connectorName ?? ''}`, one]),
  );
  const looping = [...connectors.values()].flatMap(({ zone: { metadata }, settings: { connectorName = '' } }) =>
    servers.detoursAt(metadata.namespace, connectorName).some(({ recurses }) => recurses)
      ? index.ofConnector(metadata.namespace, connectorName)
      : [],
  );
  // A record of an overlay may hide one of the zone above.
  const above = direct.flatMap((one) =>
    one.content?.origin.overlay ? index.enclosing(one.content.domain).filter((other) => shareServer(one, other)) : [],
  );
  const zones = new Set([...direct, ...reverse, ...looping, ...above].map(({ zone }) => zone));
  // A zone that is being deleted is in no index.
  const itself = object.kind === 'DNSZone' && zoneData.stored.get(object.metadata.namespace, object.metadata.name);
  return [...(itself ? zones.add(itself) : zones)];
}
