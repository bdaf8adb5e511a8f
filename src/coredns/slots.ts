// Spreads zone files over the ConfigMaps that make up the zone volume.
import type { Name } from '../dns/name.ts';
import { digest } from './digest.ts';
import type { ConfigMap } from './objects.ts';

const SLOT_BYTES = 1024 * 1024;
const MAX_KEY_LENGTH = 253;
export const MAX_ZONE_BYTES = SLOT_BYTES - MAX_KEY_LENGTH;

export function zoneFileName(domain: Name): string {
  const plain = `${domain}zone`;
  if (plain.length <= MAX_KEY_LENGTH && /^[\w-][\w.-]*$/.test(plain)) return plain;
  // A Name has no capital, so no other domain has this as its plain name.
  return `${domain.slice(0, 200).replace(/^\.|[^\w.-]/g, '-')}H${digest(domain)}.zone`;
}

export interface SlotPlan {
  add: Map<number, Record<string, string>>;
  remove: Map<number, string[]>;
  unplaced: string[];
}

interface Slot {
  index: number;
  files: Map<string, string>;
  /** Bytes left once the adds so far are made. Removals come last, so they make no room. */
  free: number;
}

type File = [name: string, text: string];

const sizeOf = ([name, text]: File) => name.length + Buffer.byteLength(text);
const largestFirst = (a: File, b: File) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1);

function growth(slot: Slot, file: File): number {
  const before = slot.files.get(file[0]);
  return sizeOf(file) - (before === undefined ? 0 : sizeOf([file[0], before]));
}

const fits = (slot: Slot, file: File) => growth(slot, file) <= Math.max(slot.free, 0);

const emptiest = <T extends { free: number }>(slots: readonly T[]): T | undefined =>
  slots.reduce<T | undefined>((best, slot) => (best && best.free >= slot.free ? best : slot), undefined);

class Planner {
  readonly plan: SlotPlan = { add: new Map(), remove: new Map(), unplaced: [] };
  readonly slots: Slot[];

  constructor(current: readonly (Readonly<Record<string, string>> | undefined)[]) {
    this.slots = current.map((data = {}, index) => {
      const files = Object.entries(data);
      return { index, files: new Map(files), free: files.reduce((left, file) => left - sizeOf(file), SLOT_BYTES) };
    });
  }

  /** A move that was cut short leaves two holders. */
  holders(name: string): Slot[] {
    return this.slots.filter(({ files }) => files.has(name));
  }

  drop(slot: Slot, name: string): void {
    const names = this.plan.remove.get(slot.index) ?? [];
    names.push(name);
    this.plan.remove.set(slot.index, names);
  }

  /** Makes the slot the file's only holder, if there is room. */
  put(slot: Slot | undefined, file: File): boolean {
    const [name, text] = file;
    if (!slot) return false;
    if (slot.files.get(name) !== text) {
      if (!fits(slot, file)) return false;
      slot.free -= growth(slot, file);
      const added = this.plan.add.get(slot.index) ?? {};
      added[name] = text;
      this.plan.add.set(slot.index, added);
    }
    for (const other of this.holders(name)) if (other !== slot) this.drop(other, name);
    return true;
  }

  /** Moves smaller files out of one slot, so that the next plan finds room there. Does nothing unless that is enough. */
  clearRoom(file: File, wanted: ReadonlyMap<string, string>): void {
    const slot = this.holders(file[0]).at(-1) ?? emptiest(this.slots);
    if (!slot) return;
    const others = this.slots.filter((other) => other !== slot).map((other) => ({ other, free: other.free }));
    const moves: [Slot, File][] = [];
    let lacking = growth(slot, file) - slot.free;
    for (const neighbour of [...slot.files].sort(largestFirst)) {
      const room = emptiest(others);
      const size = sizeOf(neighbour);
      if (lacking <= 0 || !room) break;
      if (size > room.free || size >= sizeOf(file) || wanted.get(neighbour[0]) !== neighbour[1]) continue;
      room.free -= size;
      lacking -= size;
      moves.push([room.other, neighbour]);
    }
    if (lacking <= 0) for (const [to, neighbour] of moves) this.put(to, neighbour);
  }
}

/**
 * The caller applies every `add`, then every `remove`, and no slot passes its limit at any step.
 * A file that is `unplaced` keeps its old version. It may find room in the next plan if this one removes something.
 */
export function planSlots(
  current: readonly (Readonly<Record<string, string>> | undefined)[],
  wanted: ReadonlyMap<string, string>,
  keep: ReadonlySet<string>,
): SlotPlan {
  const planner = new Planner(current);
  const { plan, slots } = planner;
  for (const slot of slots) {
    for (const name of slot.files.keys()) if (!wanted.has(name) && !keep.has(name)) planner.drop(slot, name);
  }

  const stay = (file: File, mayGrow: boolean) => {
    const holders = planner.holders(file[0]);
    const slot =
      holders.findLast(({ files }) => files.get(file[0]) === file[1]) ??
      holders.findLast((holder) => (mayGrow ? fits(holder, file) : growth(holder, file) <= 0));
    return planner.put(slot, file);
  };
  // Files that shrink go first, since they make room for those that grow.
  const growing = [...wanted].filter((file) => !stay(file, false)).sort(largestFirst);
  const homeless = growing.filter((file) => !stay(file, true));
  const unplaced = homeless.filter((file) => !planner.put(emptiest(slots), file));

  // Room is made only in a plan that does nothing else, for one file at a time.
  for (const file of unplaced.slice(0, slots.length)) {
    if (plan.add.size + plan.remove.size === 0) planner.clearRoom(file, wanted);
  }
  plan.unplaced = unplaced.map(([name]) => name).sort();
  return plan;
}

const sizes = new WeakMap<ConfigMap, NonNullable<ConfigMap['size']>>();

export function sizeOfData(configMap: ConfigMap): NonNullable<ConfigMap['size']> {
  let size = configMap.size ?? sizes.get(configMap);
  if (size) return size;
  sizes.set(configMap, (size = { bytes: 0, lines: 0 }));
  for (const text of Object.values(configMap.data ?? {})) {
    size.bytes += text.length;
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) size.lines++;
  }
  return size;
}
