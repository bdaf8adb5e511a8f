import { byAge } from '../api/names.ts';
import { targetOfPod } from '../coredns/membership.ts';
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
      const found = inventory.target(connector);
      const target = found.ok ? targetOfPod(pod.metadata, found.value) : undefined;
      if (connector.metadata.deletionTimestamp || !target) continue;
      const slotFiles = new Set(
        target.slotNames.flatMap((name) => Object.keys(inventory.configMap(namespace, name)?.data ?? {})),
      );
      const { patch, warning } = inject(pod, target, {
        formerDir: connector.status?.corefile?.mountDir,
        slotFiles,
      });
      return { patch, warnings: warning === undefined ? [] : [warning] };
    }
    return {};
  };
}
