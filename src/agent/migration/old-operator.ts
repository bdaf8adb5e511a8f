// Taking over from the monkale coredns-manager-operator.
import type { State } from '../../api/conditions.ts';
import { OLD_OPERATOR } from '../../api/names.ts';
import type { Stored } from '../../store/affected.ts';
import type { Inventory } from '../../store/inventory.ts';

function runsIn(inventory: Inventory, namespace: string): boolean {
  return inventory
    .workloads(namespace)
    .some(
      ({ metadata, spec, status }) =>
        metadata.name === OLD_OPERATOR.deployment && (spec.replicas !== 0 || Boolean(status?.replicas)),
    );
}

/** While the old operator runs, in any namespace, the agent writes nothing. This says so, with the way out. */
export function pauseOf(inventory: Inventory, namespace: string): State | undefined {
  const home = [...(inventory.scope.namespaces ?? []), namespace].find((one) => runsIn(inventory, one));
  if (home === undefined) return undefined;
  const command = `kubectl -n ${home} scale deployment/${OLD_OPERATOR.deployment} --replicas=0`;
  return {
    reason: 'Updating',
    message: `The old operator is still running, and Zonewarden waits for it to stop. Run: ${command}`,
  };
}

export const PAUSE_CAUSE = 'the old operator is still running';

export const pausesAgent = ({ kind, metadata }: Stored): boolean =>
  kind === 'Deployment' && metadata.name === OLD_OPERATOR.deployment;
