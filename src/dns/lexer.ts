// The words of zone-file text (RFC 1035 section 5.1), for whole files and for a record's value alike.

export interface Token {
  /** Without its quotes, and with its escapes. */
  text: string;
  quoted: boolean;
  /** It follows the token before with no space, as the value of `alpn="h2"` does. */
  attached: boolean;
  /** It has no quotes, and a semicolon ends it with no space, as in `v=DMARC1; p=none`. */
  cut?: boolean;
}

export interface ZoneComment {
  /** With its semicolon. */
  text: string;
  /** How many tokens come before it. */
  after: number;
}

/** One line, or several within parentheses. */
export interface Entry {
  line: number;
  indented: boolean;
  tokens: Token[];
  comments: ZoneComment[];
  /** The text of the first. */
  comment?: string;
  problem?: string;
}

const SPACE = ' \t\r';
const WORD_END = `${SPACE}\n;()"`;

function scan(text: string, start: number, stops: string): number {
  let at = start;
  while (at < text.length && !stops.includes(text.charAt(at))) at += text[at] === '\\' && text[at + 1] !== '\n' ? 2 : 1;
  return Math.min(at, text.length);
}

class Lexer {
  private at = 0;
  private line = 1;
  private tokenEnd = -1;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  next(): Entry | undefined {
    const { text } = this;
    if (this.at >= text.length) return undefined;
    const entry: Entry = { line: this.line, indented: SPACE.includes(text.charAt(this.at)), tokens: [], comments: [] };
    let depth = 0;
    while (this.at < text.length) {
      const character = text.charAt(this.at++);
      if (character === '\n') {
        this.line++;
        if (depth === 0) break;
      } else if (character === '(') depth++;
      else if (character === ')' && depth > 0) depth--;
      else if (character === ')') entry.problem ??= 'a ")" has no "(" before it';
      else if (character === ';') this.comment(entry);
      else if (!SPACE.includes(character)) this.token(entry, character === '"');
    }
    if (depth > 0) entry.problem ??= 'a "(" is never closed';
    return entry;
  }

  private comment(entry: Entry): void {
    const newline = this.text.indexOf('\n', this.at);
    const end = newline < 0 ? this.text.length : newline;
    entry.comments.push({ text: this.text.slice(this.at - 1, end).trimEnd(), after: entry.tokens.length });
    entry.comment ??= entry.comments[0]?.text;
    this.at = end;
  }

  private token(entry: Entry, quoted: boolean): void {
    const attached = this.tokenEnd === this.at - 1;
    const start = quoted ? this.at : this.at - 1;
    this.at = scan(this.text, start, quoted ? '"\n' : WORD_END);
    const token: Token = { text: this.text.slice(start, this.at), quoted, attached };
    if (!quoted && this.text[this.at] === ';') token.cut = true;
    entry.tokens.push(token);
    if (quoted && this.text[this.at] === '"') this.at++;
    else if (quoted) entry.problem ??= 'a quote is not closed on its line';
    this.tokenEnd = this.at;
  }
}

export function* entriesOf(text: string): Generator<Entry> {
  const lexer = new Lexer(text);
  for (let entry = lexer.next(); entry; entry = lexer.next()) yield entry;
}

/** All the lines of a value as one, with its first comment. */
export function tokenize(text: string): { tokens: Token[]; comment?: string; problem?: string } {
  const whole: ReturnType<typeof tokenize> = { tokens: [] };
  for (const { tokens, comment, problem } of entriesOf(text)) {
    for (const token of tokens) whole.tokens.push(token);
    whole.comment ??= comment;
    whole.problem ??= problem;
  }
  return whole;
}

export const spell = (tokens: readonly Token[]): string =>
  tokens
    .map(({ text, quoted, attached }, index) => (attached || index === 0 ? '' : ' ') + (quoted ? `"${text}"` : text))
    .join('');
