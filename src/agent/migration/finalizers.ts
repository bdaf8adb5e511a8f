// The old operator put a finalizer on everything, and nobody else is left to remove them.
import { backupName, FINALIZER, keyOf, OLD_OPERATOR, splitKey } from '../../api/names.ts';
import { isWorkload, type Metadata } from '../../coredns/objects.ts';
import type { Stored } from '../../store/affected.ts';
import type { Inventory } from '../../store/inventory.ts';
import type { Io, Work } from '../work.ts';
import { pauseOf } from './old-operator.ts';
import { isMounted, mountedConfigMaps } from './volumes.ts';

export const hasOldFinalizer = ({ finalizers }: Pick<Metadata, 'finalizers'>): boolean =>
  finalizers?.some((one) => OLD_OPERATOR.finalizers.includes(one)) ?? false;

/** The finalizers that are not ours to remove. */
export const othersFinalizers = ({ finalizers = [] }: Metadata): string[] =>
  finalizers.filter((one) => one !== FINALIZER && !OLD_OPERATOR.finalizers.includes(one));

/** Connectors swap theirs for ours, and a backup is known by its finalizer until its connector adopts it. */
function needsRelease({ kind, metadata }: Stored): boolean {
  if (!hasOldFinalizer(metadata)) return false;
  if (kind === 'ConfigMap') return Boolean(metadata.deletionTimestamp) || !metadata.name.endsWith(backupName(''));
  return kind === 'DNSZone' || kind === 'DNSRecord';
}

export function takeOverWork(object: Stored, inventory: Inventory): Work[] {
  const { namespace } = object.metadata;
  const held = isWorkload(object)
    ? mountedConfigMaps(object).flatMap((name) => inventory.configMap(namespace, name) ?? [])
    : [object];
  return held.filter(needsRelease).map((one) => ({ queue: 'old-finalizer', key: `${one.kind}/${keyOf(one)}` }));
}

export async function releaseOldFinalizer({ inventory, cache, client }: Io, key: string): Promise<void> {
  const [kind, rest] = splitKey(key);
  const [namespace, name] = splitKey(rest);
  const find = { DNSZone: () => inventory.zone(namespace, name), DNSRecord: () => inventory.record(namespace, name) }[
    kind
  ];
  const object = find ? find() : inventory.configMap(namespace, name);
  if (!object || !needsRelease(object) || cache.waitingFor() || pauseOf(inventory, namespace)) return;
  // A pod cannot start without a ConfigMap that its template mounts, so that one stays held until the template is clean.
  if (object.kind === 'ConfigMap' && isMounted(inventory, object)) return;
  await client.patch(object, { metadata: { finalizers: othersFinalizers(object.metadata) } }, { unchanged: true });
}
