import type { V1Ingress } from '@kubernetes/client-node';
import type { KubeObject } from '../coredns/objects.ts';
import { ANNOTATED, annotatedHosts, BALANCED, balancerTargets, contributeHosts, type Located } from './hosts.ts';
import type { SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

type Ingress = KubeObject<'Ingress', V1Ingress, 'spec' | 'status'>;

const SHAPE: Shape = {
  metadata: ANNOTATED,
  spec: { rules: [{ host: 'string' }], tls: [{ hosts: ['string'] }] },
  status: BALANCED,
};

export const INGRESS = {
  kind: 'Ingress',
  apiVersion: 'networking.k8s.io/v1',
  plural: 'ingresses',
  dependsOn: [],
  trim: (ingress: Ingress) => trimTo(SHAPE, ingress),
  contribute(ingress) {
    const { rules = [], tls = [] } = ingress.spec ?? {};
    const hosts = [
      ...rules.map(({ host = '' }, at): Located<string> => [host, `spec.rules[${at}].host`]),
      ...tls.flatMap(({ hosts = [] }, at) => hosts.map((host): Located<string> => [host, `spec.tls[${at}].hosts`])),
      ...annotatedHosts(ingress),
    ].filter(([host]) => host !== '');
    return contributeHosts(ingress, [{ hosts, targets: balancerTargets(ingress.status?.loadBalancer) }]);
  },
} as const satisfies SourceKind<Ingress>;
