import type { DNSConnector } from '../api/connector.ts';
import type { Config } from '../coredns/config.ts';
import type { ConfigMap, Workload } from '../coredns/objects.ts';
import type { Detours } from '../coredns/plugins/detours.ts';
import type { Target } from '../coredns/target.ts';
import { oldestVersion, viewsProblem } from '../coredns/version.ts';
import type { Parsed } from '../dns/parsed.ts';
import { ByNamespace } from './by-namespace.ts';
import { ConnectorSettings, type TtlCaps } from './connector-settings.ts';

/** All that a zone's plan needs to know of the CoreDNS that serves it. */
export interface Server {
  config: Config;
  ttlCaps: TtlCaps;
  /** Of the connector's plugin lines, and of those that CoreDNS still runs while they differ. */
  detours: Detours[];
  /** Why it can serve no overlay, if that is known. */
  lacksViews?: string;
}

/** Connectors, and the workloads and ConfigMaps that they attach to. */
export class Connectors {
  readonly connectors = new ByNamespace<DNSConnector>();
  readonly configMaps = new ByNamespace<ConfigMap>();
  readonly workloads = new ByNamespace<Workload>();
  private readonly known = new WeakMap<object, ConnectorSettings>();

  set(object: DNSConnector | ConfigMap | Workload, present: boolean): void {
    const { namespace, name } = object.metadata;
    const kept = <T>(value: T) => (present ? value : undefined);
    if (object.kind === 'DNSConnector') this.connectors.set(namespace, name, kept(object));
    else if (object.kind === 'ConfigMap') this.configMaps.set(namespace, name, kept(object));
    else this.workloads.set(namespace, `${object.kind}/${name}`, kept(object));
  }

  /** The connector, unless it is being deleted. */
  live(namespace: string, name: string | undefined): DNSConnector | undefined {
    const connector = name === undefined ? undefined : this.connectors.get(namespace, name);
    return connector?.metadata.deletionTimestamp ? undefined : connector;
  }

  settings(connector: DNSConnector): ConnectorSettings {
    const spec: unknown = connector.spec;
    return this.settingsFor(typeof spec === 'object' && spec !== null ? spec : connector, spec);
  }

  target(connector: DNSConnector): Parsed<Target> {
    return this.settings(connector).target(
      this.workloads.list(connector.metadata.namespace),
      connector.status?.attachment,
    );
  }

  config(connector: DNSConnector): Parsed<Config> {
    const { namespace } = connector.metadata;
    return this.settings(connector).config(
      this.workloads.list(namespace),
      this.configMapsOf(namespace),
      connector.status?.attachment,
    );
  }

  serverOf(namespace: string, connectorName: string | undefined): Server {
    const connector = this.live(namespace, connectorName);
    const config = connector && this.config(connector);
    const target = connector && this.target(connector);
    return {
      lacksViews: target?.ok ? viewsProblem(oldestVersion(target.value)) : undefined,
      config: config?.ok ? config.value : this.assumedConfig(namespace),
      ttlCaps: connector && this.settings(connector).ttlCaps,
      detours: this.detoursAt(namespace, connectorName),
    };
  }

  detoursAt(namespace: string, connectorName: string | undefined): Detours[] {
    const connector = this.live(namespace, connectorName);
    if (!connector) return [];
    const wanted = this.settings(connector).detours;
    const live = connector.status?.corefile?.live?.plugins;
    if (!live?.length || String(live) === String(wanted?.lines)) return wanted ? [wanted] : [];
    const running = this.settingsFor(live, {
      corednsZoneEnaledPlugins: live,
      customPlugins: live.map((line) => line.trim().split(/\s/)[0]),
    }).detours;
    return [wanted, running].filter((one) => one !== undefined);
  }

  /** With no Corefile to read, a zone must keep clear of every cluster domain that it may come to meet. */
  private assumedConfig(namespace: string): Config {
    const configs = [
      ...this.connectors.list(namespace).map((connector) => this.config(connector)),
      ...this.workloads
        .list(namespace)
        .map((workload) => this.settingsFor(workload.spec, {}).config([workload], this.configMapsOf(namespace))),
    ];
    const known = configs.flatMap((config) => (config.ok ? config.value.clusterDomains : []));
    return {
      port: 53,
      bind: [],
      clusterDomains: [...new Set(['cluster.local.', ...known.sort()])],
      served: [],
      blockZones: [],
      hasReload: true,
      fingerprint: '',
      home: { configMap: 'coredns', key: 'Corefile' },
    };
  }

  private configMapsOf(namespace: string) {
    return (name: string) => this.configMaps.get(namespace, name);
  }

  private settingsFor(identity: object, spec: unknown): ConnectorSettings {
    let settings = this.known.get(identity);
    if (!settings) this.known.set(identity, (settings = new ConnectorSettings(spec)));
    return settings;
  }
}
