import { formatRefusal } from '../api/finding.ts';
import { isObject } from '../api/json.ts';
import { isOurKind, type Resource } from '../api/kinds.ts';
import type { ClusterCache } from '../kube/cache.ts';
import type { KubeClient } from '../kube/client.ts';
import { reviewDeletion } from '../rules/deletion.ts';
import { review } from '../rules/review.ts';
import { clusterAddresses, servicesIn } from './cluster-addresses.ts';
import type { Handler } from './envelope.ts';
import { InFlight } from './in-flight.ts';

const isReverseZone = (spec: unknown): boolean =>
  isObject(spec) && typeof spec.domain === 'string' && /arpa\.?\s*$/i.test(spec.domain);

export function validator(cache: ClusterCache, client: KubeClient, signal: AbortSignal): Handler {
  const inFlight = new InFlight();
  const addresses = clusterAddresses(client);
  cache.subscribe({ changed: (after) => after && inFlight.cached(after) }, signal);

  return async ({ kind, namespace, dryRun, object, deleted }) => {
    if (deleted && isOurKind(kind))
      return reviewDeletion(
        { kind, metadata: { ...(deleted as unknown as Resource['metadata']), namespace } },
        cache.inventory,
      );
    if (!object || !isOurKind(kind)) return {};
    const metadata = { ...(object.metadata as Resource['metadata']), namespace };
    const resource = { kind, metadata, spec: object.spec ?? {} } as Resource;
    if (cache.options.namespaces.includes(namespace) && !cache.synced(namespace)) {
      return {
        refusal: `Zonewarden cannot read namespace ${namespace} yet. Check that its RoleBindings exist there, and try again.`,
      };
    }
    if (isReverseZone(resource.spec)) cache.inventory.clusterAddresses = await addresses();
    const services = isObject(object.spec) && object.spec.forwardTo ? await servicesIn(client, namespace) : [];
    // A grant reads the labels of a namespace, which may come in the same file as its records.
    if (cache.options.clusterWide && !cache.hasNamespace(namespace))
      inFlight.expect({ kind: 'Namespace', metadata: { name: namespace, namespace: '' } });
    await inFlight.landed(resource);
    await cache.complete(namespace, resource.kind === 'DNSConnector' ? resource : undefined);

    cache.inventory.services = services;
    const verdict = review(resource, cache.inventory);
    const warnings = verdict.warnings.map(
      ({ field, message }) => `${kind} ${JSON.stringify(metadata.name)}: ${field}: ${message}`,
    );
    if (verdict.problems.length > 0) return { refusal: formatRefusal(kind, metadata.name, verdict.problems), warnings };
    if (!dryRun) inFlight.expect(resource);
    return { warnings };
  };
}
