/** A token bucket that may go into debt, so that what is spent need not be known beforehand. */
export class RateLimit {
  /** When the bucket will be full again. */
  private fullAt = -Infinity;

  constructor(
    private readonly burst: number,
    private readonly perSecond: number,
  ) {}

  spend(amount: number, now: number): void {
    this.fullAt = Math.max(this.fullAt, now) + (1000 * amount) / this.perSecond;
  }

  /** How long until there is this much to spend. */
  waitMs(amount: number, now: number): number {
    return Math.max(0, this.fullAt - now - (1000 * (this.burst - amount)) / this.perSecond);
  }

  isFull(now: number): boolean {
    return this.fullAt <= now;
  }
}
