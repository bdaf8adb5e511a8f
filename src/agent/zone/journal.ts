// What a zone served before and serves now, in words. Pure.
import { readZoneFile } from '../../dns/zone-file.ts';
import { RateLimit } from '../../runtime/rate.ts';
import { count, some } from '../../text/wording.ts';
import type { ZoneVersion } from '../../zone/artifact.ts';
import { isInline, Rank, type Claim } from '../../zone/claim.ts';
import type { CompiledZone } from '../../zone/compile.ts';
import { linesOfFile } from '../../zone/overlay.ts';

export interface Served {
  lines: readonly string[];
  /** The claim behind each line. Unknown for lines that were read from a file. */
  authors?: readonly Claim[];
}

const MOST_SETS = 5;
const LONGEST_VALUE = 120;
/** After so many entries in a row, changes are gathered for this long. */
const [BURST, SPACING_SECONDS] = [5, 10];

function authorOf({ key, rank }: Claim): string {
  if (rank === Rank.pointer) return 'reverseFrom';
  if (rank === Rank.retained) return 'a source';
  if (isInline(key)) return key;
  return rank > Rank.guest ? key.replace('/', ' ') : `DNSRecord ${key}`;
}

/** The positions of the lines that the other side lacks. Most changes are of a few lines among thousands. */
function onlyIn(lines: readonly string[], others: readonly string[]): number[] {
  let [from, tail] = [0, 0];
  const shorter = Math.min(lines.length, others.length);
  while (from < shorter && lines[from] === others[from]) from++;
  while (from + tail < shorter && lines.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const rest = new Set(others.slice(from, others.length - tail));
  return lines.slice(from, lines.length - tail).flatMap((line, at) => (rest.has(line) ? [] : from + at));
}

export function describeChange(before: Served, after: Served): string | undefined {
  const sets = new Map<string, { lost: string[]; got: string[]; authors: Set<string> }>();
  const note = ({ lines, authors }: Served, other: Served, side: 'lost' | 'got') => {
    for (const at of onlyIn(lines, other.lines)) {
      const [, name, ttl, type, data = ''] = /^(.*?\.) (\d+) IN (\S+) (.*)$/.exec(lines[at] ?? '') ?? [];
      const key = [name, type].join(' ');
      const set = sets.get(key) ?? { lost: [], got: [], authors: new Set() };
      sets.set(key, set);
      set[side].push(`${data.length > LONGEST_VALUE ? `${data.slice(0, LONGEST_VALUE)}...` : data} (TTL ${ttl ?? ''})`);
      if (authors?.[at]) set.authors.add(authorOf(authors[at]));
    }
  };
  note(before, after, 'lost');
  note(after, before, 'got');
  if (sets.size === 0) return undefined;
  const told = [...sets].slice(0, MOST_SETS).map(([key, { lost, got, authors }]) => {
    const what =
      lost.length === 0
        ? `added ${some(got)}`
        : got.length === 0
          ? `removed ${some(lost)}`
          : `${some(lost)} became ${some(got)}`;
    return `${key}: ${what}${authors.size > 0 ? `, by ${some([...authors])}` : ''}`;
  });
  return (sets.size > MOST_SETS ? `${count(sets.size)} record sets changed. The first: ` : '') + told.join('; ');
}

export class Journal {
  private readonly entries = new RateLimit(BURST, 1 / SPACING_SECONDS);

  constructor(private told: Served) {}

  /** What to tell now, or how long to wait. */
  note(served: Served, now: number): { message?: string; waitMs?: number } {
    const waitMs = this.entries.waitMs(1, now);
    if (waitMs > 0)
      return onlyIn(served.lines, this.told.lines).length + onlyIn(this.told.lines, served.lines).length > 0
        ? { waitMs }
        : {};
    const message = describeChange(this.told, served);
    this.told = served;
    if (message !== undefined) this.entries.spend(1, now);
    return { message };
  }
}

/** It starts from the stored file, less the lines of primaryNS, which are no part of a plan's. */
export function journalOf(file: ZoneVersion | undefined, plan: Pick<CompiledZone, 'lines' | 'render'>): Journal {
  if (!file) return new Journal({ lines: [] });
  if (!readZoneFile(file.text)?.intact) return new Journal({ lines: plan.lines });
  const planned = new Set(plan.lines);
  const generated = new Set(
    plan
      .render(file.serial)
      .split('\n')
      .filter((line) => !planned.has(line)),
  );
  return new Journal({ lines: linesOfFile(file).records.filter((line) => !generated.has(line)) });
}
