// What Zonewarden's own state means for a restore.
import { pauseOf } from '../../agent/migration/old-operator.ts';
import { OLD_OPERATOR } from '../../api/names.ts';
import { ref, type Ref } from '../../kube/paths.ts';
import {
  deploymentOf,
  isRenewed,
  looksFresh,
  readInstallation,
  serviceNamespaceOf,
  watches,
  type Installation,
} from '../cluster/installation.ts';
import { unless, type Session } from '../cluster/session.ts';
import type { Snapshot } from '../cluster/snapshot.ts';
import { titleOf, type Step } from './step.ts';

/** An agent that is uninstalled loses the right to hand its Lease over, which then looks fresh for a while. */
export async function hasLeader(session: Session): Promise<boolean> {
  const installation = await readInstallation(session);
  const lease = installation.leases?.[0];
  if (!lease) return false;
  const agent = deploymentOf(installation, 'agent');
  const deployed = Boolean(agent?.spec.replicas && agent.status?.readyReplicas && !agent.metadata.deletionTimestamp);
  return (deployed && looksFresh(lease, Date.now())) || isRenewed(session, lease);
}

/** Whether there is a connector that an agent would act on. */
export const hasWork = ({ inventory, namespace }: Snapshot, installation: Installation): boolean =>
  watches(installation, namespace) &&
  inventory.connectors(namespace).some(({ metadata }) => !metadata.deletionTimestamp);

/** Why a restore would only be undone, if so. */
export function refusalOf(snapshot: Snapshot, installation: Installation, leading: boolean): string[] | undefined {
  const { inventory, namespace } = snapshot;
  const stop = (where: string, name: string) => `  kubectl -n ${where} scale deployment/${name} --replicas=0`;
  if (pauseOf(inventory, namespace))
    return [
      'The old operator is running, and serves these zones. Stop it first:',
      stop(namespace, OLD_OPERATOR.deployment),
    ];
  if (!leading || !hasWork(snapshot, installation)) return undefined;
  return [
    'The agent is running, and would put everything back. Delete the connectors, and it restores the Corefile itself:',
    `  kubectl -n ${namespace} delete dnsconnectors --all`,
    'Or stop it, and run this again:',
    stop(installation.namespace, deploymentOf(installation, 'agent')?.metadata.name ?? 'zonewarden-agent'),
  ];
}

/** Once Zonewarden has no Deployment: registrations that lead nowhere, and what its processes made for themselves. */
export async function planLeftovers({ client }: Session, installation: Installation): Promise<Step[]> {
  const { namespace, deployments, registrations, leases = [] } = installation;
  // A registration with a URL leads to a webhook outside the cluster, which may well be running.
  if (deployments?.length !== 0 || !registrations?.every(serviceNamespaceOf)) return [];
  const secret = await unless([403], client.get<Ref>(ref('Secret', namespace, 'zonewarden-ca')), undefined);
  return [...registrations, ...(secret ? [secret] : []), ...leases].map((object) => ({
    does: 'delete',
    object,
    says: `delete ${titleOf(object)}`,
  }));
}
