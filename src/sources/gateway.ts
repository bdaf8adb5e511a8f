// The Gateway API: which names a Gateway serves for a route of any kind.
import type { Metadata } from '../coredns/objects.ts';
import {
  ANNOTATED,
  annotatedHosts,
  annotatedTargets,
  contributeHosts,
  present,
  type HostGroup,
  type Located,
} from './hosts.ts';
import type { Lookup, SourceKind, WatchedKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

const GROUP = 'gateway.networking.k8s.io';

interface Gateway {
  kind: 'Gateway';
  metadata: Metadata;
  spec?: { listeners?: { name?: string; hostname?: string; port?: number; protocol?: string }[] };
  status?: { addresses?: { value?: string }[] };
}

type ParentRef = Partial<Record<'group' | 'kind' | 'namespace' | 'name' | 'sectionName', string>> & { port?: number };

interface Route<Kind extends string> {
  kind: Kind;
  metadata: Metadata;
  spec?: { hostnames?: string[]; parentRefs?: ParentRef[] };
  status?: { parents?: { parentRef?: ParentRef; conditions?: { type?: string; status?: string }[] }[] };
}

const GATEWAY_SHAPE: Shape = {
  metadata: ANNOTATED,
  spec: { listeners: [{ name: 'string', hostname: 'string', port: 'number', protocol: 'string' }] },
  status: { addresses: [{ value: 'string' }] },
};
const parentRef: Shape = {
  group: 'string',
  kind: 'string',
  namespace: 'string',
  name: 'string',
  sectionName: 'string',
  port: 'number',
};
const ROUTE_SHAPE: Shape = {
  metadata: ANNOTATED,
  spec: { hostnames: ['string'], parentRefs: [parentRef] },
  status: { parents: [{ parentRef, conditions: [{ type: 'string', status: 'string' }] }] },
};

const GATEWAY: WatchedKind<Gateway> = {
  kind: 'Gateway',
  apiVersion: `${GROUP}/v1`,
  plural: 'gateways',
  trim: (gateway) => trimTo(GATEWAY_SHAPE, gateway),
};

/** The Gateways that accepted the route and that it still names: its status can outlive a reference. */
function acceptingParents({ metadata, spec, status }: Route<string>, lookup: Lookup): [Gateway, ParentRef][] {
  const gatewayOf = ({ group = GROUP, kind = 'Gateway', namespace = metadata.namespace, name }: ParentRef) =>
    group === GROUP && kind === 'Gateway' && name ? lookup(GATEWAY, namespace, name) : undefined;
  const named = new Set(spec?.parentRefs?.map(gatewayOf));
  return (status?.parents ?? []).flatMap(({ parentRef: ref = {}, conditions }): [Gateway, ParentRef][] => {
    const gateway = gatewayOf(ref);
    const accepted = conditions?.some(({ type, status }) => type === 'Accepted' && status === 'True');
    return gateway && accepted && named.has(gateway) ? [[gateway, ref]] : [];
  });
}

/** In the Gateway API a wildcard stands for one label or more. */
const matches = (pattern: string, host: string) =>
  pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));

function intersect(hosts: Located<string>[], listeners: readonly string[]): Located<string>[] {
  const served = hosts.filter(([host]) => listeners.some((listener) => !listener || matches(listener, host)));
  const narrower = present([...listeners]).filter(
    (listener) => hosts.length === 0 || hosts.some(([host]) => matches(host, listener)),
  );
  return [...served, ...narrower.map((listener): Located<string> => [listener, 'spec.parentRefs'])];
}

/** A kind of route that attaches to listeners of these protocols. */
export function routeKind<Kind extends string>(kind: Kind, version: string, protocols: string[]) {
  const contribute = (route: Route<Kind>, lookup: Lookup) => {
    const typed = route.spec?.hostnames?.map((host, at): Located<string> => [host, `spec.hostnames[${at}]`]) ?? [];
    const hosts = [...typed, ...annotatedHosts(route)];
    const groups = acceptingParents(route, lookup).map(([gateway, ref]): HostGroup => {
      const listeners = (gateway.spec?.listeners ?? [])
        .filter(({ protocol = '' }) => protocols.includes(protocol))
        .filter(({ name, port }) => (ref.sectionName ?? name) === name && (ref.port ?? port) === port)
        .map(({ hostname = '' }) => hostname);
      const targets = annotatedTargets(gateway)?.[0] ?? present(gateway.status?.addresses?.map(({ value }) => value));
      return { hosts: intersect(hosts, listeners), targets: [targets, 'spec.parentRefs'] };
    });
    return contributeHosts(route, groups);
  };
  return {
    kind,
    apiVersion: `${GROUP}/${version}`,
    plural: `${kind.toLowerCase()}s`,
    dependsOn: [GATEWAY],
    trim: (route: Route<Kind>) => trimTo(ROUTE_SHAPE, route),
    contribute,
  } satisfies SourceKind<Route<Kind>>;
}
