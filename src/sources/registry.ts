// Watches, trimming, event routing, the CRD's list of kinds and the test of RBAC all come from this list.
import { DNS_ENDPOINT } from './dns-endpoint.ts';
import { GATEWAY } from './gateway.ts';
import { GRPC_ROUTE } from './grpc-route.ts';
import { HTTP_ROUTE } from './http-route.ts';
import { INGRESS } from './ingress.ts';
import { ISTIO_GATEWAY } from './istio-gateway.ts';
import type { Owner, SourceKind, WatchedKind } from './kind.ts';
import { NODE } from './node.ts';
import { SERVICE } from './service.ts';
import { TCP_ROUTE } from './tcp-route.ts';
import { TLS_ROUTE } from './tls-route.ts';
import { INGRESS_ROUTE, INGRESS_ROUTE_TCP } from './traefik.ts';
import { UDP_ROUTE } from './udp-route.ts';
import { VIRTUAL_SERVICE } from './virtual-service.ts';

/** The kinds that `spec.sources` may name. A DNSRecord needs no entry there, since it names its zone itself. */
const KINDS = [
  INGRESS,
  SERVICE,
  HTTP_ROUTE,
  GRPC_ROUTE,
  TLS_ROUTE,
  TCP_ROUTE,
  UDP_ROUTE,
  GATEWAY,
  DNS_ENDPOINT,
  INGRESS_ROUTE,
  INGRESS_ROUTE_TCP,
  ISTIO_GATEWAY,
  VIRTUAL_SERVICE,
  NODE,
] as const;

type Registered = (typeof KINDS)[number];
export type SourceObject = ReturnType<(Registered | Registered['dependsOn'][number])['trim']>;

export const SOURCES: ReadonlyMap<string, SourceKind<Owner>> = new Map(KINDS.map((source) => [source.kind, source]));

/** What has to be watched for these sources. */
export function watchesFor(kinds: readonly string[]): WatchedKind<SourceObject>[] {
  const sources = kinds.flatMap((kind) => SOURCES.get(kind) ?? []);
  return [...new Set(sources.flatMap((source) => [source, ...source.dependsOn]))] as WatchedKind<SourceObject>[];
}

export const SOURCE_WATCHES = watchesFor([...SOURCES.keys()]);

/** Newest first. */
export const apiVersionsOf = ({ apiVersion, olderVersions = [] }: WatchedKind<Owner>) => [apiVersion, ...olderVersions];

export const watchOf = (kind: string) => SOURCE_WATCHES.find((watch) => watch.kind === kind);
export const isSourceObject = (object: { kind: string }): object is SourceObject => watchOf(object.kind) !== undefined;
