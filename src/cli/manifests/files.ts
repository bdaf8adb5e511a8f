// Finds manifest files and turns them into text.
import { createReadStream, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Parsed } from '../../dns/parsed.ts';
import { decodeText } from '../text.ts';
import { UsageError } from '../usage.ts';

const STDIN = '-';
// 50,000 records, as `kubectl get -o json` prints them, come to about 100 MiB.
export const MAX_INPUT_BYTES = 128 * 2 ** 20;
const MANIFEST_NAME = /\.(ya?ml|json)$/i;

export interface Input {
  file: string;
  text: Parsed<string>;
}

/** Gives a failure of the file system as misuse, in plain words. */
export async function withFile<T>(doing: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    throw new UsageError(`cannot ${doing}: ${/^\w+: ([^,]+),/.exec(message)?.[1] ?? message}`);
  }
}

/** `seen` holds real paths, so that no file is read twice and links cannot loop. */
function filesAt(path: string, seen: Set<string>, named: boolean): string[] {
  // A broken link matters only if it was meant to be read.
  if (!named && !MANIFEST_NAME.test(path) && !existsSync(path)) return [];
  const stats = statSync(path);
  // A pipe, as from `<(kustomize build)`, has no real path.
  if (!stats.isFile() && !stats.isDirectory()) return named ? [path] : [];
  if (stats.isFile() && !named && !MANIFEST_NAME.test(path)) return [];
  const real = realpathSync(path);
  if (seen.has(real)) return [];
  seen.add(real);
  if (stats.isFile()) return [path];
  const names = readdirSync(path).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return names.sort().flatMap((name) => filesAt(join(path, name), seen, false));
}

export async function readBytes(path: string, limit: number): Promise<Buffer | undefined> {
  if (path !== STDIN && statSync(path).size > limit) return undefined;
  const chunks: Buffer[] = [];
  let left = limit;
  for await (const chunk of (path === STDIN ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    if ((left -= chunk.length) < 0) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Files, folders with all that is under them, and `-` for standard input. */
export async function readInputs(paths: readonly string[]): Promise<Input[]> {
  const seen = new Set<string>();
  const inputs: Input[] = [];
  let left = MAX_INPUT_BYTES;
  for (const path of new Set(paths)) {
    const files = path === STDIN ? [path] : await withFile(`read ${path}`, () => filesAt(path, seen, true));
    for (const file of files) {
      const name = file === STDIN ? '<stdin>' : file;
      const bytes = await withFile(`read ${name}`, () => readBytes(file, left));
      if (!bytes) throw new UsageError(`${name} takes the input past its limit of ${MAX_INPUT_BYTES / 2 ** 20} MiB`);
      left -= bytes.length;
      inputs.push({ file: name, text: decodeText(bytes) });
    }
  }
  if (inputs.length === 0) throw new UsageError(`there is no .yaml, .yml or .json file in ${paths.join(', ')}`);
  // It is what a command leaves that has failed, and must not pass for a clean result.
  if (inputs.every(({ text }) => text.ok && text.value.trim() === '')) throw new UsageError('the input is empty');
  return inputs;
}
