// The Corefile of --corefile, with the files that it imports.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname as localDirname, join as localJoin, resolve as localResolve } from 'node:path';
import { basename, dirname, join, relative, resolve } from 'node:path/posix';
import { MAX_COREFILE_LENGTH } from '../../coredns/config.ts';
import { globProblem, isGlob, matchesGlob } from '../../coredns/corefile/glob.ts';
import { lex } from '../../coredns/corefile/lexer.ts';
import { attempt } from '../../coredns/corefile/parser.ts';
import { isWithin } from '../../coredns/mounts.ts';
import { decodeText } from '../text.ts';
import { UsageError } from '../usage.ts';
import { readBytes, withFile } from './files.ts';

/** Where the folder of the Corefile is taken to be in a pod. */
export const CONFIG_DIR = '/etc/coredns';
const MAX_IMPORTED_FILES = 1000;

export interface Corefile {
  path: string;
  text: string;
  /** By their paths in a pod. */
  imported: Map<string, string>;
  /** The directories in a pod that imports read. */
  dirs: Set<string>;
}

async function readText(path: string): Promise<string> {
  const bytes = await withFile(`read ${path}`, () => readBytes(path, MAX_COREFILE_LENGTH));
  if (!bytes) throw new UsageError(`${path} is larger than the 1 MiB that a ConfigMap holds`);
  const text = decodeText(bytes);
  if (!text.ok) throw new UsageError(`cannot read ${path}: ${text.problems.join()}`);
  return text.value;
}

function patternsIn(text: string, dir: string): string[] {
  const lexed = attempt(() => lex(text).tokens);
  const tokens = lexed.ok ? lexed.value : [];
  const typed = tokens.filter((_, index) => tokens[index - 1]?.text === 'import');
  return [...new Set(typed.map((token) => resolve(dir, token.text)))].filter((pattern) => !globProblem(pattern));
}

/** Where the files of a pattern are here: in the same place under the Corefile's folder, or else beside it. */
function localFolder(pattern: string, folder: string): string | undefined {
  const mirrored = localJoin(folder, relative(CONFIG_DIR, dirname(pattern)));
  if (isWithin(pattern, CONFIG_DIR) && existsSync(mirrored)) return mirrored;
  return basename(pattern) === '*' ? undefined : folder;
}

function filesIn(folder: string, pattern: string): string[] {
  const isFile = (name: string) => statSync(localJoin(folder, name), { throwIfNoEntry: false })?.isFile();
  return readdirSync(folder).filter((name) => matchesGlob(pattern, name) && isFile(name));
}

export async function readCorefile(path: string): Promise<Corefile> {
  const corefile: Corefile = { path, text: await readText(path), imported: new Map(), dirs: new Set() };
  const patterns = new Set(patternsIn(corefile.text, CONFIG_DIR));
  for (const pattern of patterns) {
    const dir = dirname(pattern);
    if (isGlob(basename(pattern)) && !isGlob(dir)) corefile.dirs.add(dir);
    const folder = localFolder(pattern, localDirname(path));
    if (folder === undefined) continue;
    for (const name of await withFile(`read ${folder}`, () => filesIn(folder, basename(pattern)))) {
      const [local, inPod] = [localJoin(folder, name), join(dir, name)];
      if (corefile.imported.has(inPod) || localResolve(local) === localResolve(path)) continue;
      if (corefile.imported.size === MAX_IMPORTED_FILES) {
        throw new UsageError(`${path} imports more than the limit of ${MAX_IMPORTED_FILES} files`);
      }
      const text = await readText(local);
      corefile.imported.set(inPod, text);
      corefile.dirs.add(dir);
      for (const nested of patternsIn(text, dir)) patterns.add(nested);
    }
  }
  corefile.dirs.delete(CONFIG_DIR);
  return corefile;
}
