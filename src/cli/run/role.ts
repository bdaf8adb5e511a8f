// What the webhook and the agent are given.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { ClusterCache } from '../../kube/cache.ts';
import type { KubeClient } from '../../kube/client.ts';
import type { Readiness } from '../../runtime/health.ts';
import { messageOf, type Log } from '../../runtime/log.ts';
import type { Metrics } from '../../runtime/metrics.ts';
import type { ClusterFlags } from '../cluster-flags.ts';
import { UsageError } from '../usage.ts';

export type ProcessRole = 'webhook' | 'agent';

export interface RunFlags extends ClusterFlags {
  watchNamespaces?: string[];
  clusterWide?: boolean;
  healthPort: number;
  logLevel: string;
  port: number;
  tlsDir?: string;
  /** In seconds, like the next two. */
  caLifetime: number;
  certLifetime: number;
  shutdownDelay?: number;
}

/** What the webhook and the agent share in a process. */
export interface Process {
  flags: RunFlags;
  namespace: string;
  inPod: boolean;
  client: KubeClient;
  cache: ClusterCache;
  log: Log;
  metrics: Metrics;
  checks: Readiness[];
  /** Aborts on SIGTERM. */
  terminating: AbortSignal;
  /** Aborts when every role has stopped. */
  stopped: AbortSignal;
}

export async function listen(server: Server, port: number, flag: string): Promise<void> {
  try {
    await once(server.listen(port), 'listening');
  } catch (error) {
    throw new UsageError(`cannot listen on port ${port}: ${messageOf(error)}. Choose another with ${flag}.`);
  }
}
