// Reads a Corefile and its imports as the CoreDNS container would see them, without our blocks.
import { dirname, join, resolve } from 'node:path/posix';
import type { Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { globProblem, isGlob, matchesGlob } from './corefile/glob.ts';
import { CorefileError, lex, type Word } from './corefile/lexer.ts';
import { attempt, parseBlocks, requireClosed, type Block, type Importer } from './corefile/parser.ts';
import { hasPlaceholder } from './corefile/placeholders.ts';
import type { Environment } from './launch.ts';
import { mountAt, type KeyRef, type Mount } from './mounts.ts';
import { cut, scan } from './own-blocks.ts';

export interface File extends KeyRef {
  text: string;
}

export interface PodFiles {
  files: ReadonlyMap<string, File>;
  mounts: readonly Mount[];
  environment: Environment;
  oldFiles: readonly string[];
}

export interface Loaded {
  blocks: Block[];
  /** The absolute patterns of the imports that stand outside any block. */
  topLevelImports: string[];
  /** Those of them that stand above a block with `reload`, whose interval then beats ours. */
  earlyImports: string[];
  /** Every glob, with the files that it matches. */
  globs: Map<string, string[]>;
  /** The files that may hold server blocks, each with the domains of our blocks and the old operator's in it. */
  sources: (KeyRef & { domains: Name[] })[];
}

// Each pattern is tried on every mounted file.
const MAX_PATTERNS = 100;

class Loader implements Importer {
  readonly environment: Environment;
  readonly topLevelImports = new Map<string, Word>();
  readonly globs: Loaded['globs'] = new Map();
  readonly sources = new Map<string, Loaded['sources'][number]>();
  private readonly byPattern = new Map<string, Word[]>();
  private readonly byPath = new Map<string, Word[]>();
  private patterns = 0;
  /** A file that we cannot see was imported, and may have defined snippets. */
  private blind = false;

  constructor(private readonly around: PodFiles) {
    this.environment = around.environment;
  }

  read(path: string, { configMap, key, text }: File, topLevel: boolean): Word[] {
    const known = this.byPath.get(path);
    if (known) return known;
    // Where the scan fails, the parse that follows gives the reason with the name of the file.
    const found = attempt(() => scan(text, this.around.oldFiles));
    const own = found.ok && topLevel ? found.value.own : [];
    if (topLevel) this.sources.set(path, { configMap, key, domains: own.map(({ domain }) => domain) });
    const { tokens } = lex(own.length > 0 ? cut(text, own) : text, path);
    this.byPath.set(path, tokens);
    return tokens;
  }

  load(typed: string, at: Word, topLevel: boolean): Word[] {
    const pattern = resolve(dirname(at.file), typed);
    if (topLevel) this.topLevelImports.set(pattern, at);
    const tokens =
      this.byPattern.get(pattern) ??
      this.match(pattern, typed, at, topLevel).flatMap(([path, file]) => this.read(path, file, topLevel));
    this.byPattern.set(pattern, tokens);
    return tokens;
  }

  private match(pattern: string, typed: string, at: Word, topLevel: boolean): [string, File][] {
    const refuse = (problem: string) => new CorefileError(at, `the import ${quote(typed)} ${problem}`);
    if (hasPlaceholder(pattern)) throw refuse('uses a variable that has no fixed value in the workload');
    const problem = globProblem(pattern);
    if (problem) throw refuse(problem);
    const { files, mounts } = this.around;
    const transparent = mountAt(mounts, join(pattern))?.transparent ?? false;
    if (topLevel && !transparent) this.blind = true;
    if (isGlob(pattern)) {
      if (++this.patterns > MAX_PATTERNS) throw refuse(`passes the limit of ${MAX_PATTERNS} patterns`);
      const found = [...files].filter(([path]) => matchesGlob(pattern, path)).sort(([a], [b]) => (a < b ? -1 : 1));
      if (transparent)
        this.globs.set(
          pattern,
          found.map(([path]) => path),
        );
      return found;
    }
    const file = files.get(pattern);
    if (file) return [[pattern, file]];
    // A file in a Secret or in the image is out of our sight. If it clashes with our blocks, they are rolled back.
    if (transparent && !this.blind) throw refuse('is neither a snippet defined above nor a mounted file');
    return [];
  }
}

/** Throws a CorefileError. */
export function load(path: string, file: File, around: PodFiles): Loaded {
  const loader = new Loader(around);
  const blocks = parseBlocks(loader.read(path, file, true), loader);
  requireClosed(blocks);
  const reloading = blocks.filter(({ directives }) => directives.some(({ name }) => name === 'reload'));
  const earlyImports = [...loader.topLevelImports].flatMap(([pattern, at]) =>
    reloading.some(({ first }) => first.file === at.file && first.start > at.start) ? pattern : [],
  );
  return {
    blocks,
    earlyImports,
    globs: loader.globs,
    topLevelImports: [...loader.topLevelImports.keys()],
    sources: [...loader.sources.values()],
  };
}
