import { belongsTo } from '../../coredns/membership.ts';
import type { Pod, Workload } from '../../coredns/objects.ts';

/** The workload's pods that are running or about to. One with no controller cannot be replaced, and is not counted. */
export function podsOf(workload: Workload, pods: Iterable<Pod>): Pod[] {
  return [...pods].filter(
    ({ metadata, status }) =>
      !metadata.deletionTimestamp &&
      status?.phase !== 'Failed' &&
      status?.phase !== 'Succeeded' &&
      metadata.ownerReferences?.some(({ controller }) => controller) &&
      belongsTo(metadata, workload),
  );
}

export const isPodReady = ({ status }: Pod): boolean =>
  Boolean(status?.podIP) &&
  (status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false);

export const restartsOf = ({ status }: Pod): number =>
  status?.containerStatuses?.reduce((sum, { restartCount }) => sum + restartCount, 0) ?? 0;

export interface Crash {
  how: string;
  /** It ended as soon as it had started, as CoreDNS does on a bad Corefile. */
  atStart: boolean;
}

const START_UP_MS = 10_000;

/** How the container last failed, if it has not been ready since. */
export function crashOf(pod: Pod, container: string): Crash | undefined {
  const status = pod.status?.containerStatuses?.find(({ name }) => name === container);
  const end = status?.state?.terminated ?? status?.lastState?.terminated;
  // A node that reboots leaves 255, and a kill 137.
  if (!end || isPodReady(pod) || !(end.reason === 'OOMKilled' || end.exitCode === 1 || end.exitCode === 2))
    return undefined;
  return {
    how: end.reason === 'OOMKilled' ? 'ran out of memory' : `exited with status ${end.exitCode}`,
    atStart: Date.parse(end.finishedAt ?? '') - Date.parse(end.startedAt ?? '') < START_UP_MS,
  };
}

export const isUnschedulable = ({ status }: Pod): boolean =>
  status?.conditions?.some(({ type, status }) => type === 'PodScheduled' && status === 'False') ?? false;

/** A pod that takes longer than this to become ready is not waited for. */
const LONGEST_START_MS = 60_000;

/** How much longer the pod counts as starting: it may have read the Corefile, and will soon get queries. */
export function startingForMs(pod: Pod, now: number): number {
  if (isPodReady(pod) || isUnschedulable(pod) || restartsOf(pod) > 0) return 0;
  const age = now - Date.parse(pod.metadata.creationTimestamp ?? '');
  return age < LONGEST_START_MS ? LONGEST_START_MS - Math.max(age, 0) : 0;
}
