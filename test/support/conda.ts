// Downloads a conda-forge package and unpacks some of its programs, with nothing but Node.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { unzipSync } from 'fflate';
import { decompress } from 'fzstd';
import { extract } from 'tar';
import bunzip from 'unbzip2-stream';

export interface CondaPackage {
  file: string;
  sha256: string;
  /** Files of the package's bin/. The rest is never written to disk. */
  programs: readonly string[];
}

const CHANNEL = 'https://conda.anaconda.org/conda-forge/linux-64';
const SILENCE_MS = 60_000;
const PROGRESS_MS = 2000;

/** Unpacks the chosen paths into a scratch folder under `folder`, from which `keep` renames what it wants. */
export async function unpackPackage(
  wanted: Omit<CondaPackage, 'programs'>,
  folder: string,
  { filter, keep }: { filter(path: string): boolean; keep(scratch: string): void | Promise<void> },
  { channel = CHANNEL, platform = `${process.platform}-${process.arch}` } = {},
): Promise<void> {
  if (platform !== 'linux-x64')
    throw new Error(`The test cluster's programs are for linux-x64, and this is ${platform}. Use an x86-64 Linux VM.`);
  const archive = await download(`${channel}/${wanted.file}`, wanted.file);
  const digest = createHash('sha256').update(archive).digest('hex');
  if (digest !== wanted.sha256)
    throw new Error(`${wanted.file} has the SHA-256 ${digest}, not ${wanted.sha256}. Nothing was unpacked.`);

  console.error(`  unpacking ${wanted.file}`);
  await withScratch(folder, async (scratch) => {
    await pipeline(tarOf(wanted.file, archive), extract({ cwd: scratch, preserveOwner: false, filter }));
    await keep(scratch);
  });
}

/** A program gets its name by a rename out of here, so other processes see all of it or none. */
export async function withScratch(folder: string, work: (scratch: string) => Promise<void>): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const scratch = mkdtempSync(join(folder, '.partial-'));
  const tidy = () => rmSync(scratch, { recursive: true, force: true });
  process.once('exit', tidy);
  try {
    await work(scratch);
  } finally {
    process.off('exit', tidy);
    tidy();
  }
}

export function fetchPrograms(wanted: CondaPackage, folder: string, from?: { channel?: string; platform?: string }) {
  const filter = (path: string) => wanted.programs.some((program) => path === `bin/${program}`);
  const keep = (scratch: string) => {
    for (const program of wanted.programs) {
      const path = join(scratch, 'bin', program);
      if (!existsSync(path)) throw new Error(`${wanted.file} does not hold bin/${program}.`);
      chmodSync(path, 0o755);
      renameSync(path, join(folder, program));
    }
  };
  return unpackPackage(wanted, folder, { filter, keep }, from);
}

function tarOf(file: string, archive: Buffer): Readable {
  if (file.endsWith('.tar.bz2')) {
    // bunzip is an old-style stream that closes as it ends, and Readable.wrap() would then drop what is still unread.
    const tar = new PassThrough();
    return Readable.from(pieces(archive))
      .pipe(bunzip())
      .on('error', (error) => tar.destroy(error))
      .pipe(tar);
  }
  const [payload] = Object.values(unzipSync(archive, { filter: ({ name }) => name.startsWith('pkg-') }));
  return Readable.from(pieces(decompress(payload)));
}

function* pieces(bytes: Uint8Array, size = 1 << 20) {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0; start < whole.length; start += size) yield whole.subarray(start, start + size);
}

async function download(url: string, label: string): Promise<Buffer> {
  console.error(`  fetching ${label}`);
  const abort = new AbortController();
  const silence = setTimeout(() => abort.abort(new Error(`no data for ${SILENCE_MS / 1000} s`)), SILENCE_MS);
  let advice = 'The first run needs the network; later ones use the cache.';
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (!response.ok) {
      advice = 'The server, or a proxy on the way, does not give this package.';
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    const megabytes = (bytes) => Math.round(bytes / 1e6);
    const total = megabytes(Number(response.headers.get('content-length'))) || '?';
    const chunks = [];
    let size = 0;
    let shown = Date.now();
    for await (const chunk of response.body) {
      silence.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (Date.now() - shown < PROGRESS_MS) continue;
      shown = Date.now();
      console.error(`    ${megabytes(size)} of ${total} MB`);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const reason = error.cause?.message || error.cause?.code || error.message;
    throw new Error(`Cannot download ${url}: ${reason}. ${advice}`, { cause: error });
  } finally {
    clearTimeout(silence);
  }
}
