/** The fields to keep, with their types. A list of one shape stands for a list of any length. */
export type Shape = 'string' | 'number' | 'boolean' | Cut | [Shape] | { [field: string]: Shape };

/** For a map whose keys are not known beforehand. */
type Cut = (map: Record<string, unknown>) => unknown;

export const IDENTITY = {
  name: 'string',
  namespace: 'string',
  uid: 'string',
  resourceVersion: 'string',
  creationTimestamp: 'string',
  deletionTimestamp: 'string',
} satisfies Shape;

export const TEXT_MAP: Shape = (map) =>
  Object.fromEntries(Object.entries(map).filter(([, value]) => typeof value === 'string'));

/** A value of another type than its shape is dropped too, since files can hold anything. */
export function pick(shape: Shape, value: unknown): unknown {
  if (typeof shape === 'string') return typeof value === shape ? value : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  if (typeof shape === 'function') return shape(value as Record<string, unknown>);
  if (Array.isArray(shape))
    return Array.isArray(value)
      ? value.map((item) => pick(shape[0], item)).filter((item) => item !== undefined)
      : undefined;
  let kept: Record<string, unknown> | undefined;
  for (const [field, inner] of Object.entries(shape)) {
    const picked = pick(inner, (value as Record<string, unknown>)[field]);
    if (picked !== undefined) (kept ??= {})[field] = picked;
  }
  return kept;
}

export const trimTo = <T extends { kind: string }>(shape: Shape, object: T): T =>
  ({ kind: object.kind, ...(pick(shape, object) as object) }) as T;
