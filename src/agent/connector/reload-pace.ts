// When a change of the Corefile has to wait. Pure.
import type { StepResult } from './facts.ts';

/** CoreDNS frees a replaced Corefile's zones only when Go next collects, which is at least every two minutes. */
const COLLECTION_MS = 130_000;

/** Undefined if it may be written now. */
export function reloadDelay(sinceReloadMs: number, isShortOfMemory: () => boolean): StepResult | undefined {
  if (sinceReloadMs >= COLLECTION_MS || !isShortOfMemory()) return undefined;
  const message =
    'CoreDNS is near its memory limit, so its Corefile changes only every two minutes. Record changes do not wait. Raise the limit to end this.';
  return { condition: { reason: 'Updating', message }, requeueAfterMs: COLLECTION_MS - sinceReloadMs };
}
