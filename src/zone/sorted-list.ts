const MAX_CHANGES = 1000;

/** Keeps items in order between reads, so that one change in a long list costs a copy and not a sort. */
export class SortedList<T> {
  private kept?: { items: T[]; changes: [item: T, added: boolean][] };

  constructor(
    private readonly all: () => Iterable<T>,
    private readonly compare: (a: T, b: T) => number,
  ) {}

  /** Past a few changes a fresh sort is quicker, and where nobody reads the list they must not pile up. */
  note(item: T, added: boolean): void {
    if (this.kept && this.kept.changes.push([item, added]) > MAX_CHANGES) this.kept = undefined;
  }

  /** Valid until the next read. */
  read(): readonly T[] {
    const { items, changes } = (this.kept ??= { items: [...this.all()].sort(this.compare), changes: [] });
    for (const [item, added] of changes.splice(0)) {
      const at = this.firstNotBefore(items, item);
      if (added) items.splice(at, 0, item);
      else items.splice(items.indexOf(item, at), 1);
    }
    return items;
  }

  private firstNotBefore(items: T[], item: T): number {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(items[middle] as T, item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
