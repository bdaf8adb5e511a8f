import { monotonic } from '../../runtime/clock.ts';

/** Most changes are answered sooner than this, and then cost one status write, not two. */
const GRACE_MS = 1500;

/** Holds back a status that only says "on its way". */
export class GracePeriod {
  private since: number | undefined;
  private progress: unknown;

  /** Starts the time if it is not running, and gives how much is left. A new value of `progress` starts the time again. */
  hold(progress?: unknown): number {
    if (this.since === undefined || progress !== this.progress) this.since = monotonic();
    this.progress = progress;
    return Math.max(0, this.since + GRACE_MS - monotonic());
  }

  end(): void {
    this.since = undefined;
  }
}
