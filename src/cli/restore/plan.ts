// What to undo, in reverse of how it was done: blocks, then what they read, then finalizers.
import { isBackup } from '../../agent/migration/config-maps.ts';
import { othersFinalizers } from '../../agent/migration/finalizers.ts';
import { templateCleanup } from '../../agent/migration/volumes.ts';
import { hasRole, STRATEGY_ANNOTATION } from '../../api/names.ts';
import type { ConfigMap, Metadata, Workload } from '../../coredns/objects.ts';
import type { Snapshot } from '../cluster/snapshot.ts';
import { planCorefiles } from './corefiles.ts';
import { titleOf, type Plan, type Step } from './step.ts';

/** Undefined if none is ours or the old operator's. */
function remainingFinalizers(metadata: Metadata): string[] | undefined {
  const others = othersFinalizers(metadata);
  return others.length < (metadata.finalizers?.length ?? 0) ? others : undefined;
}

/** A pod cannot start once a zone ConfigMap that it mounts is gone, and nothing holds those any longer. */
function unmount(object: Workload): Step[] {
  const { annotations, spec } = templateCleanup(object);
  if (!spec) return [];
  const patch = { spec: { template: { metadata: { annotations }, spec } } };
  const says = `remove the old operator's volumes from ${titleOf(object)}, which replaces its pods`;
  return [{ does: 'unmount', object, patch, says }];
}

function giveStrategyBack(object: Workload): Step[] {
  if (object.metadata.annotations?.[STRATEGY_ANNOTATION] === undefined) return [];
  return [{ does: 'giveStrategyBack', object, says: `give ${titleOf(object)} its own update strategy back` }];
}

function deletion(object: ConfigMap): Step[] {
  const finalizers = remainingFinalizers(object.metadata);
  if (object.metadata.deletionTimestamp && !finalizers) return [];
  return [{ does: 'delete', object, finalizers, says: `delete ${titleOf(object)}` }];
}

export function planRestore({ inventory, namespace, records }: Snapshot): Plan {
  const { steps, gaps, notes } = planCorefiles(inventory, namespace);
  const [workloads, configMaps] = [inventory.workloads(namespace), inventory.configMaps(namespace)];
  const isSpare = (configMap: ConfigMap) => hasRole(configMap.metadata, 'slot') || isBackup(configMap);
  // Blocks that stay need their zone files, and whoever mends the Corefile needs its backup.
  const cleared = gaps.length === 0;
  if (cleared) steps.push(...workloads.flatMap(unmount), ...configMaps.filter(isSpare).flatMap(deletion));
  else notes.push('Zone files and backups stay until then.');
  steps.push(...workloads.flatMap(giveStrategyBack));

  const held = [
    ...configMaps.filter((configMap) => cleared && !isSpare(configMap)),
    ...records,
    ...inventory.zones(namespace),
    ...inventory.connectors(namespace),
  ];
  for (const object of held) {
    const finalizers = remainingFinalizers(object.metadata);
    if (finalizers) steps.push({ does: 'release', object, finalizers, says: `release ${titleOf(object)}` });
  }
  return { steps, gaps, notes };
}
