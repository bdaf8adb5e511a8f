// The annotations and labels of external-dns and k8s_gateway, and our own opt-out.
import type { Located, Owner } from './kind.ts';
import { IDENTITY, TEXT_MAP, type Shape } from './trim.ts';

/** external-dns 0.22 moved to the first, which wins. */
export const PREFIX = 'external-dns.kubernetes.io/';
const OLD_PREFIX = 'external-dns.alpha.kubernetes.io/';

const IGNORE = 'zonewarden/ignore';
const K8S_GATEWAY_IGNORE = 'k8s-gateway.dns/ignore';
export const K8S_GATEWAY_HOSTNAME = 'coredns.io/hostname';
export const INGRESS_CLASS = 'kubernetes.io/ingress.class';
const OTHERS = [IGNORE, K8S_GATEWAY_HOSTNAME, INGRESS_CLASS];

/** What nearly every kind acts on. */
export const HOST_ANNOTATIONS = ['hostname', 'target', 'ttl'];

function shortName(key: string): string | undefined {
  const prefix = [PREFIX, OLD_PREFIX].find((one) => key.startsWith(one));
  return prefix && key.slice(prefix.length);
}

const MOST_UNREAD = 10;

/** The metadata of a kind that acts on these annotations. Of external-dns's others, a few names are kept to report. */
export function metadataShape(names: readonly string[]): Shape {
  const annotations = (map: Record<string, unknown>) => {
    let kept: Record<string, string> | undefined;
    let unread = 0;
    for (const [key, value] of Object.entries(map)) {
      const name = shortName(key);
      const read = name === undefined ? OTHERS.includes(key) : name === 'controller' || names.includes(name);
      if (typeof value !== 'string') continue;
      if (read) (kept ??= {})[key] = value;
      else if (name !== undefined && unread++ < MOST_UNREAD) (kept ??= {})[key] = '';
    }
    return kept;
  };
  return { ...IDENTITY, labels: TEXT_MAP, annotations };
}

/** The key under which the object has this annotation of external-dns. */
export const annotationKey = ({ metadata }: Owner, name: string): string =>
  metadata.annotations?.[PREFIX + name] === undefined && metadata.annotations?.[OLD_PREFIX + name] !== undefined
    ? OLD_PREFIX + name
    : PREFIX + name;

export const fieldOf = (key: string): string => `metadata.annotations.${key}`;

export const annotation = (object: Owner, name: string): string | undefined =>
  object.metadata.annotations?.[annotationKey(object, name)];

export const present = (values: readonly (string | undefined)[] = []) =>
  values.filter((value): value is string => !!value);

/** The items of an annotation that is a list, by its whole key. */
export function listedIn({ metadata }: Owner, key: string): Located<string>[] {
  const field = fieldOf(key);
  return present(metadata.annotations?.[key]?.split(/[\s,]+/)).map((item) => [item, field]);
}

export const unreadAnnotations = ({ metadata }: Owner, read: readonly string[]): string[] =>
  Object.keys(metadata.annotations ?? {}).filter((key) => {
    const name = shortName(key);
    return name !== undefined && name !== 'controller' && !read.includes(name);
  });

export const optsOut = ({ metadata }: Owner): boolean =>
  metadata.annotations?.[IGNORE] === 'true' || metadata.labels?.[K8S_GATEWAY_IGNORE] === 'true';
