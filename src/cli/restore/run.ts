import type { DNSConnector } from '../../api/connector.ts';
import { KINDS, type Resource } from '../../api/kinds.ts';
import { hasStatus } from '../../kube/transport.ts';
import { backoff, pause } from '../../runtime/clock.ts';
import { some } from '../../text/wording.ts';
import type { ClusterFlags } from '../cluster-flags.ts';
import { deploymentOf, readInstallation, type Installation } from '../cluster/installation.ts';
import { unless, withSession, type Session } from '../cluster/session.ts';
import { listOurs, listServers, snapshotOf, type Snapshot } from '../cluster/snapshot.ts';
import { asLines, printable } from '../cluster/terminal.ts';
import { hasLeader, hasWork, planLeftovers, refusalOf } from './operator.ts';
import { performAll } from './perform.ts';
import { planRestore } from './plan.ts';
import type { Plan, Step } from './step.ts';

export interface RestoreOptions extends ClusterFlags {
  dryRun?: boolean;
}

const MOST_ATTEMPTS = 10;

/** The CRDs may be gone. */
async function readRemains(session: Session): Promise<Snapshot> {
  const servers = await listServers(session);
  const kinds = Object.keys(KINDS) as Resource['kind'][];
  const ours = await Promise.all(kinds.map(async (kind) => (await listOurs(session, kind, session.namespace)) ?? []));
  return snapshotOf(session.namespace, [...servers, ...ours.flat()]);
}

async function outlookOf(session: Session, snapshot: Snapshot, installation: Installation): Promise<string[]> {
  const connectors = (await unless([403], listOurs<DNSConnector>(session, 'DNSConnector'), [])) ?? [];
  const others = [...new Set(connectors.map(({ metadata }) => metadata.namespace))].filter(
    (namespace) => namespace !== session.namespace,
  );
  const mayReturn = deploymentOf(installation, 'agent') !== undefined || !installation.leases;
  return [
    mayReturn &&
      hasWork(snapshot, installation) &&
      'The DNSConnectors stay, and an agent that runs attaches them again. Delete them to prevent that.',
    others.length > 0 && `There are also DNSConnectors in ${some(others)}. Restore those with -n.`,
  ].filter((note) => note !== false);
}

function show(step: Step, dryRun = false): void {
  const line = dryRun ? `Would ${step.says}` : `Done: ${step.says}`;
  process.stdout.write(asLines([line]) + (dryRun && step.does === 'edit' ? printable(step.diff) : ''));
}

/** Plans from a new reading after a conflict, so that nobody's edit is lost. */
async function carryOut(session: Session, first: Plan, replan: () => Promise<Plan>): Promise<Plan> {
  let plan = first;
  for (let attempt = 1; ; attempt++) {
    try {
      await performAll(session.client, plan.steps, show);
      return plan;
    } catch (error) {
      // A 500: the API server goes on calling a webhook for a moment after its registration is deleted.
      if (!hasStatus(error, 404, 409, 500) || attempt === MOST_ATTEMPTS) throw error;
      await pause(backoff(attempt, 10, 1000), session.signal);
      plan = await replan();
    }
  }
}

async function restore(session: Session, dryRun: boolean): Promise<number> {
  const leading = await hasLeader(session);
  const [snapshot, installation] = await Promise.all([readRemains(session), readInstallation(session)]);
  const refusal = refusalOf(snapshot, installation, leading);
  if (refusal && !dryRun) {
    process.stderr.write(asLines(refusal));
    return 1;
  }

  const planFor = async (remains: Snapshot, parts: Installation): Promise<Plan> => {
    const { steps, ...rest } = planRestore(remains);
    // Registrations go before finalizers are released, for one that fails closed could refuse that.
    return { steps: [...steps, ...(leading ? [] : await planLeftovers(session, parts))], ...rest };
  };
  const replan = async () => planFor(await readRemains(session), await readInstallation(session));
  const first = await planFor(snapshot, installation);
  if (dryRun) for (const step of first.steps) show(step, dryRun);
  const { gaps, notes } = dryRun ? first : await carryOut(session, first, replan);
  if (first.steps.length + gaps.length === 0)
    process.stdout.write(`There is nothing to restore in namespace ${session.namespace}.\n`);
  process.stderr.write(
    asLines([...gaps, ...notes, ...(refusal ?? (await outlookOf(session, snapshot, installation)))]),
  );
  return gaps.length > 0 || refusal ? 1 : 0;
}

/** Gives the exit status. */
export const runRestore = (options: RestoreOptions): Promise<number> =>
  withSession(options, (session) => restore(session, options.dryRun ?? false));
