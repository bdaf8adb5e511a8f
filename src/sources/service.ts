import type { V1Service } from '@kubernetes/client-node';
import type { KubeObject } from '../coredns/objects.ts';
import {
  ANNOTATED,
  annotatedHosts,
  ANNOTATIONS,
  BALANCED,
  balancerTargets,
  contributeHosts,
  present,
  type Targets,
} from './hosts.ts';
import type { SourceKind } from './kind.ts';
import { IDENTITY, trimTo, type Shape } from './trim.ts';

type Service = KubeObject<'Service', V1Service, 'spec' | 'status'>;

const SHAPE: Shape = {
  metadata: ANNOTATED,
  spec: { type: 'string', clusterIP: 'string', clusterIPs: ['string'], externalName: 'string' },
  status: BALANCED,
};

function targetsOf({ spec = {}, status }: Service): Targets {
  const { type, clusterIP, clusterIPs = [clusterIP], externalName } = spec;
  if (type === 'LoadBalancer') return balancerTargets(status?.loadBalancer);
  if (type === 'ExternalName') return [present([externalName]), 'spec.externalName'];
  return [type === 'NodePort' ? [] : present(clusterIPs).filter((ip) => ip !== 'None'), 'spec.clusterIPs'];
}

export const SERVICE = {
  kind: 'Service',
  apiVersion: 'v1',
  plural: 'services',
  dependsOn: [],
  // Most Services ask for no name.
  trim: (service: Service) =>
    trimTo(service.metadata.annotations?.[ANNOTATIONS.hostname] ? SHAPE : { metadata: IDENTITY }, service),
  contribute(service) {
    const what = service.spec?.type === 'NodePort' ? 'NodePort' : service.spec?.clusterIP === 'None' ? 'headless' : '';
    const problem = what
      ? `a ${what} Service has no address to publish. Add the annotation ${ANNOTATIONS.target}`
      : undefined;
    return contributeHosts(service, [{ hosts: annotatedHosts(service), targets: targetsOf(service), problem }]);
  },
} as const satisfies SourceKind<Service>;
