// The Gateway API's Gateway, and the ListenerSets that add listeners to one.
import type { LabelSelector, Metadata } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, metadataShape, present } from './annotations.ts';
import { annotatedHosts, annotatedTargets, contributeHosts, NOTHING } from './hosts.ts';
import type { Located, Lookup, SourceFilter, SourceKind, WatchedKind } from './kind.ts';
import { selectsNamespace } from './namespace-selector.ts';
import { pick, TEXT_MAP, trimTo, type Shape } from './trim.ts';

export const GATEWAY_API = 'gateway.networking.k8s.io';

export type ParentRef = Partial<Record<'group' | 'kind' | 'namespace' | 'name' | 'sectionName', string>> & {
  port?: number;
};
export type ParentConditions = { type?: string; status?: string }[];

interface Namespaces {
  from?: string;
  selector?: LabelSelector;
}

export interface GatewayListener {
  name?: string;
  hostname?: string;
  port?: number;
  protocol?: string;
  allowedRoutes?: { namespaces?: Namespaces; kinds?: { group?: string; kind?: string }[] };
}

interface Gateway {
  kind: 'Gateway';
  metadata: Metadata;
  spec?: { gatewayClassName?: string; listeners?: GatewayListener[]; allowedListeners?: { namespaces?: Namespaces } };
  status?: { addresses?: { value?: string }[] };
}

interface ListenerSet {
  kind: 'ListenerSet';
  metadata: Metadata;
  spec?: { parentRef?: ParentRef; listeners?: GatewayListener[] };
  status?: { conditions?: ParentConditions };
}

export const PARENT_REF: Shape = {
  group: 'string',
  kind: 'string',
  namespace: 'string',
  name: 'string',
  sectionName: 'string',
  port: 'number',
};
export const CONDITIONS: Shape = [{ type: 'string', status: 'string' }];

const SELECTOR: Shape = {
  matchLabels: TEXT_MAP,
  matchExpressions: [{ key: 'string', operator: 'string', values: ['string'] }],
};
// An empty selector selects everything, so it must not be dropped.
const namespaces: Shape = { from: 'string', selector: (selector) => pick(SELECTOR, selector) ?? {} };
const listeners: Shape = [
  {
    ...{ name: 'string', hostname: 'string', port: 'number', protocol: 'string' },
    allowedRoutes: { namespaces, kinds: [{ group: 'string', kind: 'string' }] },
  },
];
const GATEWAY_SHAPE: Shape = {
  metadata: metadataShape(HOST_ANNOTATIONS),
  spec: { gatewayClassName: 'string', listeners, allowedListeners: { namespaces } },
  status: { addresses: [{ value: 'string' }] },
};
const LISTENER_SET_SHAPE: Shape = {
  metadata: metadataShape(['target']),
  spec: { parentRef: PARENT_REF, listeners },
  status: { conditions: CONDITIONS },
};

const addressesOf = (gateway: Gateway) => present(gateway.status?.addresses?.map(({ value }) => value));

export const hasClass = (className: string | undefined, { gatewayClasses }: SourceFilter): boolean =>
  gatewayClasses?.includes(className ?? '') ?? true;

export const GATEWAY = {
  kind: 'Gateway',
  apiVersion: `${GATEWAY_API}/v1`,
  olderVersions: [`${GATEWAY_API}/v1beta1`],
  plural: 'gateways',
  dependsOn: [],
  annotations: HOST_ANNOTATIONS,
  trim: (gateway: Gateway) => trimTo(GATEWAY_SHAPE, gateway),
  contribute(gateway, context) {
    if (!hasClass(gateway.spec?.gatewayClassName, context.filter)) return NOTHING;
    const defined = (gateway.spec?.listeners ?? []).flatMap(({ hostname }, at): Located<string>[] =>
      hostname ? [[hostname, `spec.listeners[${at}].hostname`]] : [],
    );
    const hosts = [...defined, ...annotatedHosts(gateway)];
    return contributeHosts(gateway, [{ hosts, targets: [addressesOf(gateway), 'status.addresses'] }], context);
  },
} as const satisfies SourceKind<Gateway>;

export const LISTENER_SET: WatchedKind<ListenerSet> = {
  kind: 'ListenerSet',
  apiVersion: `${GATEWAY_API}/v1`,
  plural: 'listenersets',
  trim: (set) => trimTo(LISTENER_SET_SHAPE, set),
};

export const isAccepted = (conditions: ParentConditions = []): boolean =>
  conditions.some(({ type, status }) => type === 'Accepted' && status === 'True');

/** Whether an object of namespace `home` lets one of namespace `guest` attach. */
export function admits({ from, selector }: Namespaces, home: string, guest: string, lookup: Lookup): boolean {
  if (from === 'Selector') return selector !== undefined && selectsNamespace(selector, guest, lookup.labelsOf(guest));
  return from === 'All' || (from === 'Same' && home === guest);
}

/** What a route attaches to. */
export interface RouteParent {
  namespace: string;
  listeners: GatewayListener[];
  className: string | undefined;
  targets: readonly string[];
}

const parentFrom = (gateway: Gateway, owner: Gateway | ListenerSet): RouteParent => ({
  namespace: owner.metadata.namespace,
  listeners: owner.spec?.listeners ?? [],
  className: gateway.spec?.gatewayClassName,
  targets: (annotatedTargets(owner) ?? annotatedTargets(gateway))?.[0] ?? addressesOf(gateway),
});

/** With its defaults filled in. Nothing for a parent from outside the Gateway API, such as a mesh's Service. */
export const resolveRef = ({ group = GATEWAY_API, kind = 'Gateway', namespace, name }: ParentRef, home: string) =>
  group === GATEWAY_API && name ? { kind, namespace: namespace ?? home, name } : undefined;

export function findParent(given: ParentRef, home: string, lookup: Lookup): RouteParent | undefined {
  const gatewayAt = (ref: ReturnType<typeof resolveRef>) =>
    ref?.kind === 'Gateway' ? lookup.get<Gateway>(GATEWAY, ref.namespace, ref.name) : undefined;
  const ref = resolveRef(given, home);
  if (ref?.kind !== 'ListenerSet') {
    const gateway = gatewayAt(ref);
    return gateway && parentFrom(gateway, gateway);
  }
  const set = lookup.get(LISTENER_SET, ref.namespace, ref.name);
  if (!set || !isAccepted(set.status?.conditions)) return undefined;
  const gateway = gatewayAt(resolveRef(set.spec?.parentRef ?? {}, ref.namespace));
  const allowed = gateway?.spec?.allowedListeners?.namespaces ?? {};
  return gateway && admits(allowed, gateway.metadata.namespace, ref.namespace, lookup)
    ? parentFrom(gateway, set)
    : undefined;
}
