// Whether and how to have CoreDNS pods replaced. Pure.
import type { RestartState } from '../../api/connector.ts';
import { RESTART_ANNOTATION } from '../../api/names.ts';
import type { Pod, UpdateStrategy, Workload } from '../../coredns/objects.ts';
import { some } from '../../text/wording.ts';
import { templateCleanup } from '../migration/volumes.ts';
import { isPodReady, isUnschedulable } from '../proof/pods.ts';

export interface RolloutFacts {
  workload: Workload;
  pods: readonly Pod[];
  /** The pods that need replacing, and what they lack. */
  outdated: readonly Pod[];
  lack: string;
  /** The restart already made for the same goal. */
  restart: RestartState | undefined;
}

export type RolloutPlan =
  | { step: 'none' }
  | { step: 'restart'; borrow?: UpdateStrategy }
  /** 'wait' ends by itself, 'ask' needs the user, and 'stop' is a restart that did not help. */
  | { step: 'wait' | 'ask' | 'stop'; message: string };

const SURGE: UpdateStrategy = { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } };

const namesOf = (pods: readonly Pod[]): string => some(pods.map(({ metadata }) => metadata.name).sort());

const deletePod = ({ metadata }: Workload, [pod]: readonly Pod[]): string =>
  `kubectl -n ${metadata.namespace} delete pod ${pod?.metadata.name ?? 'NAME'}`;

export const strategyField = ({ kind }: Workload) => (kind === 'Deployment' ? 'strategy' : 'updateStrategy');
const sizeOf = ({ kind, spec, status }: Workload): number =>
  (kind === 'DaemonSet' ? status?.desiredNumberScheduled : spec.replicas) ?? 1;

export function isRolling({ kind, metadata, status = {} }: Workload): boolean {
  if ((status.observedGeneration ?? 0) < (metadata.generation ?? 0)) return true;
  if (kind === 'DaemonSet') return (status.updatedNumberScheduled ?? 0) < (status.desiredNumberScheduled ?? 0);
  return (status.updatedReplicas ?? 0) < (status.replicas ?? 0);
}

/** Whether the workload's own strategy may take every pod away before a new one is ready. */
function mayStopAll(workload: Workload): boolean {
  const { type, rollingUpdate: { maxUnavailable = 1 } = {} } = workload.spec[strategyField(workload)] ?? {};
  const size = sizeOf(workload);
  const round = workload.kind === 'Deployment' ? Math.floor : Math.ceil;
  const count = typeof maxUnavailable === 'number' ? maxUnavailable : round((parseInt(maxUnavailable) * size) / 100);
  return type === 'Recreate' || count >= size;
}

function hasHostPorts({ spec: { template } }: Workload): boolean {
  return (
    Boolean(template.spec.hostNetwork) ||
    template.spec.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort))
  );
}

/** Why a restart by us would do nothing or interrupt DNS, and what the user can run. */
function whyNot({ workload, pods, outdated }: RolloutFacts): string | undefined {
  const { type, rollingUpdate } = workload.spec[strategyField(workload)] ?? {};
  if (workload.spec.paused) return `The Deployment is paused. Run: ${kubectl(workload, 'rollout resume')}`;
  const remove = deletePod(workload, outdated);
  if (type === 'OnDelete') return `The update strategy is OnDelete. Delete them one at a time: ${remove}`;
  if (rollingUpdate?.partition) return `The update strategy has a partition. Delete them one at a time: ${remove}`;
  if (!mayStopAll(workload) || !pods.some(isPodReady) || (workload.kind !== 'StatefulSet' && !hasHostPorts(workload)))
    return undefined;
  const cause =
    workload.kind === 'StatefulSet'
      ? 'A StatefulSet stops a pod before it replaces it'
      : 'A new pod cannot take the host ports of the old one';
  return `${cause}, so DNS would pause. When that suits you, run: ${kubectl(workload, 'rollout restart')}`;
}

export const kubectl = ({ kind, metadata }: Workload, verb: string): string =>
  `kubectl -n ${metadata.namespace} ${verb} ${kind.toLowerCase()}/${metadata.name}`;

export function planRollout(facts: RolloutFacts): RolloutPlan {
  const { workload, outdated, lack, restart } = facts;
  const trouble = outdated.length > 0 ? `Pods lack ${lack}: ${namesOf(outdated)}.` : templateCleanup(workload).trouble;
  if (trouble === undefined) return { step: 'none' };
  const rolling = {
    step: 'wait',
    message: `${trouble} A rolling restart is under way. Follow it with: ${kubectl(workload, 'rollout status')}`,
  } as const;
  if (restart) return afterRestart(facts, restart, trouble) ?? rolling;

  const obstacle = whyNot(facts);
  if (obstacle)
    return {
      step: 'ask',
      message: `${trouble} ${outdated.length > 0 ? obstacle : `Remove them and their mounts with: ${kubectl(workload, 'edit')}`}`,
    };
  if (isRolling(workload)) return rolling;
  return {
    step: 'restart',
    borrow: mayStopAll(workload) && workload.kind !== 'StatefulSet' && !hasHostPorts(workload) ? SURGE : undefined,
  };
}

function afterRestart(
  { workload, pods, outdated, lack }: RolloutFacts,
  { at }: RestartState,
  trouble: string,
): RolloutPlan | undefined {
  const retry = `No further restart is made. When that is mended, run: ${kubectl(workload, 'rollout restart')}`;
  const missed = outdated.filter(({ metadata }) => metadata.annotations?.[RESTART_ANNOTATION] === at);
  if (missed.length > 0) {
    return {
      step: 'stop',
      message: `Pods made after our restart still lack ${lack}: ${namesOf(missed)}. See whether the MutatingWebhookConfiguration zonewarden reaches them. ${retry}`,
    };
  }
  if (
    pods.some(isUnschedulable) &&
    outdated.length > 0 &&
    outdated.every(isPodReady) &&
    pods.filter(isPodReady).length === outdated.length
  ) {
    const cause = 'No node has room for a new pod beside the old ones.';
    return {
      step: 'ask',
      message: `${trouble} ${cause} DNS may pause when one goes. When that suits you, run: ${deletePod(workload, outdated)}`,
    };
  }
  const undone = workload.spec.template.metadata?.annotations?.[RESTART_ANNOTATION] !== at || outdated.length === 0;
  if (!undone || isRolling(workload)) return undefined;
  return { step: 'stop', message: `${trouble} Something undid our change of the pod template. ${retry}` };
}
