import type { Resource } from '../api/kinds.ts';
import { WORKLOAD_KINDS, type ConfigMap, type Namespace, type Pod, type Workload } from '../coredns/objects.ts';
import type { Log } from '../runtime/log.ts';
import { childOf } from '../runtime/shutdown.ts';
import { watchesFor, type SourceObject } from '../sources/registry.ts';
import type { Stored } from '../store/affected.ts';
import { Inventory } from '../store/inventory.ts';
import type { KubeClient } from './client.ts';
import type { Kind, Ref } from './paths.ts';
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
}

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

  constructor(
    private readonly client: KubeClient,
    readonly options: CacheOptions,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {
    const { namespaces, clusterWide, depth } = options;
    this.inventory = new Inventory({ namespaces, clusterWide });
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
      this.start<ConfigMap>('ConfigMap', namespace, (object) => trimConfigMap(object, depth));
      for (const kind of WORKLOAD_KINDS) this.start<Workload>(kind, namespace, trimWorkload);
      if (depth === 'agent') this.start<Pod>('Pod', namespace, trimPod);
    }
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
    const unread = [...this.watches].filter(([, { watch }]) => !watch.synced && !(watch.forbidden && someSynced));
    return unread.length === 0 ? undefined : `not yet read: ${unread.map(([id]) => id).join(', ')}`;
  }

  /** Whether the agent may write for the namespace. The old operator may be running in any other. */
  workable(namespace: string): boolean {
    return this.synced(namespace) && this.waitingFor() === undefined;
  }

  /** The kinds of a zone's `sources` that have not been read. Planning it now would drop their records. */
  unreadSources(kinds: readonly string[]): string[] {
    return watchesFor(kinds).flatMap(({ kind }) => (this.sources.get(kind)?.watch.synced === false ? kind : []));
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
      if (!this.sources.has(kind))
        this.sources.set(kind, this.run<SourceObject>({ kind, trim: (object) => source.trim(object), optional: true }));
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
    for (const listener of this.listeners) listener.changed(after, before);
  }
}

const idOf = (kind: Kind, namespace?: string): string => (namespace ? `${kind} in ${namespace}` : kind);
