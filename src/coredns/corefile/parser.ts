// Groups tokens into server blocks as CoreDNS's parser (coredns/caddy) does.
import { fail, ok, quote, type Parsed } from '../../dns/parsed.ts';
import type { Environment } from '../launch.ts';
import { CorefileError, startsLine, type Word } from './lexer.ts';
import { expand } from './placeholders.ts';

// A ConfigMap holds 1 MiB, so no single file reaches this. Imports that repeat or loop do.
export const MAX_TOKENS = 600_000;
// CoreDNS's own limit on snippets.
export const MAX_IMPORTS = 10_000;

// More than 1 MiB of our blocks, or of any that do something.
export const MAX_BLOCKS = 20_000;

export interface Directive {
  name: string;
  /** The tokens after the name, braces included, with placeholders as they were typed. */
  tokens: Word[];
}

export interface Block {
  keys: string[];
  directives: Directive[];
  first: Word;
  last: Word;
  /** Why text that follows would become part of it. Only the last block can be open. */
  open?: 'no braces' | 'not closed';
}

export interface Importer {
  environment: Environment;
  /** The tokens of the files that an import names. */
  load(pattern: string, at: Word, topLevel: boolean): Word[];
}

class Parser {
  /** The tokens to come, last first, so that an import costs only its own length. */
  private readonly ahead: Word[];
  private previous: Word | undefined;
  private readonly snippets = new Map<string, Word[]>();
  private imports = 0;
  private size: number;

  constructor(
    tokens: Word[],
    private readonly importer: Importer | undefined,
  ) {
    this.ahead = tokens.toReversed();
    this.size = tokens.length;
  }

  blocks(): Block[] {
    const blocks: Block[] = [];
    while (this.peek()) {
      const { keys, first } = this.keys();
      if (!first) break;
      if (blocks.length === MAX_BLOCKS) throw new CorefileError(first, `there are more than ${MAX_BLOCKS} blocks`);
      const snippet = keys.length === 1 ? /^\((.*)\)$/s.exec(keys[0] ?? '')?.[1] : undefined;
      if (snippet === undefined) blocks.push(this.body(keys, first));
      else this.snippet(snippet, first);
    }
    return blocks;
  }

  private peek(): Word | undefined {
    return this.ahead.at(-1);
  }

  private take(): void {
    this.previous = this.ahead.pop();
  }

  private expand({ text }: Word): string {
    return this.importer ? expand(text, this.importer.environment) : text;
  }

  private keys(): { keys: string[]; first?: Word } {
    const keys: string[] = [];
    let first: Word | undefined;
    let comma: Word | undefined;
    for (let token = this.peek(); token; token = this.peek()) {
      const text = this.expand(token);
      if (text === 'import' && startsLine(token, this.previous)) {
        this.import(token, first === undefined);
        continue;
      }
      first ??= token;
      if (text === '{') break;
      if (text !== '') {
        comma = text.endsWith(',') ? token : undefined;
        keys.push(comma ? text.slice(0, -1) : text);
      }
      this.take();
      const next = this.peek();
      if (!comma && next && startsLine(next, token)) break;
    }
    if (comma) throw new CorefileError(comma, `no zone follows the comma of ${quote(comma.text)}`);
    return { keys, first };
  }

  private body(keys: string[], first: Word): Block {
    const braced = this.peek()?.text === '{';
    if (braced) this.take();
    const directives: Directive[] = [];
    for (let token = this.peek(); token; token = this.peek()) {
      if (token.text === '}') {
        this.take();
        return { keys, directives, first, last: token };
      }
      if (token.text === 'import') this.import(token, false);
      else directives.push(this.directive(token));
    }
    return { keys, directives, first, last: this.previous ?? first, open: braced ? 'not closed' : 'no braces' };
  }

  private directive(name: Word): Directive {
    this.take();
    const tokens: Word[] = [];
    let depth = 0;
    for (let token = this.peek(); token; token = this.peek()) {
      const newLine = startsLine(token, this.previous);
      if (token.text === '{') depth++;
      else if (newLine && depth === 0) break;
      else if (token.text === '}' && depth-- === 0) {
        throw new CorefileError(token, `the "}" after ${quote(name.text)} must be on a line of its own`);
      } else if (token.text === 'import' && newLine) {
        this.import(token, false);
        continue;
      }
      this.take();
      tokens.push(token);
    }
    if (depth > 0) throw new CorefileError(name, `the "{" of ${quote(name.text)} is never closed`);
    return { name: this.expand(name), tokens };
  }

  private snippet(name: string, first: Word): void {
    if (this.snippets.has(name)) throw new CorefileError(first, `the snippet ${quote(name)} is defined twice`);
    if (this.peek()?.text !== '{') throw new CorefileError(first, `the snippet ${quote(name)} has no "{"`);
    this.take();
    const tokens: Word[] = [];
    let depth = 1;
    for (let token = this.peek(); token; token = this.peek()) {
      this.take();
      if (token.text === '{') depth++;
      if (token.text === '}' && --depth === 0) {
        this.snippets.set(name, tokens);
        return;
      }
      tokens.push(token);
    }
    throw new CorefileError(first, `the "{" of the snippet ${quote(name)} is never closed`);
  }

  private import(keyword: Word, topLevel: boolean): void {
    const follows = (a: Word, b: Word | undefined) => b?.file === a.file && b.line === a.lastLine;
    this.ahead.pop();
    const argument = this.ahead.pop();
    const pattern = argument ? this.expand(argument) : '';
    if (!argument || pattern === '' || !follows(keyword, argument) || follows(argument, this.peek())) {
      throw new CorefileError(keyword, '"import" takes one file, pattern or snippet, alone on its line');
    }
    if (!this.importer) return;
    const tokens = this.snippets.get(pattern) ?? this.importer.load(pattern, keyword, topLevel);
    // A long word counts as several.
    this.size += tokens.reduce((sum, { text }) => sum + 1 + (text.length >> 5), 0);
    if (++this.imports > MAX_IMPORTS || this.size > MAX_TOKENS) {
      const limits = `${MAX_IMPORTS} imports or ${MAX_TOKENS} words`;
      throw new CorefileError(keyword, `importing ${quote(pattern)} passes the limit of ${limits}. Is there a loop?`);
    }
    for (const token of tokens.toReversed()) this.ahead.push(token);
  }
}

/** With no importer, imports and placeholders are left alone, and the blocks are those of this one text. */
export const parseBlocks = (tokens: Word[], importer?: Importer): Block[] => new Parser(tokens, importer).blocks();

/** CoreDNS takes both kinds of open block, but would take any block that we add for a part of it. */
export function requireClosed(blocks: readonly Block[]): void {
  const last = blocks.at(-1);
  if (!last?.open) return;
  const block = `the block ${quote(last.keys.join(' '))}`;
  throw new CorefileError(
    last.first,
    last.open === 'no braces'
      ? `${block} has no braces, so no other block can follow it. Put "{" after its zones and "}" after its last line`
      : `${block} is never closed. Add a "}"`,
  );
}

/** Turns a syntax error into a problem. */
export function attempt<T>(read: () => T): Parsed<T> {
  try {
    return ok(read());
  } catch (error) {
    if (error instanceof CorefileError) return fail(error.message);
    throw error;
  }
}

/** The words of a directive up to its body. */
export function argumentsOf({ tokens }: Directive): string[] {
  const words = tokens.map(({ text }) => text);
  return words.includes('{') ? words.slice(0, words.indexOf('{')) : words;
}
