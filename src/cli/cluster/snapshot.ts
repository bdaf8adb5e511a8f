// One namespace of a cluster, read once into an inventory.
import type { Resource } from '../../api/kinds.ts';
import type { DNSRecord } from '../../api/record.ts';
import { WORKLOAD_KINDS, type ConfigMap, type Namespace, type Workload } from '../../coredns/objects.ts';
import type { Stored } from '../../store/affected.ts';
import { Inventory } from '../../store/inventory.ts';
import { UsageError } from '../usage.ts';
import { unless, type Session } from './session.ts';

export interface Snapshot {
  namespace: string;
  inventory: Inventory;
  /** Those of the namespace, and those of others that name one of its zones. */
  records: DNSRecord[];
  namespaces: Namespace[];
  /** A zone is shared, and we may not read the other namespaces. */
  partial: boolean;
}

export const PARTIAL = 'You may not list DNSRecords and Namespaces cluster-wide, so those of shared zones are missing.';

export function snapshotOf(namespace: string, objects: readonly Stored[], partial = false): Snapshot {
  const inventory = new Inventory({ namespaces: [namespace], clusterWide: true });
  for (const object of objects) inventory.put(object);
  const records = [...inventory.records()].filter(
    (record) => record.metadata.namespace === namespace || inventory.zoneOf(record),
  );
  return { namespace, inventory, records, namespaces: objects.filter((one) => one.kind === 'Namespace'), partial };
}

/** Undefined if the kind's CRD is missing. The CRDs let `spec` be absent, and the rules do not. */
export async function listOurs<T extends Resource>(
  { client }: Session,
  kind: T['kind'],
  namespace?: string,
): Promise<T[] | undefined> {
  const found = await unless([404], client.list<T>(kind, namespace), undefined);
  return found?.map((object) => ({ ...object, spec: (object as Partial<T>).spec ?? {} }));
}

/** What CoreDNS is made of. */
export async function listServers({ client, namespace }: Session): Promise<(ConfigMap | Workload)[]> {
  const kinds = ['ConfigMap', ...WORKLOAD_KINDS] as const;
  return (await Promise.all(kinds.map((kind) => client.list<ConfigMap | Workload>(kind, namespace)))).flat();
}

export async function required(session: Session, kind: Resource['kind'], namespace?: string): Promise<Resource[]> {
  const found = await listOurs(session, kind, namespace);
  if (found) return found;
  throw new UsageError(`this cluster has no ${kind} CRD. Install Zonewarden, or choose another cluster with --context`);
}

export async function readSnapshot(session: Session): Promise<Snapshot> {
  const { client, namespace } = session;
  // Alone and first, so that a cluster that cannot be used always gives the same cause.
  const zones = await required(session, 'DNSZone', namespace);
  const [connectors, servers, everywhere] = await Promise.all([
    required(session, 'DNSConnector', namespace),
    listServers(session),
    unless([403], Promise.all([required(session, 'DNSRecord'), client.list<Namespace>('Namespace')]), undefined),
  ]);
  const rest = everywhere?.flat() ?? (await required(session, 'DNSRecord', namespace));
  const shared = zones.some((zone) => zone.kind === 'DNSZone' && zone.spec.access?.length);
  return snapshotOf(namespace, [...servers, ...connectors, ...zones, ...rest], shared && !everywhere);
}

/** One for each namespace that has a connector or a zone. A record goes with its zone, or else where it can be shown. */
export function snapshotsOf(fallback: string, objects: readonly Stored[]): Snapshot[] {
  const homes = homesOf(objects);
  if (homes.length === 0) homes.push(fallback);
  const inventory = new Inventory({ namespaces: homes, clusterWide: true });
  for (const object of objects) inventory.put(object);
  const homeOf = (record: DNSRecord) => {
    const { namespace } = (inventory.zoneOf(record) ?? record).metadata;
    return homes.includes(namespace) ? namespace : homes[0];
  };
  const namespaces = objects.filter((one) => one.kind === 'Namespace');
  return homes.map((namespace) => {
    const records = [...inventory.records()].filter((record) => homeOf(record) === namespace);
    return { namespace, inventory, records, namespaces, partial: false };
  });
}

function homesOf(objects: readonly Stored[]): string[] {
  const own = objects.filter(({ kind }) => kind === 'DNSZone' || kind === 'DNSConnector');
  return [...new Set(own.map(({ metadata }) => metadata.namespace))].sort();
}

export async function readAllSnapshots(session: Session): Promise<Snapshot[]> {
  const zones = await required(session, 'DNSZone');
  const [connectors, records] = await Promise.all([required(session, 'DNSConnector'), required(session, 'DNSRecord')]);
  const servers = await Promise.all(
    homesOf([...zones, ...connectors]).map((namespace) => listServers({ ...session, namespace })),
  );
  return snapshotsOf(session.namespace, [...servers.flat(), ...connectors, ...zones, ...records]);
}
