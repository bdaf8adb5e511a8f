// The directives that our blocks copy from the user's main block.
import { startsLine, writeWord } from './corefile/lexer.ts';
import type { Block, Directive } from './corefile/parser.ts';

/** Every zone gets these. A forwarded one also gets `acl` and `cache`. */
export const INHERITED_PLUGINS = ['errors', 'loadbalance', 'prometheus'] as const;

/** The lines of each directive, by its plugin. */
export type MainLines = Partial<Record<string, string[]>>;

function linesOf({ name, tokens }: Directive): string[] {
  // The weights are for the main block's names, and each block would poll their file.
  if (name === 'loadbalance' && tokens[0]?.text === 'weighted') return [name];
  const lines = [name];
  let depth = 0;
  tokens.forEach((token, at) => {
    if (token.text === '}') depth--;
    const word = token.text === '{' || token.text === '}' ? token.text : writeWord(token.text);
    const starts = at > 0 && startsLine(token, tokens[at - 1]);
    lines.push(starts ? '    '.repeat(Math.max(depth, 0)) + word : `${lines.pop() ?? ''} ${word}`);
    if (token.text === '{') depth++;
  });
  return lines;
}

export function mainLinesOf({ directives }: Block): MainLines {
  return Object.fromEntries(
    [...INHERITED_PLUGINS, 'acl', 'cache'].map((plugin) => [
      plugin,
      directives.filter(({ name }) => name === plugin).flatMap(linesOf),
    ]),
  );
}

export const linesFromMain = (main: MainLines | undefined, plugins: readonly string[] = []): string[] =>
  plugins.flatMap((plugin) => main?.[plugin] ?? []);
