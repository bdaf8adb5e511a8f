// Splits a Corefile as CoreDNS's lexer (coredns/caddy) does, oddities included.

export interface Word {
  text: string;
  quoted: boolean;
  file: string;
  line: number;
  /** Later than `line` where quotes hold a line break. */
  lastLine: number;
  start: number;
  end: number;
}

export interface Comment {
  text: string;
  start: number;
  end: number;
}

export class CorefileError extends Error {
  constructor(at: Pick<Word, 'file' | 'line'>, problem: string) {
    super(`${at.file ? `${at.file}, ` : ''}line ${at.line}: ${problem}`);
  }
}

// Go's unicode.IsSpace, without the line ends.
const BLANKS = '\\t\\v\\f \\u0085\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const GAP = new RegExp(`[\\r${BLANKS}]*`, 'y');
// A carriage return is dropped, and does not end a word.
const WORD = new RegExp(`[^#\\n${BLANKS}]*`, 'y');
const TO_SPACE = new RegExp(`[^\\n${BLANKS}]*`, 'y');
const TO_LINE_END = /[^\n]*/y;
const NEEDS_QUOTES = new RegExp(`^$|^"|[#\\r\\n${BLANKS}]`);

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  pattern.test(text);
  return pattern.lastIndex;
}

function closingQuote(text: string, opening: number): number | undefined {
  for (let at = opening + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) if (text[at] === '"') return at;
  return undefined;
}

export function lex(text: string, file = ''): { tokens: Word[]; comments: Comment[] } {
  const tokens: Word[] = [];
  const comments: Comment[] = [];
  let line = 1;
  let end = text.startsWith('\uFEFF') ? 1 : 0;
  for (let start = skip(GAP, text, end); start < text.length; start = skip(GAP, text, end)) {
    if (text[start] === '\n') {
      line++;
      end = start + 1;
    } else if (text[start] === '#') {
      end = skip(TO_LINE_END, text, start);
      comments.push({ text: text.slice(start, end).trimEnd(), start, end });
    } else if (text[start] === '"') {
      const closing = closingQuote(text, start);
      if (closing === undefined) throw new CorefileError({ file, line }, 'a quote is never closed');
      end = closing + 1;
      const value = text.slice(start + 1, closing).replace(/\\[^]/g, (pair) => (pair === '\\"' ? '"' : pair));
      const lastLine = line + value.split('\n').length - 1;
      tokens.push({ text: value, quoted: true, file, line, lastLine, start, end });
      line = lastLine;
    } else {
      const wordEnd = skip(WORD, text, start);
      // A "#" within a word hides the rest of that word, and not the rest of the line.
      end = skip(TO_SPACE, text, wordEnd);
      const value = text.slice(start, wordEnd).replaceAll('\r', '');
      tokens.push({ text: value, quoted: false, file, line, lastLine: line, start, end });
    }
  }
  return { tokens, comments };
}

export const startsLine = (token: Word, previous: Word | undefined): boolean =>
  previous?.file !== token.file || previous.lastLine < token.line;

/** Writes the text of a token so that it is read back as that one token. */
export const writeWord = (text: string): string =>
  NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '\\"')}"` : text;
