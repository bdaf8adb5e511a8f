// When a change of the Corefile has to wait. A reload empties CoreDNS's cache and restarts its kubernetes plugin.
import { RateLimit } from '../../runtime/rate.ts';
import type { StepResult } from './facts.ts';

/** CoreDNS frees a replaced Corefile's zones only when Go next collects, which is at least every two minutes. */
const COLLECTION_MS = 130_000;
const BURST = 6;
const SPACING_SECONDS = 10;
/** A change of an overlay's names alone is one that any tenant can cause. */
const NAMES = { burst: 3, spacingSeconds: 20 };

const waiting = (message: string, requeueAfterMs: number): StepResult => ({
  condition: { reason: 'Updating', message },
  requeueAfterMs,
});

export class ReloadPace {
  private readonly reloads = new RateLimit(BURST, 1 / SPACING_SECONDS);
  private readonly names = new RateLimit(NAMES.burst, 1 / NAMES.spacingSeconds);
  private writtenAt = -Infinity;

  written(now: number, namesOnly = false): void {
    if (namesOnly) this.names.spend(1, now);
    this.writtenAt = now;
    this.reloads.spend(1, now);
  }

  /** Undefined if it may be written now. What comes meanwhile goes into the same write. */
  delay(now: number, namesOnly: boolean, isShortOfMemory: () => boolean): StepResult | undefined {
    const collectionMs = this.writtenAt + COLLECTION_MS - now;
    if (collectionMs > 0 && isShortOfMemory())
      return waiting(
        'CoreDNS is near its memory limit, so its Corefile changes only every two minutes. Record changes do not wait. Raise the limit to end this.',
        collectionMs,
      );
    const waitMs = this.reloads.waitMs(1, now);
    // The records that wait say so. A busy tenant does not make the connector unready.
    const namesMs = Math.max(waitMs, this.names.waitMs(1, now));
    if (namesOnly) return namesMs > 0 ? { requeueAfterMs: namesMs } : undefined;
    return waitMs > 0
      ? waiting(
          'The Corefile has just changed several times, so the next changes are written together in a few seconds.',
          waitMs,
        )
      : undefined;
  }
}
