// What the agent's parts ask for, and what they are given. None of them touches a queue: `agent.ts` does.
import { keyOf } from '../api/names.ts';
import type { ClusterCache } from '../kube/cache.ts';
import type { KubeClient } from '../kube/client.ts';
import type { Events } from '../kube/events.ts';
import type { WorkQueue } from '../kube/queue.ts';
import type { Log } from '../runtime/log.ts';
import type { Metrics } from '../runtime/metrics.ts';
import type { Owner } from '../sources/kind.ts';
import type { Inventory } from '../store/inventory.ts';
import type { ConfigMapWriter } from './config-maps.ts';

export type QueueName =
  'zone' | 'connector' | 'announce' | 'zone-status' | 'connector-status' | 'record-status' | 'old-finalizer';

/** A pass that is called for. */
export interface Work {
  queue: QueueName;
  key: string;
  afterMs?: number;
  urgent?: boolean;
  /** For a zone: the record or source whose change calls for it. */
  author?: Owner;
  /** The pass that asks goes on once that one has run, or after this long. */
  awaitMs?: number;
}

/** A pass yields the work that it calls for as it goes. */
export type Pass = Iterable<Work> | AsyncIterable<Work>;

export type QueueStates = Record<QueueName, Pick<WorkQueue, 'has' | 'backlog'>>;

export const workOn = (queue: QueueName, object: Parameters<typeof keyOf>[0], afterMs?: number): Work => ({
  queue,
  key: keyOf(object),
  afterMs,
});

/** The ways to read and to write. They hold nothing that a pass has decided. */
export interface Io {
  inventory: Inventory;
  cache: Pick<ClusterCache, 'options' | 'workable' | 'waitingFor' | 'unreadSources' | 'pods'>;
  client: KubeClient;
  configMaps: ConfigMapWriter;
  events: Events;
  log: Log;
  metrics: Metrics;
}
