import { byAge } from '../api/names.ts';
import type { Metadata } from '../coredns/objects.ts';
import { matchesSelector } from '../coredns/selector.ts';
import { annotation, HOST_ANNOTATIONS, metadataShape, PREFIX } from './annotations.ts';
import { annotatedHosts, annotatedTargets, balancerTargets, contributeHosts } from './hosts.ts';
import { INGRESS } from './ingress.ts';
import type { Located, Lookup, SourceKind } from './kind.ts';
import { externalTargets, SERVICE } from './service.ts';
import { TEXT_MAP, trimTo, type Shape } from './trim.ts';

export interface IstioGateway {
  kind: 'IstioGateway';
  metadata: Metadata;
  spec?: { selector?: Record<string, string>; servers?: { hosts?: string[] }[] };
}

export const ISTIO_VERSIONS = {
  apiVersion: 'networking.istio.io/v1',
  olderVersions: ['networking.istio.io/v1beta1', 'networking.istio.io/v1alpha3'],
};

const annotations = [...HOST_ANNOTATIONS, 'ingress'];
const SHAPE: Shape = {
  metadata: metadataShape(annotations),
  spec: { selector: TEXT_MAP, servers: [{ hosts: ['string'] }] },
};

/** Reads "namespace/name", or a bare name. */
export function splitNamespace(text: string, usual: string): [namespace: string, name: string] {
  const slash = text.indexOf('/');
  return slash < 0 ? [usual, text] : [text.slice(0, slash), text.slice(slash + 1)];
}

/**
 * The Services in front of the Gateway's pods. Anyone can make a Service with that selector, so those of only one
 * namespace count: the Gateway's own, or else that of the oldest.
 */
function servicesOf({ metadata, spec }: IstioGateway, lookup: Lookup) {
  const [first] = Object.entries(spec?.selector ?? {});
  const services = (first ? lookup.list(SERVICE, first.join('=')) : [])
    .filter((service) => matchesSelector({ matchLabels: spec?.selector }, service.spec?.selector))
    .sort(byAge);
  const namespaces = services.map((service) => service.metadata.namespace);
  const home = namespaces.includes(metadata.namespace) ? metadata.namespace : namespaces[0];
  return services.filter((service) => service.metadata.namespace === home);
}

/** Where the Gateway is reached, or why that is not known. */
export function reachOf(gateway: IstioGateway, lookup: Lookup): { addresses: readonly string[]; problem?: string } {
  const annotated = annotatedTargets(gateway);
  if (annotated) return { addresses: annotated[0] };
  const { namespace, name } = gateway.metadata;
  const named = annotation(gateway, 'ingress');
  if (named) {
    const ingress = lookup.get(INGRESS, ...splitNamespace(named, namespace));
    const problem = ingress ? undefined : `the Ingress that Gateway "${namespace}/${name}" names does not exist`;
    return { addresses: balancerTargets(ingress?.status?.loadBalancer)[0], problem };
  }
  const services = servicesOf(gateway, lookup);
  const problem = `no Service with an external address selects the pods of Gateway "${namespace}/${name}". Add the annotation ${PREFIX}target, or give the zone a spec.sourceTarget`;
  return {
    addresses: services.flatMap((service) => externalTargets(service)[0]),
    problem: services.length === 0 ? problem : undefined,
  };
}

export const ISTIO_GATEWAY = {
  kind: 'IstioGateway',
  apiKind: 'Gateway',
  ...ISTIO_VERSIONS,
  plural: 'gateways',
  dependsOn: [SERVICE, INGRESS],
  annotations,
  trim: (gateway: IstioGateway) => trimTo(SHAPE, gateway),
  contribute(gateway, context) {
    const defined = (gateway.spec?.servers ?? []).flatMap(({ hosts = [] }, at) =>
      hosts.map((host): Located<string> => [splitNamespace(host, '*')[1], `spec.servers[${at}].hosts`]),
    );
    const hosts = [...defined, ...annotatedHosts(gateway)].filter(([host]) => host !== '' && host !== '*');
    const { addresses, problem } = reachOf(gateway, context.lookup);
    return contributeHosts(gateway, [{ hosts, targets: [addresses, 'spec.selector'], problem }], context);
  },
} as const satisfies SourceKind<IstioGateway>;
