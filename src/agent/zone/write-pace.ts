// Each change rewrites a whole slot and a zone ConfigMap, and etcd keeps every version until it compacts. So those
// bytes are charged to whoever caused them. One who is in debt waits, and everyone else's changes go at once.
import { keyOf } from '../../api/names.ts';
import { RateLimit } from '../../runtime/rate.ts';
import type { Owner } from '../../sources/kind.ts';

const [KIB, MIB] = [2 ** 10, 2 ** 20];
const objectLimit = () => new RateLimit(8 * MIB, 128 * KIB);
const namespaceLimit = () => new RateLimit(32 * MIB, 256 * KIB);
const SWEEP_MS = 60_000;

const accountsOf = ({ kind, metadata }: Owner) => [metadata.namespace, `${kind}/${keyOf({ metadata })}`] as const;

export class WritePace {
  private readonly accounts = new Map<string, RateLimit>();
  /** By zone: the accounts behind the changes that its next pass takes in. */
  private readonly authors = new Map<string, Map<string, string>>();
  private sweptAt = 0;

  /** Takes note of a change, and gives how long the zone's pass for it should wait. */
  admit(zone: string, author: Owner, now: number): number {
    const [namespace, object] = accountsOf(author);
    this.authors.set(zone, (this.authors.get(zone) ?? new Map<string, string>()).set(object, namespace));
    return Math.max(...[namespace, object].map((name) => this.accounts.get(name)?.waitMs(0, now) ?? 0));
  }

  /** The zone's pass has written this much. Its authors share the cost. */
  charge(zone: string, bytes: number, now: number): void {
    const authors = this.authors.get(zone) ?? new Map<string, string>();
    this.authors.delete(zone);
    const spend = (name: string, limit: () => RateLimit) => {
      const account = this.accounts.get(name) ?? limit();
      this.accounts.set(name, account);
      account.spend(bytes / authors.size, now);
    };
    for (const [object, namespace] of bytes > 0 ? authors : []) {
      spend(object, objectLimit);
      spend(namespace, namespaceLimit);
    }
    if (now - this.sweptAt < SWEEP_MS) return;
    this.sweptAt = now;
    for (const [name, account] of this.accounts) if (account.isFull(now)) this.accounts.delete(name);
  }
}
