// An overlay's file and its view change at different times. A name is in the file from before the view takes it until
// after the view has let it go, so that it never gets NXDOMAIN. Pure.
import { partsOf, takes, type Override } from '../../coredns/overrides.ts';
import type { ZoneArtifact, ZoneVersion } from '../../zone/artifact.ts';
import { Groups } from '../../zone/groups.ts';
import { MAX_OVERLAY_NAMES } from '../../zone/limits.ts';
import { linesOfFile, overrideOfLine } from '../../zone/overlay.ts';

export interface OverlayState {
  /** For each override of the zone's records: since which serial the file has an answer, and since which it is wanted. */
  current: ReadonlyMap<Override, { answered: number; wanted: number }>;
  /** Overrides that the zone has lost, with their last lines and the first serial that did not want them. */
  leaving: ReadonlyMap<Override, { answered: number; unwanted: number; lines: string[] }>;
  /** The record lines of the last file. */
  lines: readonly string[];
}

/** Until the file has its serial. */
const NEXT = Infinity;
/** A flood of names that come and go must not fill the file. Those that were answered longest are kept. */
const MOST_LEAVING = MAX_OVERLAY_NAMES;

function byOverride(lines: readonly string[]): Map<Override, string[]> {
  const groups = new Groups<string>();
  for (const line of lines) groups.add(overrideOfLine(line), line);
  return new Map([...groups.keys()].map((key) => [key, [...groups.get(key)]]));
}

/** From the last file alone: after a restart, or when the zone was authoritative until now. Pods read `inSlot`. */
export function overlayStateOf(file: ZoneVersion | undefined, inSlot = file): OverlayState {
  const { records, leaving } = file ? linesOfFile(file) : { records: [], leaving: [] };
  const delivered = new Set(inSlot && linesOfFile(inSlot).records.map(overrideOfLine));
  const serial = file?.serial ?? 0;
  return {
    current: new Map(
      records.map(overrideOfLine).map((key) => [key, { answered: delivered.has(key) ? 0 : serial, wanted: serial }]),
    ),
    leaving: new Map(
      [...byOverride(leaving)].map(([key, lines]) => [key, { answered: NEXT, unwanted: serial, lines }]),
    ),
    lines: records,
  };
}

/** The state for these record lines. `numbered` must follow. */
export function withLines(before: OverlayState, lines: readonly string[]): OverlayState {
  const current = new Map(
    lines
      .map(overrideOfLine)
      .map((key) => [
        key,
        before.current.get(key) ?? { answered: before.leaving.get(key)?.answered ?? NEXT, wanted: NEXT },
      ]),
  );
  const lost = [...byOverride(before.lines.filter((line) => !current.has(overrideOfLine(line))))].map(
    ([key, kept]) => [key, { answered: before.current.get(key)?.answered ?? 0, unwanted: NEXT, lines: kept }] as const,
  );
  const names = new Set([...current.keys()].map((key) => partsOf(key)[0]));
  const leaving = [...before.leaving, ...lost].flatMap(([key, one]) => {
    const [name, type] = partsOf(key);
    // Newer records answer for it, and a CNAME would hide those.
    const replaced = takes(current, name, type) || (type === 'CNAME' && names.has(name));
    return current.has(key) ? [] : [[key, replaced ? { ...one, lines: [] } : one] as const];
  });
  const kept = leaving.toSorted(([, a], [, b]) => a.answered - b.answered).slice(0, MOST_LEAVING);
  return { current, leaving: new Map(kept), lines };
}

export function numbered({ current, leaving, lines }: OverlayState, serial: number): OverlayState {
  const at = (since: number) => Math.min(since, serial);
  return {
    current: new Map(
      [...current].map(([key, { answered, wanted }]) => [key, { answered: at(answered), wanted: at(wanted) }]),
    ),
    leaving: new Map([...leaving].map(([key, one]) => [key, { ...one, unwanted: at(one.unwanted) }])),
    lines,
  };
}

/** Every replica's view is that of `serial` or later. */
export const afterRouting = (state: OverlayState, serial: number): OverlayState => ({
  ...state,
  leaving: new Map([...state.leaving].filter(([, { unwanted }]) => unwanted > serial)),
});

export const leavingLines = ({ leaving }: OverlayState): string[] =>
  [...leaving.values()].flatMap(({ lines }) => lines).sort();

/** What is lost stays until what replaces it can come, so that the two change places in one reload. */
export const overrideSpans = ({ current, leaving }: OverlayState): NonNullable<ZoneArtifact['overrides']> =>
  new Map([
    ...[...current].map(([key, { answered }]) => [key, { from: answered, until: Infinity }] as const),
    ...[...leaving].map(([key, { answered, unwanted }]) => [key, { from: answered, until: unwanted }] as const),
  ]);

/** The serial of the last change of its names. */
export const newestWanted = ({ current, leaving }: OverlayState): number =>
  Math.max(
    0,
    ...[...current.values()].map(({ wanted }) => wanted),
    ...[...leaving.values()].map(({ unwanted }) => unwanted),
  );
