import { isEdit } from '../../api/kinds.ts';
import { keyOf } from '../../api/names.ts';
import type { DNSRecord } from '../../api/record.ts';
import { monotonic } from '../../runtime/clock.ts';

/** The edits of DNSRecords that no plan has taken in yet. Status must not judge those by an older plan. */
export class RecordEdits {
  /** When the last edit came. */
  at = -Infinity;
  private readonly unplanned = new Set<string>();

  note(after: DNSRecord | undefined, before: DNSRecord | undefined): void {
    if (!isEdit(after, before)) return;
    this.at = monotonic();
    if (after) this.unplanned.add(keyOf(after));
    else if (before) this.unplanned.delete(keyOf(before));
  }

  isUnplanned(key: string): boolean {
    return this.unplanned.has(key);
  }

  planned(key: string): void {
    this.unplanned.delete(key);
  }
}
