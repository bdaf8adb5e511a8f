/** People and upgrades overwrite a Corefile now and then. More often than this with the same text is a manager. */
const FREE_REPAIRS = 3;
const FIRST_WAIT_MS = 15_000;
const LONGEST_WAIT_MS = 10 * 60_000;
/** A repair that lasts this long starts the count afresh. */
const STABLE_MS = 5 * 60_000;

/** Keeps us from fighting a manager that removes our blocks again and again. Each round reloads cluster DNS. */
export class Drift {
  /** The revision that we last left in place. */
  private ours: string | undefined;
  private reverts = 0;
  private touchUps: number[] = [];
  private fingerprint: string | undefined;
  private repairedAt = -Infinity;
  private revertedAt: number | undefined;

  /** Takes in the revision that the Corefile holds. Undefined if that is what we left, else how long to wait with the repair. */
  observe(found: string | undefined, fingerprint: string, now: number): number | undefined {
    if (this.ours === undefined || found === this.ours) return undefined;
    if (fingerprint !== this.fingerprint || (this.revertedAt === undefined && now - this.repairedAt > STABLE_MS))
      this.reverts = 0;
    if (this.revertedAt === undefined) this.reverts++;
    this.fingerprint = fingerprint;
    this.revertedAt ??= now;
    const wait =
      this.reverts > FREE_REPAIRS
        ? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (this.reverts - FREE_REPAIRS - 1))
        : 0;
    return Math.max(0, this.revertedAt + wait - now);
  }

  /** Someone has lately reverted us more than once. */
  isContested(now: number): boolean {
    return this.reverts > 1 && (this.revertedAt !== undefined || now - this.repairedAt <= STABLE_MS);
  }

  /** A tool that keeps reformatting our blocks may have its way, since they still load. */
  mayTouchUp(now: number): boolean {
    return this.touchUps.filter((at) => now - at <= STABLE_MS).length < FREE_REPAIRS;
  }

  /** `touchedUp`: the revision was there, and we wrote its text again. */
  inPlace(revision: string, now: number, touchedUp = false): void {
    if (touchedUp) this.touchUps = [...this.touchUps, now].slice(-FREE_REPAIRS);
    this.ours = revision;
    if (this.revertedAt !== undefined) this.repairedAt = now;
    this.revertedAt = undefined;
  }
}
