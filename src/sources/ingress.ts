import type { V1Ingress } from '@kubernetes/client-node';
import type { KubeObject } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, INGRESS_CLASS, metadataShape } from './annotations.ts';
import { annotatedHosts, BALANCED, balancerTargets, contributeHosts, hostnameSource, NOTHING } from './hosts.ts';
import type { Located, SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

type Ingress = KubeObject<'Ingress', V1Ingress, 'spec' | 'status'>;

const HOSTNAME_SOURCE = 'ingress-hostname-source';
const annotations = [...HOST_ANNOTATIONS, HOSTNAME_SOURCE];

const SHAPE: Shape = {
  metadata: metadataShape(annotations),
  spec: { ingressClassName: 'string', rules: [{ host: 'string' }], tls: [{ hosts: ['string'] }] },
  status: BALANCED,
};

const definedHosts = ({ spec: { rules = [], tls = [] } = {} }: Ingress): Located<string>[] =>
  [
    ...rules.map(({ host = '' }, at): Located<string> => [host, `spec.rules[${at}].host`]),
    ...tls.flatMap(({ hosts = [] }, at) => hosts.map((host): Located<string> => [host, `spec.tls[${at}].hosts`])),
  ].filter(([host]) => host !== '');

export const INGRESS = {
  kind: 'Ingress',
  apiVersion: 'networking.k8s.io/v1',
  plural: 'ingresses',
  dependsOn: [],
  annotations,
  trim: (ingress: Ingress) => trimTo(SHAPE, ingress),
  contribute(ingress, context) {
    const className = ingress.spec?.ingressClassName ?? ingress.metadata.annotations?.[INGRESS_CLASS] ?? '';
    if (context.filter.ingressClasses?.includes(className) === false) return NOTHING;
    const { defined, annotated, problems } = hostnameSource(ingress, HOSTNAME_SOURCE);
    const hosts = [...(defined ? definedHosts(ingress) : []), ...(annotated ? annotatedHosts(ingress) : [])];
    const targets = balancerTargets(ingress.status?.loadBalancer);
    return contributeHosts(ingress, [{ hosts, targets }], context, problems);
  },
} as const satisfies SourceKind<Ingress>;
