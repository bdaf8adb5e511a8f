import type { DNSConnector } from '../api/connector.ts';
import type { Resource } from '../api/kinds.ts';
import {
  isWorkload,
  WORKLOAD_KINDS,
  type ConfigMap,
  type Namespace,
  type Pod,
  type Workload,
} from '../coredns/objects.ts';
import { pause } from '../runtime/clock.ts';
import { messageOf, type Log } from '../runtime/log.ts';
import { childOf } from '../runtime/shutdown.ts';
import type { WatchedKind } from '../sources/kind.ts';
import { apiVersionsOf, type SourceObject } from '../sources/registry.ts';
import type { Stored } from '../store/affected.ts';
import { configMapsInUse } from '../store/config-map-use.ts';
import { Inventory } from '../store/inventory.ts';
import type { KubeClient } from './client.ts';
import type { Kind, Ref } from './paths.ts';
import type { ApiError } from './transport.ts';
import { trimConfigMap, trimNamespace, trimPod, trimResource, trimWorkload, type Depth } from './trim.ts';
import { Watch, type WatchOptions } from './watch.ts';

export type Cached = Stored | Pod;

export interface Listener {
  changed(after: Cached | undefined, before: Cached | undefined): void;
  /** One more watch has read its first list. */
  settled?(): void;
}

export interface CacheOptions {
  /** Where zones and connectors may be. */
  namespaces: readonly string[];
  clusterWide: boolean;
  depth: Depth;
  /** Where our own Deployments are. Admission reads their memory limits. */
  home?: string;
}

export interface UnreadSource {
  source: WatchedKind<SourceObject>;
  synced: boolean;
  failure?: ApiError;
}

const RETRY_MS = 1000;

interface Running {
  namespace: string | undefined;
  watch: Watch<Cached>;
  stop: AbortController;
}

/** What we know of the cluster: watches that feed one inventory. */
export class ClusterCache {
  readonly inventory: Inventory;
  private readonly watches = new Map<string, Running>();
  /** Watched only while a zone asks for them. Nothing else waits for these. */
  private readonly sources = new Map<Kind, Running>();
  private readonly listeners = new Set<Listener>();
  /** Connectors that are being admitted, whose ConfigMaps are needed before they are stored. */
  private readonly candidates = new Set<DNSConnector>();
  private readonly inUse = new Map<string, Set<string>>();
  private completing = false;

