import { byAge } from '../api/names.ts';
import { belongsTo } from '../coredns/membership.ts';
import type { Pod } from '../coredns/objects.ts';
import { inject } from '../coredns/pod-volume.ts';
import type { Inventory } from '../store/inventory.ts';
import type { Handler } from './envelope.ts';

/** Gives CoreDNS pods the zone volume. It asks the API server nothing, so it cannot keep a pod waiting. */
export function mutator(inventory: Inventory): Handler {
  return ({ kind, operation, namespace, object }) => {
    if (kind !== 'Pod' || operation !== 'CREATE' || !object) return {};
    const pod = object as unknown as Pod;
    for (const connector of inventory.connectors(namespace).toSorted(byAge)) {
      const target = inventory.target(connector);
      if (connector.metadata.deletionTimestamp || !target.ok || !belongsTo(pod.metadata, target.value.workload))
        continue;
      const slotFiles = new Set(
        target.value.slotNames.flatMap((name) => Object.keys(inventory.configMap(namespace, name)?.data ?? {})),
      );
      const { patch, warning } = inject(pod, target.value, {
        formerDir: connector.status?.corefile?.mountDir,
        slotFiles,
      });
      return { patch, warnings: warning === undefined ? [] : [warning] };
    }
    return {};
  };
}
