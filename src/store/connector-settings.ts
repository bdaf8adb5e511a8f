import { targetRequest, type ConnectorStatus, type DNSConnector } from '../api/connector.ts';
import type { Finding } from '../api/finding.ts';
import { checkShape, type LooseSpec } from '../api/shape.ts';
import { readConfig, type Config } from '../coredns/config.ts';
import type { ConfigMaps } from '../coredns/launch.ts';
import type { Workload } from '../coredns/objects.ts';
import { checkPlugins, ttlCaps } from '../coredns/plugins.ts';
import { Detours } from '../coredns/plugins/detours.ts';
import { resolveTarget, type Target, type TargetRequest } from '../coredns/target.ts';
import type { Parsed } from '../dns/parsed.ts';

export type TtlCaps = ReturnType<typeof ttlCaps>;

type Former = Pick<NonNullable<ConnectorStatus['attachment']>, 'kind' | 'workload'>;

const withoutWorkload = (target: Parsed<Target>) =>
  JSON.stringify(target.ok ? { ...target.value, workload: undefined } : target);

/** What one connector spec asks for and finds. A result stays the same object for as long as it is true. */
export class ConnectorSettings {
  readonly spec: LooseSpec<'DNSConnector'>;
  readonly shapeProblems: Finding[];
  readonly request: TargetRequest;
  readonly plugins: ReturnType<typeof checkPlugins>;
  readonly ttlCaps: TtlCaps;
  readonly detours: Detours | undefined;
  private resolved?: { inputs: unknown[]; target: Parsed<Target>; summary: string };
  private read?: { summary: string; spec: unknown; inputs: Map<string, unknown>; config: Parsed<Config> };

  constructor(given: unknown) {
    const { spec, problems } = checkShape('DNSConnector', given);
    this.spec = spec;
    this.shapeProblems = problems;
    this.request = targetRequest({ spec } as DNSConnector);
    // A harmless line stands in for one of the wrong shape, so that the others keep their index.
    const lines = (spec.corednsZoneEnaledPlugins ?? []).map((line) => line ?? 'log');
    const custom = (spec.customPlugins ?? []).filter((name) => name !== undefined);
    this.plugins = checkPlugins(lines, custom);
    this.ttlCaps = this.plugins.problems.length === 0 ? ttlCaps(lines) : undefined;
    this.detours = this.plugins.problems.length === 0 ? Detours.of(lines) : undefined;
  }

  target(workloads: readonly Workload[], former?: Former): Parsed<Target> {
    return this.resolve(workloads, former).target;
  }

  config(workloads: readonly Workload[], configMap: ConfigMaps, former?: Former): Parsed<Config> {
    const { target, summary } = this.resolve(workloads, former);
    if (!target.ok) return target;
    const { spec } = target.value.workload;
    const before = this.read;
    const sameTarget = before?.summary === summary && before.spec === spec;
    if (sameTarget && [...before.inputs].every(([name, seen]) => configMap(name) === seen)) return before.config;

    const inputs = new Map<string, unknown>();
    const fresh = readConfig(target.value, (name) => {
      const found = configMap(name);
      inputs.set(name, found);
      return found;
    });
    const config = before && JSON.stringify(before.config) === JSON.stringify(fresh) ? before.config : fresh;
    this.read = { summary, spec, inputs, config };
    return config;
  }

  /** A connector that names no workload stays with the one that it found, also when a second CoreDNS appears. */
  private find(workloads: readonly Workload[], former: Former | undefined): Parsed<Target> {
    const { request } = this;
    const found = resolveTarget(request, workloads);
    if (found.ok || request.workload || !former || (request.kind ?? former.kind) !== former.kind) return found;
    const kept = resolveTarget({ ...request, kind: former.kind, workload: former.workload }, workloads);
    return kept.ok ? kept : found;
  }

  private resolve(workloads: readonly Workload[], former: Former | undefined) {
    const before = this.resolved;
    const inputs = [former?.kind, former?.workload, ...workloads];
    if (before?.inputs.length === inputs.length && before.inputs.every((one, at) => one === inputs[at])) return before;
    const fresh = this.find(workloads, former);
    const summary = withoutWorkload(fresh);
    const workloadOf = (target: Parsed<Target>) => (target.ok ? target.value.workload : undefined);
    const same = before?.summary === summary && workloadOf(before.target) === workloadOf(fresh);
    return (this.resolved = { inputs, target: same ? before.target : fresh, summary });
  }
}
