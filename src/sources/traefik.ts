// Traefik's IngressRoute and IngressRouteTCP, which differ only in their matchers.
import type { Metadata } from '../coredns/objects.ts';
import { HOST_ANNOTATIONS, metadataShape, PREFIX } from './annotations.ts';
import { annotatedHosts, contributeHosts } from './hosts.ts';
import type { Located, SourceContext, SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

interface IngressRoute<Kind extends string> {
  kind: Kind;
  metadata: Metadata;
  spec?: { routes?: { match?: string }[] };
}

const SHAPE: Shape = { metadata: metadataShape(HOST_ANNOTATIONS), spec: { routes: [{ match: 'string' }] } };

const TOKEN = /`[^`]*`|"[^"]*"|\w+|[!()]/g;
const HOST_MATCHER = /^Host(?:Header|SNI)?$/i;

/** The hosts that a rule such as "Host(`a`) && !Host(`b`)" asks for. A negated one is not asked for. */
function hostsInRule(rule: string): string[] {
  const hosts: string[] = [];
  const open: { negated: boolean; matcher: string }[] = [];
  let next = { negated: false, matcher: '' };
  for (const [token] of rule.matchAll(TOKEN)) {
    const inside = open.at(-1);
    if (token === '!') next.negated = !next.negated;
    else if (token === ')') open.pop();
    else if (token === '(') {
      open.push({ ...next, negated: next.negated !== (inside?.negated ?? false) });
      next = { negated: false, matcher: '' };
    } else if (/^\w/.test(token)) next.matcher = token;
    else if (inside && !inside.negated && HOST_MATCHER.test(inside.matcher)) hosts.push(token.slice(1, -1));
  }
  return hosts.filter((host) => host !== '' && host !== '*');
}

function contribute(route: IngressRoute<string>, context: SourceContext) {
  const defined = (route.spec?.routes ?? []).flatMap(({ match = '' }, at) =>
    hostsInRule(match).map((host): Located<string> => [host, `spec.routes[${at}].match`]),
  );
  const problem = `an ${route.kind} has no address to publish. Add the annotation ${PREFIX}target, or give the zone a spec.sourceTarget`;
  return contributeHosts(
    route,
    [{ hosts: [...defined, ...annotatedHosts(route)], targets: [[], 'spec'], problem }],
    context,
  );
}

const traefikKind = <Kind extends string>(kind: Kind) =>
  ({
    kind,
    apiVersion: 'traefik.io/v1alpha1',
    olderVersions: ['traefik.containo.us/v1alpha1'],
    plural: `${kind.toLowerCase()}s`,
    dependsOn: [],
    annotations: HOST_ANNOTATIONS,
    trim: (route: IngressRoute<Kind>) => trimTo(SHAPE, route),
    contribute,
  }) satisfies SourceKind<IngressRoute<Kind>>;

export const INGRESS_ROUTE = traefikKind('IngressRoute');
export const INGRESS_ROUTE_TCP = traefikKind('IngressRouteTCP');
