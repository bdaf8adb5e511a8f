// A headless Service has a name for each pod under each of its hosts. They are counted before they are made.
import type { ChildSet, RecordSet } from '../sources/kind.ts';
import { total } from '../zone/usage.ts';

/** How many records the children of these sets would be. */
export function countChildren(sets: readonly RecordSet[]): number {
  const sizes = new Map<readonly ChildSet[] | undefined, number>();
  return total(sets, ({ children }) => {
    const size = sizes.get(children) ?? total(children ?? [], ({ values }) => values.length);
    sizes.set(children, size);
    return size;
  });
}

/** The children as sets of their own, as many as fit whole in `room` records. */
export function expandChildren(sets: readonly RecordSet[], room: number): RecordSet[] {
  const expanded: RecordSet[] = [];
  let left = room;
  for (const { children = [], ...parent } of sets) {
    for (const { label, values } of children) {
      left -= Math.max(1, values.length);
      if (left < 0) return expanded;
      expanded.push({ ...parent, name: `${label}.${parent.name ?? ''}`, values });
    }
  }
  return expanded;
}
