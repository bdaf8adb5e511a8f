// The difference between what two states of a cluster serve.
import { keyOf } from '../../api/names.ts';
import type { Name } from '../../dns/name.ts';
import type { Inventory } from '../../store/inventory.ts';
import { takerOf } from '../explain/route.ts';
import { provenanceOf, servedDns, subjectOf, type FileRecord, type Provenance } from '../explain/served.ts';
import type { ServedDns, ServedZone } from '../explain/served.ts';
import { cutAbove } from '../explain/lookup.ts';

export interface AnswerValue {
  ttl: number;
  data: string;
  from: Provenance[];
}

/** One record set that changes. */
export interface AnswerChange {
  action: 'add' | 'change' | 'remove';
  connector: string;
  zone: string;
  name: Name;
  type: string;
  before: AnswerValue[];
  after: AnswerValue[];
}

/** A change in who takes the queries for a domain. */
export interface RoutingChange {
  connector: string;
  domain: Name;
  before?: string;
  after?: string;
}

/** Each set that a query can get, by its name and type. */
type Sets = Map<string, { zone: ServedZone; records: FileRecord[] }>;

/** A record that something else takes the queries for is in the file, and is no answer. */
function isReached({ name, type }: FileRecord, zone: ServedZone, dns: ServedDns): boolean {
  if (takerOf(dns, name, type).zone !== zone || dns.detours?.route(name, type).taken) return false;
  const cut = cutAbove(zone, name, type);
  return !cut || (cut.is === 'delegation' && type === 'NS' && cut.records[0]?.name === name);
}

function setsOf(dns: ServedDns | undefined): Sets {
  const sets: Sets = new Map();
  for (const zone of dns?.zones.values() ?? []) {
    for (const record of zone.records.filter((one) => dns && isReached(one, zone, dns))) {
      const key = `${record.name} ${record.type}`;
      const set = sets.get(key) ?? { zone, records: [] };
      // The serial rises with every change, and says nothing of its own.
      const data = record.type === 'SOA' ? record.data.replace(/ \d+((?: \d+){4})$/, ' SERIAL$1') : record.data;
      set.records.push({ ...record, data });
      sets.set(key, set);
    }
  }
  return sets;
}

function answerChanges(connector: string, before?: ServedDns, after?: ServedDns): AnswerChange[] {
  const [old, fresh] = [setsOf(before), setsOf(after)];
  const textOf = (sets: Sets, key: string) =>
    String(
      sets
        .get(key)
        ?.records.map(({ ttl, data }) => `${ttl} ${data}\n`)
        .sort(),
    );
  const valuesOf = (sets: Sets, key: string, dns?: ServedDns) => {
    const { zone, records = [] } = sets.get(key) ?? {};
    return records.map((record) => {
      const from = zone && dns ? provenanceOf(record, zone, dns.inventory) : [];
      return { ttl: record.ttl, data: record.data, from };
    });
  };
  return [...new Map([...old, ...fresh])]
    .filter(([key]) => textOf(old, key) !== textOf(fresh, key))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, { zone, records }]) => ({
      action: old.has(key) ? (fresh.has(key) ? 'change' : 'remove') : 'add',
      connector,
      zone: subjectOf(zone.zone),
      name: records[0]?.name ?? '',
      type: records[0]?.type ?? '',
      before: valuesOf(old, key, before),
      after: valuesOf(fresh, key, after),
    }));
}

function routingOf(zone: ServedZone | undefined): string | undefined {
  if (!zone) return undefined;
  const { forward, overlay } = zone.block;
  if (forward) return `forwarded to ${[...forward.to, ...forward.options].join(', ')}`;
  return overlay ? 'an overlay' : 'authoritative';
}

function routingChanges(connector: string, before?: ServedDns, after?: ServedDns): RoutingChange[] {
  return [...new Set([before, after].flatMap((dns) => [...(dns?.zones.keys() ?? [])]))]
    .sort()
    .map((domain) => {
      return {
        connector,
        domain,
        before: routingOf(before?.zones.get(domain)),
        after: routingOf(after?.zones.get(domain)),
      };
    })
    .filter((change) => change.before !== change.after);
}

export function compareServed(before: Inventory, after: Inventory) {
  const connectors = new Map([...before.connectors(), ...after.connectors()].map((one) => [keyOf(one), one.metadata]));
  const pairs = [...connectors].map(([key, { namespace, name }]) => {
    const served = (inventory: Inventory) =>
      inventory.servers.live(namespace, name) && servedDns(inventory, namespace, name, 'desired');
    return [key, served(before), served(after)] as const;
  });
  return {
    answers: pairs.flatMap((pair) => answerChanges(...pair)),
    routing: pairs.flatMap((pair) => routingChanges(...pair)),
  };
}
