// An agent on a fake clock. Its API server is a map, and its pods answer from what they have loaded.
import { onTestFinished, vi } from 'vitest';
import { ConfigMapWriter } from '../../../src/agent/config-maps.ts';
import { ConnectorReconciler } from '../../../src/agent/connector/reconcile.ts';
import { Fleet } from '../../../src/agent/proof/fleet.ts';
import { ZoneReconciler } from '../../../src/agent/zone/reconcile.ts';
import { findBlocks } from '../../../src/coredns/blocks.ts';
import { inject } from '../../../src/coredns/pod-volume.ts';
import { readZoneFile } from '../../../src/dns/zone-file.ts';
import { createLog } from '../../../src/runtime/log.ts';
import { createMetrics } from '../../../src/runtime/metrics.ts';
import { childOf } from '../../../src/runtime/shutdown.ts';
import { connector, coredns, HOME, Store } from '../../scenarios/objects.ts';

export const KEY = `${HOME}/coredns`;

function merge(target, patch) {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch ?? target;
  const merged = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(merged[key], value);
  }
  return merged;
}

export class Rig {
  readonly inventory = new Store([...coredns('coredns'), connector('coredns', {}, { generation: 1 })]);
  /** As `verb Kind/name`. Nudges are left out. */
  readonly writes: string[] = [];
  readonly events: string[] = [];
  /** Gives the error with which a write fails. */
  refuse: (write: string) => Error | undefined = () => undefined;
  steady = true;
  /** What the cache says of any zone that has sources. */
  unread = [];
  pods = [];
  /** What the pods have loaded. */
  loaded = { revision: undefined, serials: new Map() };
  readonly zones: ZoneReconciler;
  readonly connectors: ConnectorReconciler;

  constructor() {
    vi.useFakeTimers();
    const stop = childOf();
    onTestFinished(() => void (stop.abort(), vi.useRealTimers()));
    const { inventory } = this;
    const client = {
      get: async () => undefined,
      isSteady: async () => this.steady,
      create: (object) => this.#write('create', object, () => inventory.store(object)),
      delete: (object) => this.#write('delete', object, () => inventory.remove(object)),
      patch: async (object, patch, { dryRun = false } = {}) => {
        if (object.kind === 'Pod') return object;
        return this.#write(dryRun ? 'try' : 'patch', object, () => dryRun || inventory.store(merge(object, patch)));
      },
    };
    const note = (_, reason) => this.events.push(reason);
    const unreadSources = (kinds) => (kinds.length > 0 ? this.unread : []);
    const cache = { options: inventory.scope, workable: () => true, unreadSources, pods: () => this.pods };
    const events = { normal: note, warning: note };
    const io = {
      inventory,
      cache,
      client,
      events,
      configMaps: new ConfigMapWriter(client),
      log: createLog('silent'),
      metrics: createMetrics(),
    };
    const ask = async (_address, _port, name) => ({
      rcode: 'NXDOMAIN',
      nsid: this.loaded.revision,
      serial: this.loaded.serials.get(name),
    });
    const prober = { askOverUdp: ask, askOverTcp: ask, failedReloads: async () => undefined };
    this.zones = new ZoneReconciler(io, { backlog: 0 });
    this.connectors = new ConnectorReconciler(io, {
      zones: this.zones,
      writer: { persist: async () => void this.writes.push('persist') },
      fleetFor: () => new Fleet({ ...io, signal: stop.signal, prober }, () => {}),
    });
  }

  get connector() {
    return this.inventory.connector(HOME, 'coredns');
  }

  get corefile(): string {
    return this.inventory.configMap(HOME, 'coredns').data.Corefile;
  }

  get outcome() {
    return this.connectors.view(this.connector).outcome;
  }

  /** One ready pod. */
  runPod({ injected = true } = {}): void {
    const target = this.inventory.target(this.connector).value;
    const spec = structuredClone(target.workload.spec.template.spec);
    const [volume, mount] = injected ? inject({ spec }, target, { slotFiles: new Set() }).patch : [];
    if (injected) spec.volumes.push(volume.value);
    if (injected) spec.containers[0].volumeMounts.push(mount.value);
    const labels = { app: 'coredns', 'pod-template-hash': '1' };
    const ownerReferences = [{ kind: 'ReplicaSet', name: 'coredns-1', controller: true }];
    const status = { podIP: '192.0.2.1', conditions: [{ type: 'Ready', status: 'True' }] };
    this.pods = [
      {
        kind: 'Pod',
        metadata: { name: 'pod', namespace: HOME, uid: `${injected}`, labels, ownerReferences },
        spec,
        status,
      },
    ];
  }

  /** The pods take up what the cluster holds, and are asked. */
  async load(): Promise<void> {
    const slots = this.inventory.configMaps(HOME).filter(({ metadata }) => metadata.name.startsWith('zonewarden-'));
    const files = slots.flatMap(({ data }) => Object.values(data).map(readZoneFile));
    const serials = new Map(files.map(({ domain, serial }) => [domain, serial]));
    this.loaded = { revision: findBlocks(this.corefile).value.revision, serials };
    await vi.advanceTimersByTimeAsync(3000);
  }

  /** A pass of every zone, and then of the connector. Gives the connector's writes, and when it wants the next pass. */
  async pass() {
    for (const { metadata } of this.inventory.zones())
      for await (const work of this.zones.reconcile(`${HOME}/${metadata.name}`)) void work;
    this.writes.length = 0;
    let afterMs, error;
    try {
      for await (const work of this.connectors.reconcile(KEY)) afterMs ??= work.afterMs;
    } catch (thrown) {
      error = thrown;
    }
    return { writes: this.writes.splice(0), afterMs, error };
  }

  /** Until the pods run all that the connector wants. */
  async settle(): Promise<void> {
    for (let round = 0; round < 3; round++) await this.pass().then(() => this.load());
  }

  async #write(verb: string, { kind, metadata }, change: () => unknown) {
    const write = `${verb} ${kind}/${metadata.name.replace('zonewarden-deployment-coredns', 'slot')}`;
    const error = this.refuse(write);
    if (error) throw error;
    this.writes.push(write);
    change();
    return { metadata };
  }
}
