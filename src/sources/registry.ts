// Watches, trimming, event routing, the CRD's list of kinds and the test of RBAC all come from this list.
import { HTTP_ROUTE } from './http-route.ts';
import { INGRESS } from './ingress.ts';
import type { Owner, SourceKind, WatchedKind } from './kind.ts';
import { SERVICE } from './service.ts';

/** The kinds that `spec.sources` may name. A DNSRecord needs no entry there, since it names its zone itself. */
const KINDS = [INGRESS, SERVICE, HTTP_ROUTE] as const;

type Registered = (typeof KINDS)[number];
export type SourceObject = ReturnType<(Registered | Registered['dependsOn'][number])['trim']>;

export const SOURCES: ReadonlyMap<string, SourceKind<Owner>> = new Map(KINDS.map((source) => [source.kind, source]));

/** What has to be watched for these sources. */
export function watchesFor(kinds: readonly string[]): WatchedKind<SourceObject>[] {
  const sources = kinds.flatMap((kind) => SOURCES.get(kind) ?? []);
  return [...new Set(sources.flatMap((source) => [source, ...source.dependsOn]))] as WatchedKind<SourceObject>[];
}

export const SOURCE_WATCHES = watchesFor([...SOURCES.keys()]);

export const watchOf = (kind: string) => SOURCE_WATCHES.find((watch) => watch.kind === kind);
export const isSourceObject = (object: { kind: string }): object is SourceObject => watchOf(object.kind) !== undefined;
