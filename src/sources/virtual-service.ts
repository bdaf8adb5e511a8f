// Istio's VirtualService: the hosts that one of its Gateways lets it have.
import type { Metadata } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, metadataShape } from './annotations.ts';
import { annotatedHosts, annotatedTargets, contributeHosts, type HostGroup } from './hosts.ts';
import { ISTIO_GATEWAY, ISTIO_VERSIONS, reachOf, splitNamespace, type IstioGateway } from './istio-gateway.ts';
import type { Located, Lookup, SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

interface VirtualService {
  kind: 'VirtualService';
  metadata: Metadata;
  spec?: { hosts?: string[]; gateways?: string[]; exportTo?: string[] };
}

const SHAPE: Shape = {
  metadata: metadataShape(HOST_ANNOTATIONS),
  spec: { hosts: ['string'], gateways: ['string'], exportTo: ['string'] },
};

/** Istio sets no limit, and each Gateway is tried with each host. This is the Gateway API's limit on parents. */
const MOST_GATEWAYS = 32;
const FIELD = 'spec.gateways';

/** Whether a namespace as Istio writes it, in an object of namespace `home`, covers `other`. */
const covers = (written: string, home: string, other: string) =>
  written === '*' || (written === '.' ? home : written) === other;

/** The Gateway's hosts that are open to this VirtualService. */
function patternsFor({ metadata, spec }: VirtualService, gateway: IstioGateway): Set<string> {
  const { exportTo = [] } = spec ?? {};
  const home = gateway.metadata.namespace;
  if (exportTo.length > 0 && !exportTo.some((one) => covers(one, metadata.namespace, home))) return new Set();
  const hosts = (gateway.spec?.servers ?? [])
    .flatMap((server) => server.hosts ?? [])
    .map((host) => splitNamespace(host, '*'));
  return new Set(
    hosts.flatMap(([namespace, host]) => (covers(namespace, home, metadata.namespace) ? host.toLowerCase() : [])),
  );
}

const LONGEST_NAME = 255;

function isMatched(host: string, patterns: ReadonlySet<string>): boolean {
  const name = host.slice(-LONGEST_NAME).toLowerCase().replace(/\.$/, '');
  if (patterns.has('*') || patterns.has(name)) return true;
  return [...name.matchAll(/\./g)].some(({ index }) => patterns.has(`*${name.slice(index)}`));
}

function groupsOf(service: VirtualService, hosts: Located<string>[], lookup: Lookup): HostGroup[] {
  const names = [...new Set(service.spec?.gateways)].filter((name) => name !== 'mesh');
  // With no Gateway it only steers traffic inside the mesh.
  if (names.length === 0) return [];
  const bound = names.slice(0, MOST_GATEWAYS).flatMap((name) => {
    const gateway = lookup.get<IstioGateway>(ISTIO_GATEWAY, ...splitNamespace(name, service.metadata.namespace));
    if (!gateway) return [];
    const patterns = patternsFor(service, gateway);
    const { addresses, problem } = reachOf(gateway, lookup);
    const group: HostGroup = {
      hosts: hosts.filter(([host]) => isMatched(host, patterns)),
      targets: [addresses, FIELD],
      problem,
    };
    return group;
  });
  const taken = new Set(bound.flatMap((group) => group.hosts));
  const which = names.length > MOST_GATEWAYS ? `the first ${MOST_GATEWAYS} of ${FIELD}` : FIELD;
  const refusal = `no Gateway in ${which} has a server for it that is open to this namespace`;
  return [...bound, { hosts: hosts.filter((host) => !taken.has(host)), targets: [[], FIELD], refusal }];
}

export const VIRTUAL_SERVICE = {
  kind: 'VirtualService',
  ...ISTIO_VERSIONS,
  plural: 'virtualservices',
  dependsOn: [ISTIO_GATEWAY, ...ISTIO_GATEWAY.dependsOn],
  annotations: HOST_ANNOTATIONS,
  trim: (service: VirtualService) => trimTo(SHAPE, service),
  contribute(service, context) {
    const defined = (service.spec?.hosts ?? []).map((host, at): Located<string> => [
      splitNamespace(host, '*')[1],
      `spec.hosts[${at}]`,
    ]);
    const hosts = [...defined, ...annotatedHosts(service)].filter(([host]) => host !== '' && host !== '*');
    const targets = annotatedTargets(service);
    return contributeHosts(service, targets ? [{ hosts, targets }] : groupsOf(service, hosts, context.lookup), context);
  },
} as const satisfies SourceKind<VirtualService>;
