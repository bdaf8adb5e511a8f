// Takes out what an attachment put into the cluster.
import type { Attachment, DNSConnector } from '../../api/connector.ts';
import { backupName, hasRole } from '../../api/names.ts';
import type { Workload } from '../../coredns/objects.ts';
import { MAX_SLOTS, resolveTarget, slotNames, targetsOf } from '../../coredns/target.ts';
import type { Inventory } from '../../store/inventory.ts';
import { isBackup } from '../migration/config-maps.ts';
import { inheritedFiles } from '../migration/volumes.ts';
import type { Io } from '../work.ts';
import { removeBlocks } from './blocks.ts';
import { attachmentOf } from './facts.ts';
import { giveStrategyBack } from './strategy.ts';

export function intendedAttachment(inventory: Inventory, connector: DNSConnector): Attachment | undefined {
  const target = inventory.target(connector);
  const config = inventory.config(connector);
  return target.ok ? attachmentOf(target.value, config.ok ? config.value : undefined) : undefined;
}

/** What other connectors use, or are about to, which is not ours to clean up. */
export function othersAttachments(inventory: Inventory, connector: DNSConnector): Attachment[] {
  return inventory
    .connectors(connector.metadata.namespace)
    .filter(({ metadata }) => metadata.name !== connector.metadata.name && !metadata.deletionTimestamp)
    .flatMap((other) => intendedAttachment(inventory, other) ?? []);
}

export async function deleteSlots(
  io: Io,
  namespace: string,
  { kind, workload }: Pick<Attachment, 'kind' | 'workload'>,
  from = 0,
): Promise<void> {
  for (const name of slotNames(kind, workload, MAX_SLOTS).slice(from)) {
    const slot = io.inventory.configMap(namespace, name);
    if (slot && hasRole(slot.metadata, 'slot')) await io.client.delete(slot);
  }
}

/** Removes the blocks of `former`, unless one of `kept` has them too. Says whether CoreDNS has a change to load. */
export async function takeBlocksOut(
  io: Io,
  connector: DNSConnector,
  former: Attachment,
  kept: Attachment[],
): Promise<'removed' | 'none' | 'unreadable'> {
  const read = (name: string) => io.inventory.configMap(connector.metadata.namespace, name);
  const files = inheritedFiles(workloadsOf(io, connector.metadata.namespace, former)[0]);
  const results = [];
  if (!kept.some((one) => one.blocksConfigMap === former.blocksConfigMap && one.blocksKey === former.blocksKey)) {
    results.push(await removeBlocks(io, read(former.blocksConfigMap), former.blocksKey));
  }
  if (!kept.some((one) => one.configMap === former.configMap && one.key === former.key))
    results.push(await removeBlocks(io, read(former.configMap), former.key, files));
  if (results.includes('unreadable')) return 'unreadable';
  return results.includes('removed') ? 'removed' : 'none';
}

/** Removes what else `former` had and none of `kept` needs. */
export async function takeRestOut(
  io: Io,
  namespace: string,
  former: Attachment,
  kept: Attachment[],
  keepBackup: boolean,
): Promise<void> {
  if (!kept.some((one) => one.kind === former.kind && one.workload === former.workload)) {
    await deleteSlots(io, namespace, former);
    for (const workload of workloadsOf(io, namespace, former)) await giveStrategyBack(io.client, workload, 'now');
  }
  const backup = io.inventory.configMap(namespace, backupName(former.configMap));
  if (backup && isBackup(backup) && !keepBackup && !kept.some((one) => one.configMap === former.configMap))
    await io.client.delete(backup);
}

/** The attached workload, and those that run the same Corefile. */
export function workloadsOf({ inventory }: Io, namespace: string, attachment: Attachment): Workload[] {
  const target = resolveTarget(
    { ...attachment, placement: 'Auto', mountDir: '/', slots: 0 },
    inventory.workloads(namespace),
  );
  return target.ok ? targetsOf(target.value).map(({ workload }) => workload) : [];
}