  constructor(
    private readonly client: KubeClient,
    readonly options: CacheOptions,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {
    const { namespaces, clusterWide, depth, home } = options;
    this.inventory = new Inventory({ namespaces, clusterWide, home });
    const resource = (object: Resource, before: Resource | undefined) => trimResource(object, before, depth);
    // Everywhere, so that a finalizer is released even after the namespace has lost its RoleBindings.
    this.start('DNSConnector', undefined, resource);
    if (clusterWide) {
      this.start('DNSRecord', undefined, resource);
      this.start<Namespace>('Namespace', undefined, trimNamespace);
    }
    for (const namespace of namespaces) {
      this.start('DNSZone', namespace, resource);
      if (!clusterWide) this.start('DNSRecord', namespace, resource);
      this.start<ConfigMap>('ConfigMap', namespace, (object) =>
        trimConfigMap(object, depth, this.configMapsIn(namespace).has(object.metadata.name)),
      );
      for (const kind of WORKLOAD_KINDS) this.start<Workload>(kind, namespace, trimWorkload);
      if (depth === 'agent') this.start<Pod>('Pod', namespace, trimPod);
    }
    if (home && !namespaces.includes(home)) this.start<Workload>('Deployment', home, trimWorkload);
  }

  subscribe(listener: Listener, signal: AbortSignal): void {
    this.listeners.add(listener);
    signal.addEventListener('abort', () => this.listeners.delete(listener));
  }

  /** Whether everything that concerns the namespace has been read. */
  synced(namespace: string): boolean {
    if (!this.options.namespaces.includes(namespace)) return false;
    for (const running of this.watches.values()) {
      if (!running.watch.synced && (running.namespace ?? namespace) === namespace) return false;
    }
    return true;
  }

  /** For /readyz. One namespace that is gone, or that we may not read, does not stop the others. */
  waitingFor(): string | undefined {
    const someSynced = this.options.namespaces.some((namespace) => this.synced(namespace));
    const unread = [...this.watches].filter(
      ([, { watch }]) => !watch.synced && !(watch.failure?.status === 403 && someSynced),
    );
    return unread.length === 0 ? undefined : `not yet read: ${unread.map(([id]) => id).join(', ')}`;
  }

  /** Whether the agent may write for the namespace. The old operator may be running in any other. */
  workable(namespace: string): boolean {
    return this.synced(namespace) && this.waitingFor() === undefined && this.unreadConfigMaps(namespace).length === 0;
  }

  /** Fetches the data of the ConfigMaps that have come into use, counting a connector that is not stored yet. */
  async complete(namespace: string, candidate?: DNSConnector): Promise<void> {
    const watch = this.watches.get(idOf('ConfigMap', namespace))?.watch;
    if (!watch) return;
    if (candidate) {
      this.candidates.add(candidate);
      this.inUse.clear();
    }
    try {
      for (const name of this.unreadConfigMaps(namespace)) await watch.reread(name);
    } finally {
      if (candidate && this.candidates.delete(candidate)) this.inUse.clear();
    }
  }

  /** Those of these kinds that we have not read, or can no longer read. With no `failure`, it is on its way. */
  unreadSources(kinds: readonly WatchedKind<SourceObject>[]): UnreadSource[] {
    return kinds.flatMap((source) => {
      const { synced = true, failure } = this.sources.get(source.kind)?.watch ?? {};
      return synced && !failure ? [] : { source, synced, failure };
    });
  }

  hasNamespace(name: string): boolean {
    return this.watches.get(idOf('Namespace'))?.watch.objects.has(`/${name}`) ?? false;
  }

  pods(namespace: string): Iterable<Pod> {
    return (this.watches.get(idOf('Pod', namespace))?.watch.objects.values() ?? []) as Iterable<Pod>;
  }

  /** Takes in the result of our own write, so that the next pass does not work from before it. */
  absorb(object: Ref, deleted: boolean): void {
    const running =
      this.watches.get(idOf(object.kind, object.metadata.namespace)) ?? this.watches.get(idOf(object.kind));
    running?.watch.absorb(object as Cached, deleted);
  }

  private start<T extends Cached>(kind: Kind, namespace: string | undefined, trim: WatchOptions<T>['trim']): void {
    this.watches.set(idOf(kind, namespace), this.run({ kind, namespace, trim }));
  }

  private configMapsIn(namespace: string): Set<string> {
    const { inventory } = this;
    const names =
      this.inUse.get(namespace) ??
      configMapsInUse([...inventory.connectors(namespace), ...this.candidates], inventory.workloads(namespace));
    this.inUse.set(namespace, names);
    return names;
  }

  private unreadConfigMaps(namespace: string): string[] {
    return [...this.configMapsIn(namespace)].filter((name) => this.inventory.configMap(namespace, name)?.unread);
  }

  private async completeAll(): Promise<void> {
    const incomplete = () => this.options.namespaces.find((one) => this.unreadConfigMaps(one).length > 0);
    if (this.completing || incomplete() === undefined) return;
    this.completing = true;
    for (let namespace = incomplete(); namespace && !this.signal.aborted; namespace = incomplete()) {
      await this.complete(namespace).catch((error: unknown) =>
        this.log.warn({ error: messageOf(error) }, 'cannot read a ConfigMap'),
      );
      if (this.unreadConfigMaps(namespace).length > 0) await pause(RETRY_MS, this.signal);
    }
    this.completing = false;
    this.listeners.forEach((listener) => listener.settled?.());
  }

  private followSources(): void {
    const wanted = this.inventory.wantedWatches();
    for (const [kind, { watch, stop }] of this.sources) {
      if (wanted.some((one) => one.kind === kind)) continue;
      stop.abort();
      this.sources.delete(kind);
      for (const object of watch.objects.values()) this.changed(undefined, object);
    }
    for (const source of wanted) {
      const { kind } = source;
      if (this.sources.has(kind)) continue;
      // A watch event has the API's name for the kind.
      const trim = (object: SourceObject) => source.trim({ ...object, kind } as SourceObject);
      this.sources.set(kind, this.run<SourceObject>({ kind, trim, apiVersions: apiVersionsOf(source) }));
    }
  }

  private run<T extends Cached>(what: Omit<WatchOptions<T>, 'changed'>): Running {
    const options: WatchOptions<T> = {
      ...what,
      changed: (after, before) => this.changed(after, before),
      settled: () => this.listeners.forEach((listener) => listener.settled?.()),
    };
    const watch = new Watch(this.client, options, this.log) as unknown as Watch<Cached>;
    const stop = childOf(this.signal);
    void watch.run(stop.signal);
    return { namespace: what.namespace, watch, stop };
  }

  private changed(after: Cached | undefined, before: Cached | undefined): void {
    if (after && after.kind !== 'Pod') this.inventory.put(after);
    else if (before && before.kind !== 'Pod') this.inventory.remove(before);
    if ((after ?? before)?.kind === 'DNSZone' && this.options.depth === 'agent') this.followSources();
    const object = after ?? before;
    const changesUse = object && (object.kind === 'DNSConnector' || isWorkload(object));
    if (changesUse) this.inUse.clear();
    if (changesUse || (after?.kind === 'ConfigMap' && after.unread)) void this.completeAll();
    for (const listener of this.listeners) listener.changed(after, before);
  }
}

const idOf = (kind: Kind, namespace?: string): string => (namespace ? `${kind} in ${namespace}` : kind);
