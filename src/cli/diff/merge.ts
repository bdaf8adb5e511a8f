// The object that `kubectl apply` would leave in the cluster.
import { isDeepStrictEqual } from 'node:util';
import { isObject, type Fields } from '../../api/json.ts';
import { isOurKind, KINDS } from '../../api/kinds.ts';
import type { Stored } from '../../store/affected.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

/** Server-side apply lists a field as "f:name". */
const unprefixed = (fields: unknown): Fields =>
  Object.fromEntries(Object.entries(fieldsOf(fields)).map(([name, inner]) => [name.slice(2), unprefixed(inner)]));

/** The fields that the last apply set. An apply removes those that it no longer has, and leaves all others. */
function lastApplied({ metadata }: Stored): unknown {
  const { managedFields = [] } = metadata as { managedFields?: Fields[] };
  const applies = managedFields.filter(({ operation, subresource }) => operation === 'Apply' && !subresource);
  const apply = applies.find(({ manager }) => manager === 'kubectl') ?? applies[0];
  try {
    return JSON.parse(metadata.annotations?.[LAST_APPLIED] ?? '');
  } catch {
    return unprefixed(apply?.fieldsV1);
  }
}

function merge(live: unknown, last: unknown, wanted: unknown): unknown {
  if (!isObject(wanted)) return wanted;
  const [stored, applied] = [new Map(Object.entries(fieldsOf(live))), new Map(Object.entries(fieldsOf(last)))];
  const kept = [...stored].filter(([name]) => !applied.has(name) && wanted[name] === undefined);
  const set = Object.entries(wanted)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => [name, merge(stored.get(name), applied.get(name), value)]);
  return Object.fromEntries([...kept, ...set]);
}

/** The API server fills in the defaults of the CRD. */
function withDefaults(schema: unknown, value: unknown): unknown {
  const { properties, items, default: fallback } = fieldsOf(schema);
  if (Array.isArray(value)) return value.map((item) => withDefaults(items, item));
  if (!isObject(value)) return value ?? fallback;
  const filled = Object.entries(fieldsOf(properties)).map(([name, inner]) => [name, withDefaults(inner, value[name])]);
  return { ...value, ...Object.fromEntries(filled.filter(([, field]) => field !== undefined)) };
}

export function applied(wanted: Stored, live: Stored | undefined): Stored {
  const { name, namespace, creationTimestamp, labels = {}, annotations = {} } = wanted.metadata;
  const { status } = fieldsOf(live);
  const metadata = { name, namespace, labels, annotations };
  const merged = merge(live, live && lastApplied(live), { ...wanted, metadata }) as Stored;
  return {
    ...merged,
    metadata: { ...merged.metadata, creationTimestamp: live?.metadata.creationTimestamp ?? creationTimestamp },
    status,
  } as Stored;
}

export function isSameSpec(a: Stored, b: Stored): boolean {
  const specOf = (object: Stored) =>
    withDefaults(isOurKind(object.kind) ? KINDS[object.kind].spec : undefined, fieldsOf(object).spec);
  return isDeepStrictEqual(specOf(a), specOf(b));
}

export function isSameContent(a: Stored, b: Stored): boolean {
  const restOf = (object: Stored) => {
    const { labels = {}, annotations = {} } = object.metadata;
    return [fieldsOf(object).data, labels, { ...annotations, [LAST_APPLIED]: '' }];
  };
  return isSameSpec(a, b) && isDeepStrictEqual(restOf(a), restOf(b));
}
