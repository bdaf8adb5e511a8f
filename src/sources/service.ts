import type { V1Service } from '@kubernetes/client-node';
import type { KubeObject } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, K8S_GATEWAY_HOSTNAME, listedIn, metadataShape, PREFIX, present } from './annotations.ts';
import { ENDPOINT_SLICE, endpointsOf } from './endpoint-slice.ts';
import { annotatedHosts, BALANCED, balancerTargets, contributeHosts, NOTHING, type HostGroup } from './hosts.ts';
import type { SourceKind, Targets } from './kind.ts';
import { IDENTITY, TEXT_MAP, trimTo, type Shape } from './trim.ts';

type Service = KubeObject<'Service', V1Service, 'spec' | 'status'>;

const INTERNAL_HOSTNAME = 'internal-hostname';
const annotations = [...HOST_ANNOTATIONS, INTERNAL_HOSTNAME];
const METADATA = metadataShape(annotations);

/** Any Service may be a zone's `sourceTarget`. */
const ADDRESSES = { clusterIP: 'string', clusterIPs: ['string'] } satisfies Shape;
/** One that can be reached from outside may be that of an Istio gateway. */
const EXPOSED = { ...ADDRESSES, type: 'string', externalIPs: ['string'], selector: TEXT_MAP } satisfies Shape;
const NAMED: Shape = { metadata: METADATA, spec: { ...EXPOSED, externalName: 'string' }, status: BALANCED };

const isExposed = ({ spec }: Service) => spec?.type === 'LoadBalancer' || Boolean(spec?.externalIPs?.length);

const publicHosts = (service: Service) => [...annotatedHosts(service), ...listedIn(service, K8S_GATEWAY_HOSTNAME)];
const internalHosts = (service: Service) => annotatedHosts(service, INTERNAL_HOSTNAME);

export const clusterAddresses = ({ spec: { clusterIP, clusterIPs = present([clusterIP]) } = {} }: Service): string[] =>
  clusterIPs.filter((ip) => ip !== 'None');

export const externalTargets = ({ spec, status }: Service): Targets =>
  spec?.externalIPs?.length ? [spec.externalIPs, 'spec.externalIPs'] : balancerTargets(status?.loadBalancer);

function publicTargets(service: Service): Omit<HostGroup, 'hosts'> {
  const { type = 'ClusterIP', externalIPs = [], externalName } = service.spec ?? {};
  if (type === 'ClusterIP') return { targets: [clusterAddresses(service), 'spec.clusterIPs'] };
  if (type === 'LoadBalancer' || externalIPs.length > 0) return { targets: externalTargets(service) };
  if (type === 'ExternalName') return { targets: [present([externalName]), 'spec.externalName'] };
  const problem = `a NodePort Service has no address to publish. Add the annotation ${PREFIX}target`;
  return { targets: [[], 'spec.type'], problem };
}

export const SERVICE = {
  kind: 'Service',
  apiVersion: 'v1',
  plural: 'services',
  dependsOn: [ENDPOINT_SLICE],
  annotations,
  trim(service: Service): Service {
    const named = trimTo(NAMED, service);
    if (publicHosts(named).length + internalHosts(named).length > 0) return named;
    // Most Services ask for no name.
    const shape: Shape = isExposed(named) ? { spec: EXPOSED, status: BALANCED } : { spec: ADDRESSES };
    return trimTo({ metadata: IDENTITY, ...shape }, named);
  },
  indexBy: (service) =>
    isExposed(service) ? Object.entries(service.spec?.selector ?? {}).map((pair) => pair.join('=')) : [],
  contribute(service, context) {
    const [hosts, internal] = [publicHosts(service), internalHosts(service)];
    if (hosts.length + internal.length === 0) return NOTHING;
    const { type, clusterIP, clusterIPs } = service.spec ?? {};
    if ((clusterIPs?.[0] ?? clusterIP) === 'None') {
      const group = { hosts: [...hosts, ...internal], ...endpointsOf(service.metadata, context.lookup) };
      return contributeHosts(service, [group], context);
    }
    const outside = publicTargets(service);
    const inside: Targets = type === 'ExternalName' ? outside.targets : [clusterAddresses(service), 'spec.clusterIPs'];
    return contributeHosts(
      service,
      [
        { hosts, ...outside },
        { hosts: internal, targets: inside },
      ],
      context,
    );
  },
} as const satisfies SourceKind<Service>;
