// Tells our server blocks, and the old operator's, from the user's, and cuts them out of a text.
import { basename, resolve } from 'node:path/posix';
import type { Name } from '../dns/name.ts';
import { parseKey } from './corefile/keys.ts';
import { lex, type Comment } from './corefile/lexer.ts';
import { argumentsOf, parseBlocks, requireClosed, type Block } from './corefile/parser.ts';

export const PROBE_DOMAIN = 'zonewarden.invalid.';
export const REVISION_PREFIX = 'zonewarden-';
export const BEGIN_MARKER = '# BEGIN Zonewarden: these blocks are managed, and edits to them are overwritten';
export const END_MARKER = '# END Zonewarden';
export const oldMarker = (edge: 'BEGINNING' | 'END', domain: string): string =>
  `# COREDNS CONTROLLER MANAGED BLOCK ${edge} -- ${domain}`;

const OLD_MARKER = /^# COREDNS CONTROLLER MANAGED BLOCK (BEGINNING|END) -- +(\S+)$/;
const REVISION = new RegExp(`^${REVISION_PREFIX}[\\da-f]+$`);

export interface Span {
  start: number;
  end: number;
  /** The old operator wrote it. */
  old?: boolean;
}

export interface OwnBlock extends Span {
  domain: Name;
  /** The zone file that it reads. Not every block of ours has one. */
  file?: string;
  revision?: string;
  old: boolean;
  /** An old block that has lost its comments. */
  bare?: boolean;
}

export interface Scan {
  blocks: Block[];
  own: OwnBlock[];
  markers: (Comment & { old: boolean })[];
}

function firstArgument(block: Block, name: string): string | undefined {
  const directive = block.directives.find((candidate) => candidate.name === name);
  return directive && argumentsOf(directive)[0];
}

/** `marked` is the domain of the old operator's marker that is in force, if any. */
function recognise(block: Block, marked: string | undefined, oldFiles: readonly string[]): OwnBlock | undefined {
  const key = block.keys.length === 1 && !block.open ? parseKey(block.keys[0] ?? '') : undefined;
  const domain = key?.plain && key.zones.length === 1 ? key.zones[0] : undefined;
  if (!domain || block.directives.some(({ name }) => name === 'kubernetes')) return undefined;
  const span = { domain, start: block.first.start, end: block.last.end };
  const nsid = firstArgument(block, 'nsid');
  const revision = nsid !== undefined && REVISION.test(nsid) ? nsid : undefined;
  if (domain === PROBE_DOMAIN) return { ...span, revision, old: false };

  const path = firstArgument(block, 'file');
  const file = path === undefined ? undefined : resolve('/', path);
  if (domain === '.') return undefined;
  if (revision) return { ...span, file, revision, old: false };
  if (file === undefined) return undefined;
  // People write the same block by hand, so only the old operator's comment or its mount proves that it is not theirs.
  const typed = block.keys.join().replace(/:\d+$/, '');
  if (![`${typed}.zone`, `${domain}zone`].includes(basename(file))) return undefined;
  if (marked && [marked, `${marked}.`].includes(typed)) return { ...span, file, old: true };
  return oldFiles.includes(file) ? { ...span, file, old: true, bare: true } : undefined;
}

/** `oldFiles` are the paths at which the workload mounts the old operator's volumes. Throws a CorefileError. */
export function scan(text: string, oldFiles: readonly string[]): Scan {
  const { tokens, comments } = lex(text);
  const blocks = parseBlocks(tokens);
  const markers = comments
    .filter((comment) => comment.text === BEGIN_MARKER || comment.text === END_MARKER || OLD_MARKER.test(comment.text))
    .map((comment) => ({ ...comment, old: OLD_MARKER.test(comment.text) }));

  const own: OwnBlock[] = [];
  let passed = 0;
  for (const block of blocks) {
    while ((markers[passed]?.start ?? Infinity) < block.first.start) passed++;
    const [, edge, domain] = OLD_MARKER.exec(markers[passed - 1]?.text ?? '') ?? [];
    const found = recognise(block, edge === 'BEGINNING' ? domain : undefined, oldFiles);
    if (found) own.push(found);
  }

  // Blocks that an open one has swallowed cannot be told from its own text.
  const last = blocks.at(-1);
  const swallows = (start: number) =>
    markers.some((marker) => marker.start > start) ||
    tokens.some((token) => token.start > start && REVISION.test(token.text));
  if (last?.open && swallows(last.first.start)) requireClosed(blocks);
  return { blocks, own, markers };
}

const isBlank = (character: string | undefined) => character === ' ' || character === '\t' || character === '\r';

/** Takes in the span's lines, if it has them to itself. */
function widen(text: string, span: Span): Span {
  let { start, end } = span;
  while (isBlank(text[start - 1])) start--;
  while (isBlank(text[end])) end++;
  const startsLine = start === 0 || text[start - 1] === '\n' || (start === 1 && text.startsWith('\uFEFF'));
  if (!startsLine) return { start: span.start, end: text[span.end - 1] === '\r' ? span.end - 1 : span.end };
  if (end < text.length && text[end] !== '\n') return { start: span.start, end };
  return { start, end: Math.min(end + 1, text.length) };
}

/** The old operator adds an empty line before its blocks each time it writes them. */
function withEmptyLines(text: string, span: Span): Span {
  let { start } = span;
  while (text[start - 1] === '\n' && text[start - 2] === '\n') start--;
  return { ...span, start };
}

/** The text without the spans, and without the blank lines between two of them. */
export function cut(text: string, spans: readonly Span[]): string {
  const merged: Span[] = [];
  for (const { start, end, old } of spans.toSorted((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (previous && /^[ \t\r\n]*$/.test(text.slice(previous.end, start))) previous.end = Math.max(previous.end, end);
    else merged.push({ start, end, old });
  }
  const wide = merged.map((span) => (span.old ? withEmptyLines(text, widen(text, span)) : widen(text, span)));

  // Blocks that end the text with no line end follow a text that had none: the one before them is ours too.
  // The old operator's never have one.
  const last = merged.at(-1)?.old ? undefined : wide.at(-1);
  if (last?.end === text.length && !text.endsWith('\n') && text[last.start - 1] === '\n') {
    const crlf = text[last.start - 2] === '\r' && text.includes('\r\n', last.start);
    last.start -= crlf ? 2 : 1;
  }
  return [...wide, { start: text.length }]
    .map(({ start }, index) => text.slice(wide[index - 1]?.end ?? 0, start))
    .join('');
}
