// CoreDNS reads imported files once to load them and again for the checksum that `reload` compares, so it never loads a
// write that came in between. Writing the file again makes up for that.
import { BEGIN_MARKER } from '../../coredns/own-blocks.ts';
import type { Facts } from './facts.ts';

const FIRST_REWRITE_MS = 8000;
/** Where the user's `reload` holds, which is up to 45 s by default. */
const FIRST_SLOW_REWRITE_MS = 50_000;
const MOST_REWRITES = 4;

/** A revision that a pod has not loaded. */
export interface Lag {
  revision: string;
  rewrites: number;
  since: number;
}

/** The lag as it is now, whether the file is due to be written again, and when to look again. */
export function followLag(
  before: Lag | undefined,
  revision: string,
  { fleet: { goal, ready }, config }: Facts,
  now: number,
): { lag?: Lag; due: boolean; requeueAfterMs?: number } {
  const lagging = ready.some(
    (replica) => replica.contact === 'reached' && !replica.hasRevision && !replica.reloadFailed,
  );
  if (goal?.revision !== revision || !lagging) return { due: false };
  const known = before?.revision === revision ? before : { revision, rewrites: 0, since: now };
  if (known.rewrites >= MOST_REWRITES) return { lag: known, due: false };
  const remainingMs = ({ since, rewrites }: Lag) =>
    since + (config.slowReload ? FIRST_SLOW_REWRITE_MS : FIRST_REWRITE_MS) * 2 ** rewrites - now;
  const due = remainingMs(known) <= 0;
  const lag = due ? { revision, rewrites: known.rewrites + 1, since: now } : known;
  return { lag, due, requeueAfterMs: remainingMs(lag) + 1 };
}

/** That checksum covers line numbers, so an empty line makes CoreDNS reload the same blocks. */
export const shifted = (text: string): string => text.replace(BEGIN_MARKER, `${BEGIN_MARKER}\n`);
