// The ready endpoints of a headless Service.
import type { V1EndpointSlice } from '@kubernetes/client-node';
import type { KubeObject, Metadata } from '../coredns/objects.ts';
import { present } from './annotations.ts';
import { valuesOf, type HostGroup } from './hosts.ts';
import type { Lookup, WatchedKind } from './kind.ts';
import { IDENTITY, trimTo, type Shape } from './trim.ts';

type EndpointSlice = KubeObject<'EndpointSlice', Partial<V1EndpointSlice>, 'addressType' | 'endpoints'>;

const SERVICE_NAME = 'kubernetes.io/service-name';

const SHAPE: Shape = {
  metadata: { ...IDENTITY, labels: { [SERVICE_NAME]: 'string' } },
  endpoints: [{ addresses: ['string'], hostname: 'string', conditions: { ready: 'boolean' } }],
};
const UNUSED: Shape = { metadata: { name: 'string', namespace: 'string', resourceVersion: 'string' } };

/** Kubernetes labels the slices that it makes for a headless Service. Other writers need not. */
const mayBeHeadless = ({ labels = {} }: Metadata) =>
  labels['endpointslice.kubernetes.io/managed-by'] !== 'endpointslice-controller.k8s.io' ||
  'service.kubernetes.io/headless' in labels;

export const ENDPOINT_SLICE: WatchedKind<EndpointSlice> = {
  kind: 'EndpointSlice',
  apiVersion: 'discovery.k8s.io/v1',
  plural: 'endpointslices',
  trim(slice) {
    if (slice.addressType === 'FQDN' || !mayBeHeadless(slice.metadata)) return trimTo(UNUSED, slice);
    const { kind, metadata, endpoints } = trimTo(SHAPE, slice);
    // An unknown state counts as ready, and only an endpoint's first address has a meaning.
    const ready = endpoints
      ?.filter(({ conditions }) => conditions?.ready !== false)
      .map(({ addresses, hostname }) => ({ addresses: present(addresses).slice(0, 1), hostname }));
    return { kind, metadata, endpoints: ready };
  },
  indexBy: ({ metadata: { namespace, labels } }) =>
    present([labels?.[SERVICE_NAME]]).map((name) => `${namespace}/${name}`),
};

const FIELD = 'spec.clusterIP';

/** All the addresses, and those of each pod that has a hostname. */
export function endpointsOf({ namespace, name }: Metadata, lookup: Lookup): Omit<HostGroup, 'hosts'> {
  const endpoints = lookup.list(ENDPOINT_SLICE, `${namespace}/${name}`).flatMap((slice) => slice.endpoints ?? []);
  const pods = new Map<string, string[]>();
  for (const { hostname, addresses } of endpoints) {
    if (!hostname) continue;
    if (!pods.has(hostname)) pods.set(hostname, []);
    pods.get(hostname)?.push(...addresses);
  }
  const children = [...pods.keys()]
    .sort()
    .map((label) => ({ label, values: valuesOf([[pods.get(label) ?? [], FIELD]]) }));
  return { targets: [endpoints.flatMap(({ addresses }) => addresses), FIELD], children };
}
