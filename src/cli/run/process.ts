import { version } from '../../../package.json';
import { ClusterCache } from '../../kube/cache.ts';
import { healthServer, type Readiness } from '../../runtime/health.ts';
import { keepHeapSmall } from '../../runtime/heap.ts';
import { createLog } from '../../runtime/log.ts';
import { createMetrics } from '../../runtime/metrics.ts';
import { childOf, terminationSignal } from '../../runtime/shutdown.ts';
import { connect } from '../connect.ts';
import { listen, type ProcessRole, type RunFlags } from './role.ts';

const loadRole = async (role: ProcessRole) =>
  role === 'webhook' ? (await import('./webhook.ts')).runWebhook : (await import('./agent.ts')).runAgent;

export async function runProcess(roles: ProcessRole[], flags: RunFlags): Promise<void> {
  keepHeapSmall();
  const { client, transport, namespace, inPod } = await connect(flags);
  // Before anything can be ready, so that each role has added its own check by then.
  const runners = await Promise.all(roles.map(loadRole));
  const log = createLog(flags.logLevel);
  const metrics = createMetrics();
  const terminating = childOf(terminationSignal());
  const stopped = childOf();
  const checks: Readiness[] = [() => (terminating.signal.aborted ? 'stopping' : undefined)];
  const health = healthServer(checks, metrics);
  await listen(health, flags.healthPort, '--health-port');

  const scope = { namespaces: flags.watchNamespaces ?? [namespace], clusterWide: flags.clusterWide ?? false };
  const cache = new ClusterCache(
    client,
    {
      ...scope,
      home: roles.includes('webhook') ? namespace : undefined,
      depth: roles.includes('agent') ? 'agent' : 'webhook',
    },
    log,
    stopped.signal,
  );
  checks.push(() => cache.waitingFor());
  log.info({ version, roles, server: transport.server.origin, ...scope }, 'starting');

  const shared = {
    flags,
    namespace,
    inPod,
    client,
    cache,
    log,
    metrics,
    checks,
    terminating: terminating.signal,
    stopped: stopped.signal,
  };
  // A role that fails takes the other with it, in good order.
  const results = await Promise.allSettled(runners.map((run) => run(shared).finally(() => terminating.abort())));
  stopped.abort();
  health.close().closeAllConnections();
  transport.close();
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  log.info('stopped');
}
