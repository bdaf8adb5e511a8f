const NONE: ReadonlySet<never> = new Set();

/** Sets of values by key. An empty set takes no memory. */
export class Groups<T> {
  private readonly sets = new Map<string, Set<T>>();

  get size(): number {
    return this.sets.size;
  }

  keys(): Iterable<string> {
    return this.sets.keys();
  }

  get(key: string): ReadonlySet<T> {
    return this.sets.get(key) ?? NONE;
  }

  add(key: string, value: T): void {
    const set = this.sets.get(key);
    if (set) set.add(value);
    else this.sets.set(key, new Set([value]));
  }

  delete(key: string, value: T): void {
    const set = this.sets.get(key);
    if (set?.delete(value) && set.size === 0) this.sets.delete(key);
  }
}
