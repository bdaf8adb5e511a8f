import type { Metadata, Workload } from './objects.ts';
import { matchesSelector } from './selector.ts';
import { targetsOf, type Target } from './target.ts';

/** Whether a pod is one of the workload's. Selectors of two workloads may overlap, so its controller decides. */
export function belongsTo({ labels, ownerReferences }: Partial<Metadata>, { kind, metadata, spec }: Workload): boolean {
  if (!matchesSelector(spec.selector, labels)) return false;
  const owner = ownerReferences?.find(({ controller }) => controller);
  if (!owner) return true;
  if (kind !== 'Deployment') return owner.kind === kind && owner.name === metadata.name;
  return owner.kind === 'ReplicaSet' && owner.name === `${metadata.name}-${labels?.['pod-template-hash'] ?? ''}`;
}

/** The target as it is for the workload that a pod belongs to, if any. */
export const targetOfPod = (metadata: Partial<Metadata>, target: Target): Target | undefined =>
  targetsOf(target).find(({ workload }) => belongsTo(metadata, workload));
