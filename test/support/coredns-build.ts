// Builds a CoreDNS release from source, since conda-forge has only an old one. Go checks each module's checksum.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { unpackPackage, withScratch } from './conda.ts';
import { run } from './program.ts';
import { systemTool } from './tools.ts';

const GO = {
  file: 'go-1.26.3-h1a1113d_0.conda',
  sha256: '79ca91d63d14f0eb151a6e3e199b880e277e8485083f7001321b6c3178f877da',
};
/** What the newest CoreDNS that we test asks for. */
const OLDEST_GO = '1.26';
const PROGRESS_MS = 10_000;

async function goOnPath(): Promise<string | undefined> {
  const go = systemTool('go');
  const version = go && /go(\d[\d.]*)/.exec((await run(go, ['version'])).stdout)?.[1];
  return version && version.localeCompare(OLDEST_GO, 'en', { numeric: true }) >= 0 ? go : undefined;
}

async function install(go: string, version: string, folder: string, env = {}): Promise<void> {
  const child = spawn(go, ['install', '-v', `github.com/coredns/coredns@v${version}`], {
    env: { ...process.env, ...env, CGO_ENABLED: '0', GOBIN: folder, GOTOOLCHAIN: 'local' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = () => child.kill();
  process.once('exit', stop);
  const lines: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => lines.push(line));
  const progress = setInterval(() => {
    const modules = lines.filter((line) => line.startsWith('go: downloading')).length;
    console.error(`    ${modules} modules fetched, ${lines.length - modules} packages compiled`);
  }, PROGRESS_MS);
  const [code] = await once(child, 'close').finally(() => clearInterval(progress));
  process.off('exit', stop);
  if (code !== 0) throw new Error(`Cannot build CoreDNS ${version}:\n${lines.slice(-10).join('\n')}`);
}

export async function buildCoredns(version: string, path: string): Promise<void> {
  console.error(`  building CoreDNS ${version}, once. That takes a few minutes`);
  await withScratch(dirname(path), async (folder) => {
    const go = await goOnPath();
    const keep = (scratch: string) =>
      install(join(scratch, 'go/bin/go'), version, folder, { GOROOT: join(scratch, 'go') });
    if (go) await install(go, version, folder);
    else await unpackPackage(GO, folder, { filter: (file) => file.startsWith('go/'), keep });
    renameSync(join(folder, 'coredns'), path);
  });
}
