import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { startAgent } from '../../agent/agent.ts';
import { Election } from '../../kube/lease.ts';
import type { Process } from './role.ts';

export async function runAgent({ namespace, inPod, client, cache, log, metrics, terminating }: Process): Promise<void> {
  // A container that restarts in its pod takes its own Lease back without waiting for it to expire.
  const identity = inPod ? (process.env.HOSTNAME ?? hostname()) : `${hostname()}-${randomUUID().slice(0, 8)}`;
  const lead = (signal: AbortSignal) => {
    metrics.leader.set(1);
    signal.addEventListener('abort', () => metrics.leader.set(0));
    startAgent({ client, cache, log, metrics, signal });
  };
  await new Election(client, { namespace, name: 'zonewarden-agent', identity, lead }, log).run(terminating);
}
