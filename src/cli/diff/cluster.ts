// Reads all of a cluster that the files can touch.
import { clusterAddresses, servicesIn } from '../../admission/cluster-addresses.ts';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { Namespace } from '../../coredns/objects.ts';
import { splitKey } from '../../api/names.ts';
import { zoneKeysOf } from '../../sources/dns-record.ts';
import type { Stored } from '../../store/affected.ts';
import { readInstallation, scopeOf } from '../cluster/installation.ts';
import { unless, type Session } from '../cluster/session.ts';
import { listServers, PARTIAL, required } from '../cluster/snapshot.ts';
import { readSources } from '../cluster/sources.ts';
import type { ClusterState } from './preview.ts';

const isZone = (object: Stored): object is DNSZone => object.kind === 'DNSZone';

export async function readCluster(
  session: Session,
  wanted: readonly Stored[],
): Promise<ClusterState & { notes: string[] }> {
  const namespacesOf = (objects: readonly Stored[]) => objects.map(({ metadata }) => metadata.namespace);
  const inEach = async <T>(namespaces: string[], list: (namespace: string) => Promise<T[]>) =>
    (await Promise.all([...new Set(namespaces)].map(list))).flat();
  const records = wanted.filter((one): one is DNSRecord => one.kind === 'DNSRecord');
  const own = namespacesOf(wanted.filter(({ kind }) => kind === 'DNSZone' || kind === 'DNSConnector'));
  const named = [
    session.namespace,
    ...own,
    ...records.flatMap((one) => zoneKeysOf(one).slice(-1)).map((key) => splitKey(key)[0]),
  ];

  const zones =
    (await unless([403], required(session, 'DNSZone'), undefined)) ??
    (await inEach(named, (namespace) => required(session, 'DNSZone', namespace)));
  const homes = [...own, ...namespacesOf(zones)];
  const [servers, everywhere, sources, installation] = await Promise.all([
    inEach<Stored>(homes, async (namespace) => [
      ...(await listServers({ ...session, namespace })),
      ...(await required(session, 'DNSConnector', namespace)),
    ]),
    unless(
      [403],
      Promise.all([required(session, 'DNSRecord'), session.client.list<Namespace>('Namespace')]),
      undefined,
    ),
    readSources(session, [...zones, ...wanted].filter(isZone)),
    readInstallation(session),
  ]);
  const rest =
    everywhere?.flat() ??
    (await inEach([...homes, ...namespacesOf(records)], (namespace) => required(session, 'DNSRecord', namespace)));
  const partial = !everywhere && zones.filter(isZone).some(({ spec }) => spec.access?.length);
  const scope = scopeOf(installation);
  const newZones = wanted.filter(isZone);
  const services = await inEach(namespacesOf(newZones.filter(({ spec }) => spec.forwardTo)), async (namespace) => [
    [namespace, await servicesIn(session.client, namespace)] as const,
  ]);
  const hasReverse = newZones.some(({ spec }) => /arpa/i.test(spec.domain));
  return {
    objects: [...servers, ...zones, ...rest, ...sources.objects],
    // Without the Namespaces no grant can be judged, which is what an open scope means to the rules.
    scope: partial ? {} : scope,
    addresses: hasReverse ? await clusterAddresses(session.client)() : [],
    services: new Map(services),
    notes: [...(partial ? [PARTIAL] : []), ...sources.notes],
  };
}
