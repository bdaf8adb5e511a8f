// What holds for an object of any kind: opting out, a zone's filter and target, and annotations that have no effect.
import type { Finding } from '../api/finding.ts';
import { matchesSelector } from '../coredns/selector.ts';
import { some } from '../text/wording.ts';
import { annotation, annotationKey, optsOut, unreadAnnotations } from './annotations.ts';
import { NOTHING } from './hosts.ts';
import type { Contribution, Lookup, Owner, SourceContext, SourceFilter, SourceKind } from './kind.ts';
import { clusterAddresses, SERVICE } from './service.ts';

/** How one zone chooses among its sources, and aims their names. */
export interface SourceOptions {
  filter: SourceFilter;
  service?: { namespace: string; name: string };
}

/** The field of a finding that skips no host, but says that an annotation has no effect. */
export const NO_EFFECT_FIELD = 'metadata.annotations';

function isChosen(object: Owner, { labelSelector, controller }: SourceFilter): boolean {
  if (object.metadata.deletionTimestamp || optsOut(object)) return false;
  if (controller !== undefined && (annotation(object, 'controller') ?? controller) !== controller) return false;
  return !labelSelector || matchesSelector(labelSelector, object.metadata.labels);
}

function targetOf({ service: ref }: SourceOptions, lookup: Lookup): SourceContext['target'] {
  if (!ref) return undefined;
  const service = lookup.get(SERVICE, ref.namespace, ref.name);
  const addresses = service ? clusterAddresses(service) : [];
  const fault = service ? 'has no cluster IP' : 'does not exist';
  const problem = `Service "${ref.namespace}/${ref.name}", the zone's spec.sourceTarget, ${fault}`;
  return { targets: [addresses, 'spec'], problem: addresses.length === 0 ? problem : undefined };
}

function withoutEffect(object: Owner, { kind, annotations = [] }: SourceKind<Owner>, filter: SourceFilter): Finding[] {
  const unread = unreadAnnotations(object, annotations);
  const messages = unread.length > 0 ? [`Zonewarden does not act on ${some(unread)} on this ${kind}`] : [];
  if (filter.controller === undefined && (annotation(object, 'controller') ?? 'dns-controller') !== 'dns-controller')
    messages.push(
      `${annotationKey(object, 'controller')} has no effect, because the zone sets no spec.sourceFilter.controller. To leave this ${kind} out, add the annotation zonewarden/ignore: "true"`,
    );
  return messages.map((message) => ({ field: NO_EFFECT_FIELD, message }));
}

/** With no options, it has every name that the object could bring to any zone. */
export function contributionOf(
  object: Owner,
  kind: SourceKind<Owner>,
  lookup: Lookup,
  options: SourceOptions = { filter: {} },
): Contribution {
  const { filter } = options;
  if (!isChosen(object, filter)) return NOTHING;
  const contribution = kind.contribute(object, { lookup, filter, target: targetOf(options, lookup) });
  return { ...contribution, problems: [...contribution.problems, ...withoutEffect(object, kind, filter)] };
}
