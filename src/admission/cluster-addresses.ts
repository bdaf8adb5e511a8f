import type { KubeClient } from '../kube/client.ts';
import type { Kind } from '../kube/paths.ts';
import { monotonic } from '../runtime/clock.ts';
import type { Inventory } from '../store/inventory.ts';

const FRESH_MS = 60_000;

interface Ranged {
  spec?: { cidrs?: string[]; podCIDRs?: string[] };
}

/** Service and pod ranges, read only when a reverse zone asks. They feed a warning, so a failure means none. */
export function clusterAddresses(client: KubeClient): () => Promise<string[]> {
  let known: { ranges: Promise<string[]>; until: number } | undefined;
  // One page of nodes shows the pod range well enough.
  async function rangesOf(kind: Kind): Promise<string[]> {
    try {
      for await (const { items } of client.with({ timeoutMs: 2000 }).pages<Ranged>(kind)) {
        return items.flatMap(({ spec }) => spec?.cidrs ?? spec?.podCIDRs ?? []);
      }
    } catch {
      // ServiceCIDR came with Kubernetes 1.33.
    }
    return [];
  }
  return () => {
    if (!known || known.until < monotonic()) {
      const ranges = Promise.all([rangesOf('ServiceCIDR'), rangesOf('Node')]).then((lists) => lists.flat());
      known = { ranges, until: monotonic() + FRESH_MS };
    }
    return known.ranges;
  };
}

interface Selecting {
  spec?: { selector?: Record<string, string>; clusterIPs?: string[]; externalIPs?: string[] };
  status?: { loadBalancer?: { ingress?: { ip?: string }[] } };
}

/** The Services that select pods, read only when a zone forwards. A loop that goes unseen is bounded, so a failure means none. */
export async function servicesIn(client: KubeClient, namespace: string): Promise<Inventory['services']> {
  const found: Selecting[] = [];
  try {
    for await (const { items } of client.with({ timeoutMs: 2000 }).pages<Selecting>('Service', namespace))
      found.push(...items);
  } catch {
    // An install whose RBAC is from an earlier release.
  }
  return found.flatMap(({ spec: { selector, clusterIPs = [], externalIPs = [] } = {}, status }) => {
    const balanced = status?.loadBalancer?.ingress?.flatMap(({ ip }) => ip ?? []) ?? [];
    return selector ? { selector, addresses: [...clusterIPs, ...externalIPs, ...balanced] } : [];
  });
}
