import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { fail, ok, quote, type Parsed } from '../../dns/parsed.ts';
import { LIMITS, type Source, type ZoneOptions } from '../../dns/zone-parser.ts';
import { readBytes } from '../manifests/files.ts';
import { UsageError } from '../usage.ts';
import { decodeZoneFile } from './octets.ts';

const STDIN = '-';
const MAX_BYTES = LIMITS.characters;
const TOO_LARGE = `it is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB`;

function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export async function readSource(path: string): Promise<Source> {
  const file = path === STDIN ? '<stdin>' : path;
  const text = await readBytes(path, MAX_BYTES).then(
    (bytes) => (bytes ? decodeZoneFile(bytes) : fail(TOO_LARGE)),
    (error: unknown) => fail((error as NodeJS.ErrnoException).code === 'EISDIR' ? 'it is a folder' : reasonOf(error)),
  );
  if (!text.ok) throw new UsageError(`cannot read ${file}: ${text.problems.join()}`);
  return { file, text: text.value };
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function readIncluded(top: string, path: string, from: string): Parsed<Source> {
  if (top === STDIN) return fail('standard input has no folder to include from. Pass the zone file by its path');
  const folder = dirname(top);
  const root = realpathSync(folder);
  const outside = fail('it is outside the folder of the zone file. Copy it there, and name it by a relative path');
  // BIND starts from its working directory, which is usually the folder of the zone file.
  const candidates = [resolve(folder, path), resolve(dirname(from), path)].filter(
    (candidate) => isInside(folder, candidate) || isInside(root, candidate),
  );
  const found = candidates.find(existsSync) ?? candidates[0];
  if (found === undefined) return outside;
  const real = realpathSync(found);
  if (!isInside(root, real)) return outside;
  const stats = statSync(real);
  if (!stats.isFile()) return fail('it is not a regular file');
  if (stats.size > MAX_BYTES) return fail(TOO_LARGE);
  const text = decodeZoneFile(readFileSync(real));
  const file = real === realpathSync(top) ? top : join(folder, relative(root, real));
  return text.ok ? ok({ file, text: text.value }) : text;
}

/** Reads $INCLUDE files, but only under the folder of the zone file, wherever links lead. */
export function includerFor(top: string): ZoneOptions['include'] {
  return (path, from) => {
    let source: Parsed<Source>;
    try {
      source = readIncluded(top, path, from);
    } catch (error) {
      source = fail(reasonOf(error));
    }
    return source.ok ? source : fail(`cannot include ${quote(path)}: ${source.problems.join()}`);
  };
}
