// How many records each source may be expanded into. Hosts times targets can be millions.

interface Demand {
  key: string;
  created: string;
  wanted: number;
  allowed: number;
}

/** The sources of one namespace in one zone. The older get what they want, until the budget is spent. */
export class Allowances {
  private readonly demands = new Map<string, Demand>();
  private wanted = 0;

  constructor(private readonly budget: number) {}

  of(key: string): number {
    return this.demands.get(key)?.allowed ?? 0;
  }

  /** Gives the keys of the other sources whose allowance has changed. One that wants 0 is forgotten. */
  set(key: string, created: string, wanted: number): string[] {
    const wasShort = this.wanted > this.budget;
    this.wanted += wanted - (this.demands.get(key)?.wanted ?? 0);
    if (wanted > 0) this.demands.set(key, { key, created, wanted, allowed: wanted });
    else this.demands.delete(key);
    if (!wasShort && this.wanted <= this.budget) return [];

    let left = this.budget;
    const oldestFirst = [...this.demands.values()].sort((a, b) =>
      a.created === b.created ? (a.key < b.key ? -1 : 1) : a.created < b.created ? -1 : 1,
    );
    return oldestFirst.flatMap((demand) => {
      const before = demand.allowed;
      demand.allowed = Math.min(left, demand.wanted);
      left -= demand.allowed;
      return demand.allowed === before || demand.key === key ? [] : demand.key;
    });
  }
}
