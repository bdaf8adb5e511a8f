import type { Resource } from '../api/kinds.ts';

import type { Cached } from '../kube/cache.ts';

/** What we admit is normally in the cache within milliseconds. It never arrives if a later check refuses it. */
const LONGEST_WAIT_MS = 500;

const idOf = ({ kind, metadata }: Cached): string => `${kind}/${metadata.namespace}/${metadata.name}`;

/** Objects of one topic can conflict. Records have one a name, so that a bulk apply waits for nothing. */
function topicOf(object: Cached): string {
  if (object.kind !== 'DNSRecord') return '';
  const { record, dnsZoneRef } =
    (object as { spec?: { record?: { name?: unknown }; dnsZoneRef?: { name?: unknown } } }).spec ?? {};
  return `${String(dnsZoneRef?.name)}/${String(record?.name).toLowerCase().split('.', 1).join()}`;
}

/**
 * What this replica has admitted and its cache does not show yet. The second object of a file arrives sooner than the
 * watch reports the first, and must be judged against it all the same.
 */
export class InFlight {
  private readonly byId = new Map<string, { generation: number; land: () => void }>();
  private readonly byTopic = new Map<string, Set<Promise<void>>>();

  expect(object: Cached): void {
    const id = idOf(object);
    const topic = topicOf(object);
    this.byId.get(id)?.land();
    const flights = this.byTopic.get(topic) ?? new Set();
    const flight = new Promise<void>((resolve) => {
      const land = () => {
        clearTimeout(timer);
        this.byId.delete(id);
        flights.delete(flight);
        if (flights.size === 0) this.byTopic.delete(topic);
        resolve();
      };
      const timer = setTimeout(land, LONGEST_WAIT_MS).unref();
      this.byId.set(id, { generation: object.metadata.generation ?? 0, land });
    });
    this.byTopic.set(topic, flights.add(flight));
  }

  cached(object: Cached): void {
    const flight = this.byId.get(idOf(object));
    if (flight && (object.metadata.generation ?? 0) >= flight.generation) flight.land();
  }

  /** Resolves when all that could bear on this object is in the cache. */
  async landed(object: Resource): Promise<void> {
    await Promise.all([...(this.byTopic.get('') ?? []), ...(this.byTopic.get(topicOf(object)) ?? [])]);
  }
}
