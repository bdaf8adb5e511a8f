// The Gateway API's routes: which names their parents serve for them.
import type { Metadata } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, metadataShape, present } from './annotations.ts';
import {
  admits,
  CONDITIONS,
  findParent,
  GATEWAY,
  GATEWAY_API,
  hasClass,
  isAccepted,
  LISTENER_SET,
  PARENT_REF,
  resolveRef,
  type GatewayListener,
  type ParentConditions,
  type ParentRef,
  type RouteParent,
} from './gateway.ts';
import { annotatedHosts, contributeHosts, hostnameSource, NOTHING, type HostGroup } from './hosts.ts';
import type { Located, Lookup, SourceContext, SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

interface Route<Kind extends string> {
  kind: Kind;
  metadata: Metadata;
  spec?: { hostnames?: string[]; parentRefs?: ParentRef[] };
  status?: { parents?: { parentRef?: ParentRef; conditions?: ParentConditions }[] };
}

const HOSTNAME_SOURCE = 'gateway-hostname-source';
const annotations = [...HOST_ANNOTATIONS, HOSTNAME_SOURCE];

const SHAPE: Shape = {
  metadata: metadataShape(annotations),
  spec: { hostnames: ['string'], parentRefs: [PARENT_REF] },
  status: { parents: [{ parentRef: PARENT_REF, conditions: CONDITIONS }] },
};

function isOpenTo({ kind, metadata }: Route<string>, listener: GatewayListener, home: string, lookup: Lookup): boolean {
  const { namespaces, kinds = [] } = listener.allowedRoutes ?? {};
  const takesKind =
    kinds.length === 0 || kinds.some((one) => one.kind === kind && (one.group ?? GATEWAY_API) === GATEWAY_API);
  return takesKind && admits({ from: 'Same', ...namespaces }, home, metadata.namespace, lookup);
}

/**
 * The parents that accepted the route, each with only the listeners that take it. The route must still name them,
 * since its status can outlive a reference.
 */
function attachments(route: Route<string>, protocols: readonly string[], lookup: Lookup): RouteParent[] {
  const { metadata, spec, status } = route;
  const idOf = (ref: ParentRef) => JSON.stringify(resolveRef(ref, metadata.namespace));
  const named = new Set(spec?.parentRefs?.map(idOf));
  return (status?.parents ?? []).flatMap(({ parentRef: ref = {}, conditions }) => {
    const parent = isAccepted(conditions) && named.has(idOf(ref)) && findParent(ref, metadata.namespace, lookup);
    if (!parent) return [];
    const listeners = parent.listeners
      .filter(({ protocol = '' }) => protocols.includes(protocol))
      .filter(({ name, port }) => (ref.sectionName ?? name) === name && (ref.port ?? port) === port)
      .filter((listener) => isOpenTo(route, listener, parent.namespace, lookup));
    return { ...parent, listeners };
  });
}

/** In the Gateway API a wildcard stands for one label or more. */
const matches = (pattern: string, host: string) =>
  pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));

/** Annotations may be in capitals, or have the final dot. */
const plain = (host: string) => host.toLowerCase().replace(/\.$/, '');

function intersect(hosts: Located<string>[], listeners: readonly string[]): Located<string>[] {
  const served = hosts.filter(([host]) => listeners.some((listener) => !listener || matches(listener, host)));
  const narrower = present(listeners).filter(
    (listener) => hosts.length === 0 || hosts.some(([host]) => matches(host, listener)),
  );
  return [...served, ...narrower.map((listener): Located<string> => [listener, 'spec.parentRefs'])];
}

const hostnamesOf = ({ listeners }: RouteParent) => listeners.map(({ hostname = '' }) => hostname);

function contributeRoute(route: Route<string>, protocols: readonly string[], context: SourceContext) {
  const parents = attachments(route, protocols, context.lookup);
  const chosen = parents.filter(({ className }) => hasClass(className, context.filter));
  if (chosen.length === 0) return NOTHING;
  const { defined, annotated, problems } = hostnameSource(route, HOSTNAME_SOURCE);
  const typed = route.spec?.hostnames?.map((host, at): Located<string> => [host, `spec.hostnames[${at}]`]) ?? [];
  const hosts = [...(defined ? typed : []), ...(annotated ? annotatedHosts(route) : [])].map(
    ([host, field]): Located<string> => [plain(host), field],
  );
  // With annotation-only the hosts are DNS names and no more, so a listener's hostname does not narrow them.
  const listenersOf = (parent: RouteParent) => hostnamesOf(parent).map((hostname) => (defined ? hostname : ''));
  const groups = chosen.map((parent): HostGroup => ({
    hosts: intersect(hosts, listenersOf(parent)),
    targets: [parent.targets, 'spec.parentRefs'],
  }));
  const all = [...new Set(parents.flatMap(listenersOf))];
  const unheard: HostGroup = {
    hosts: hosts.filter(([host]) => !all.some((one) => !one || matches(one, host) || matches(host, one))),
    targets: [[], 'spec.parentRefs'],
    refusal: 'no listener that is open to this route has a hostname that matches it',
  };
  return contributeHosts(route, [...groups, unheard], context, problems);
}

/** A kind of route that attaches to listeners of these protocols. Its versions are newest first. */
export function routeKind<Kind extends string>(
  kind: Kind,
  [version, ...older]: [string, ...string[]],
  protocols: string[],
) {
  return {
    kind,
    apiVersion: `${GATEWAY_API}/${version}`,
    olderVersions: older.map((one) => `${GATEWAY_API}/${one}`),
    plural: `${kind.toLowerCase()}s`,
    dependsOn: [GATEWAY, LISTENER_SET],
    annotations,
    trim: (route: Route<Kind>) => trimTo(SHAPE, route),
    contribute: (route: Route<Kind>, context: SourceContext) => contributeRoute(route, protocols, context),
  } satisfies SourceKind<Route<Kind>>;
}
