// What a DNSZone says of its sources: which kinds, which objects of them, and where their names point.
import type { Findings } from '../api/finding.ts';
import { objectNameProblem } from '../api/object-name.ts';
import { itemsOf, type LooseSpec } from '../api/shape.ts';
import type { LabelSelector } from '../coredns/objects.ts';
import { quote } from '../dns/parsed.ts';
import { present } from '../sources/annotations.ts';
import { GATEWAY } from '../sources/gateway.ts';
import { INGRESS } from '../sources/ingress.ts';
import type { SourceFilter, WatchedKind } from '../sources/kind.ts';
import type { SourceOptions } from '../sources/read.ts';
import { SOURCES, watchesFor, type SourceObject } from '../sources/registry.ts';
import { SERVICE } from '../sources/service.ts';
import { checkSelector } from './grants.ts';

export interface SourceSettings {
  sources: string[];
  /** Absent if the zone has no filter and no target. */
  sourceOptions?: SourceOptions;
  /** All that must be read before its derived records are known. */
  watches: WatchedKind<SourceObject>[];
}

type Spec = LooseSpec<'DNSZone'>;

function readKinds(spec: Spec, findings: Findings): string[] {
  return itemsOf('spec.sources', spec.sources).flatMap(([field, kind]) => {
    if (SOURCES.has(kind)) return kind;
    findings.refuse(field, `must be one of ${[...SOURCES.keys()].join(', ')}, not ${quote(kind)}`);
    return [];
  });
}

function readFilter({ sourceFilter = {} }: Spec, kinds: string[], findings: Findings): SourceFilter {
  const selectorField = 'spec.sourceFilter.labelSelector';
  checkSelector(selectorField, sourceFilter.labelSelector, findings);
  const sound = !findings.problems.some(({ field }) => field.startsWith(selectorField));
  const classes = (field: 'ingressClasses' | 'gatewayClasses', applies: boolean, what: string) => {
    const names = present(sourceFilter[field]);
    if (names.length > 0 && kinds.length > 0 && !applies)
      findings.warn(`spec.sourceFilter.${field}`, `does nothing, because spec.sources has no ${what}`);
    return names.length > 0 ? names : undefined;
  };
  const hasGateways = watchesFor(kinds).some(({ kind }) => kind === GATEWAY.kind);
  return {
    labelSelector: sound ? (sourceFilter.labelSelector as LabelSelector | undefined) : undefined,
    ingressClasses: classes('ingressClasses', kinds.includes(INGRESS.kind), 'Ingress'),
    gatewayClasses: classes('gatewayClasses', hasGateways, 'kind of the Gateway API'),
    controller: sourceFilter.controller || undefined,
  };
}

function readTarget({ sourceTarget }: Spec, findings: Findings): SourceOptions['service'] {
  const { namespace, name } = sourceTarget?.service ?? {};
  findings.refuse('spec.sourceTarget.service.namespace', objectNameProblem(namespace, 'Namespace'));
  findings.refuse('spec.sourceTarget.service.name', objectNameProblem(name, 'Service'));
  return namespace === undefined || name === undefined ? undefined : { namespace, name };
}

/** `shared` says whether Zonewarden watches all namespaces. If not, the fields are checked but do nothing. */
export function readSourceSettings(spec: Spec, shared: boolean, findings: Findings): SourceSettings {
  const sources = readKinds(spec, findings);
  const [filter, service] = [readFilter(spec, sources, findings), readTarget(spec, findings)];
  for (const field of ['sourceFilter', 'sourceTarget'] as const)
    if (spec[field] && !spec.sources?.length) findings.warn(`spec.${field}`, 'does nothing without spec.sources');
  if (!shared || sources.length === 0) return { sources: [], watches: [] };

  if (!spec.access?.length && sources.some((kind) => !SOURCES.get(kind)?.clusterScoped))
    findings.warn(
      'spec.sources',
      "takes names only from the zone's own namespace, because spec.access grants none to others. To take them from all, add access: [{ namespaceSelector: {} }]",
    );
  return {
    sources,
    sourceOptions: spec.sourceFilter || service ? { filter, service } : undefined,
    watches: [...new Set([...watchesFor(sources), ...(service ? [SERVICE] : [])])],
  };
}
