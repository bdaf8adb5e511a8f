// The records that someone wrote for a name, and that no query gets.
import { listFindings } from '../../api/finding.ts';
import { keyOf } from '../../api/names.ts';
import type { RecordSetSpec } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import { parseName, ROOT, type Name } from '../../dns/name.ts';
import type { ZonePlan } from '../../rules/plan.ts';
import { zoneKeysOf } from '../../sources/dns-record.ts';
import type { Inventory } from '../../store/inventory.ts';
import type { IndexedZone } from '../../store/zone-index.ts';
import { addressesBehind, subjectOf, type Provenance, type ServedDns } from './served.ts';

export interface UnservedRecord extends Provenance {
  name: Name;
  type?: string;
  cause: string;
}

const servedAs = (zone: DNSZone, { zones }: ServedDns) => [...zones.values()].find((one) => one.zone === zone);

/** Files can hold anything. */
const setOf = (value: unknown): Partial<Record<keyof RecordSetSpec, unknown>> => ({ ...(value as object) });
const typeOf = (set: unknown) => [setOf(set).type].find((type) => typeof type === 'string')?.toUpperCase();

/** A full name that lacks its final dot was meant for this name too. */
function isFor(set: unknown, name: Name, domain: Name): boolean {
  const typed = setOf(set).name;
  if (typeof typed !== 'string') return false;
  return [domain, ROOT].map((origin) => parseName(typed, origin)).some((read) => read.ok && read.value === name);
}

const mentions = (message: string, name: Name) =>
  message.split(/[\s",:]+/).some((word) => word === name || `${word}.` === name);

function skippedHostsAt(name: Name, { zone, content }: IndexedZone, plan: ZonePlan) {
  const claims = content?.names.at(name) ?? [];
  const planned = (plan.ok ? plan.skippedHosts : [])
    .filter(({ object, field, message }) => {
      const own = claims.filter(({ key }) => key === `${object.kind}/${keyOf(object)}`);
      return mentions(message, name) || own.some(({ fields }) => fields.name === field);
    })
    .map(({ object, field, message }) => ({ object: subjectOf(object), field, message }));
  // The agent also sees the sources that this user may not read.
  const reported = (zone.status?.skipped ?? []).flatMap(({ object, field, message }) =>
    object && mentions(message, name) && !planned.some((one) => one.object === object)
      ? { object, field, message }
      : [],
  );
  return [...planned, ...reported].map(({ object, field, message }) => ({ name, object, field, cause: message }));
}

function unservedIn(state: IndexedZone, name: Name, dns: ServedDns): UnservedRecord[] {
  const { zone, content } = state;
  const plan = dns.planOf(zone);
  const off = servedAs(zone, dns) ? undefined : 'this CoreDNS lacks its zone';
  const entries: unknown[] = Array.isArray(zone.spec.records) ? zone.spec.records : [];
  const declared = [
    ...[...dns.inventory.recordsOf(zone)].map((record) => {
      return {
        key: keyOf(record),
        set: record.spec.record,
        object: subjectOf(record),
        field: 'spec.record',
      };
    }),
    ...entries.map((set, at) => {
      return { key: `spec.records[${at}]`, set, object: subjectOf(zone), field: `spec.records[${at}]` };
    }),
  ].filter(({ set }) => isFor(set, name, content?.domain ?? ROOT));
  const lost = declared.flatMap(({ key, set, object, field }) => {
    const outcome = plan.ok ? plan.outcomes.get(key) : undefined;
    const cause = outcome && outcome.state !== 'served' ? outcome.message : off;
    return cause === undefined ? [] : { name, type: typeOf(set), object, field, cause };
  });
  return [...lost, ...skippedHostsAt(name, state, plan)];
}

/** An address has one PTR record, however many names it has. */
function losingPointers(name: Name, zone: DNSZone, dns: ServedDns): UnservedRecord[] {
  const served = servedAs(zone, dns)?.names.at(name) ?? [];
  const why = (host: Name) => {
    if (host.startsWith('*.')) return `${host} has this address, but a wildcard gets no PTR record`;
    return `${host} has this address too. A record at this name comes first, and then the shortest host name`;
  };
  return addressesBehind(name, zone, dns.inventory)
    .filter(({ host }) => (served.length > 0 || host.startsWith('*.')) && served.every(({ data }) => data !== host))
    .map(({ host, object, field }) => ({ name, type: 'PTR', object, field, cause: why(host) }));
}

function zonelessAt(name: Name, inventory: Inventory): UnservedRecord[] {
  return [...inventory.records()].flatMap((record) => {
    const [zone] = zoneKeysOf(record).slice(-1);
    const typed = setOf(record.spec.record).name;
    if (inventory.zoneOf(record) || zone === undefined || typeof typed !== 'string') return [];
    if (!`${name}.`.startsWith(`${typed.toLowerCase()}.`)) return [];
    const place = { object: subjectOf(record), field: 'spec.dnsZoneRef' };
    return { name, type: typeOf(record.spec.record), ...place, cause: `its DNSZone ${zone} was not found` };
  });
}

/** Why this CoreDNS does not have the zone as it is written, if so. */
export function zoneFault({ zone, settings }: IndexedZone, dns: ServedDns): string | undefined {
  const plan = dns.planOf(zone);
  const isServed = servedAs(zone, dns) !== undefined;
  const subject = subjectOf(zone);
  if (!plan.ok) {
    const effect = isServed ? 'so its last good version is served' : 'so it is not served';
    return `${subject} is invalid, ${effect}: ${listFindings(plan.problems)}`;
  }
  if (isServed) return undefined;
  const { connectorName } = settings;
  if (connectorName === undefined) return `${subject} has no spec.connectorName, so nothing serves it`;
  if (!dns.inventory.connector(zone.metadata.namespace, connectorName))
    return `there is no DNSConnector ${connectorName}, so nothing serves ${subject}`;
  return connectorName === dns.connectorName
    ? `CoreDNS has not loaded ${subject} yet`
    : `${subject} is served by another CoreDNS, that of DNSConnector ${connectorName}`;
}

export const zonesAround = (name: Name, { inventory, namespace }: ServedDns): IndexedZone[] =>
  inventory.zoneData.index.enclosing(name).filter(({ zone }) => zone.metadata.namespace === namespace);

export function unservedAt(name: Name, dns: ServedDns): UnservedRecord[] {
  return [
    ...zonesAround(name, dns).flatMap((state) => [
      ...unservedIn(state, name, dns),
      ...losingPointers(name, state.zone, dns),
    ]),
    ...zonelessAt(name, dns.inventory),
  ];
}
