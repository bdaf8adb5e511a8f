import type { Place } from '../../dns/zone-parser.ts';
import { several } from '../../text/wording.ts';

/** One $GENERATE can make the same mistake thousands of times. */
const SHOWN_PER_LINE = 5;

const keyOf = ({ file, line }: Place, severity: string) => `${file}:${line}: ${severity}`;

/** What the user has to know of an import. An error is something that was left out. */
export class Report {
  errors = 0;
  warnings = 0;
  private readonly groups = new Map<string, Place & { shown: Set<string>; total: number }>();

  error(place: Place, message: string): void {
    this.errors++;
    this.add(place, 'error', message);
  }

  warn(place: Place, message: string): void {
    // The rules of one record and those of the zone can find the same thing.
    if (this.groups.get(keyOf(place, 'warning'))?.shown.has(message)) return;
    this.warnings++;
    this.add(place, 'warning', message);
  }

  private add({ file, line }: Place, severity: 'error' | 'warning', message: string): void {
    const key = keyOf({ file, line }, severity);
    const group = this.groups.get(key) ?? { file, line, shown: new Set<string>(), total: 0 };
    this.groups.set(key, group);
    group.total++;
    if (group.shown.size < SHOWN_PER_LINE) group.shown.add(message);
  }

  lines(): string[] {
    return [...this.groups]
      .sort(([, a], [, b]) => a.file.localeCompare(b.file, 'en') || a.line - b.line)
      .flatMap(([key, { shown, total }]) => {
        const more = total > shown.size ? [`and ${total - shown.size} more from this line`] : [];
        return [...shown, ...more].map((message) => `${key}: ${message}`);
      });
  }

  summary(written: string): string {
    const lost = this.errors > 0 ? ' What the errors name is left out.' : '';
    return `Wrote ${written}, with ${several(this.errors, 'error')} and ${several(this.warnings, 'warning')}.${lost}`;
  }
}
