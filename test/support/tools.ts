// The programs that tests run, pinned and kept in the user's cache. COREDNS and KUBERNETES choose other versions.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { CondaPackage } from './conda.ts';

export const CURRENT_COREDNS = '1.14.7';
/** The oldest that a plain zone works on, and the only one that needs no build. */
export const OLDEST_COREDNS = '1.8.4';

const SERVER = ['kube-apiserver', 'kube-controller-manager'];
const KUBERNETES: Record<string, CondaPackage[]> = {
  '1.34': [
    {
      file: 'kubernetes-server-1.34.3-h6950dcc_0.conda',
      sha256: '631a0431adb3dde7c9599b4dc0f8b8b2c53d2c7bb3b1dc558f66adef0024c907',
      programs: SERVER,
    },
    {
      file: 'kubernetes-client-1.34.3-h6950dcc_0.conda',
      sha256: '1d64241b9bc5bd6513094543b98e19ce80918b9df392cee6e001aebaafadcc8e',
      programs: ['kubectl'],
    },
  ],
  '1.30': [
    {
      file: 'kubernetes-server-1.30.3-haa56f51_0.conda',
      sha256: 'f56586392571c56af013cdf364167ae8dc7d7ab93acc06bab90d5133f62a60f6',
      programs: SERVER,
    },
    {
      file: 'kubernetes-client-1.30.3-haa56f51_0.conda',
      sha256: '88b0ac855600f255ae60a4c58a11ceee2258e520e3f9d2a90dead86ffe89f1a5',
      programs: ['kubectl'],
    },
  ],
};

const PACKAGES: CondaPackage[] = [
  {
    file: 'etcd-3.4.16-ha8f183a_0.tar.bz2',
    sha256: '0ecaf7feef2caa0eb0d9f7fb5054c40a54d269167020ec870f8697617361e8a4',
    programs: ['etcd'],
  },
  {
    file: 'kubernetes-helm-4.2.0-h519d9b9_0.conda',
    sha256: '3ffe57d53a8e727ac8c896efad0c2cd334bda2aa9d79332a0b63beccbbff693b',
    programs: ['helm'],
  },
  {
    file: 'actionlint-1.7.12-h8bc977c_0.conda',
    sha256: '1fff5ee0d83045ef90104ca83f52b4c44feb4ab2036fc7903fe9733f50721209',
    programs: ['actionlint'],
  },
];

const CONDA_COREDNS = {
  file: `coredns-${OLDEST_COREDNS}-ha8f183a_0.tar.bz2`,
  sha256: 'c08a38880c25d4e5ac2be81f308530d3be55a25b7ee6cbeea67552a449273c7e',
  programs: ['coredns'],
};

export const TOOLS = ['etcd', ...SERVER, 'kubectl', 'helm', 'actionlint', 'coredns'];

export function kubernetesVersion(): string {
  const version = process.env.KUBERNETES || '1.34';
  if (Object.hasOwn(KUBERNETES, version)) return version;
  throw new Error(`KUBERNETES=${version} is not pinned. Use ${Object.keys(KUBERNETES).join(' or ')}.`);
}

export const cacheDir = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'zonewarden');

const fetches = new Map<string, Promise<void>>();

/** The folder that holds a package's programs. It is fetched if the cache lacks one of them. */
export async function condaPrograms(wanted: CondaPackage): Promise<string> {
  const folder = join(cacheDir(), wanted.file.replace(/\.(conda|tar\.bz2)$/, ''));
  if (wanted.programs.every((program) => existsSync(join(folder, program)))) return folder;
  const key = join(folder, wanted.programs.join());
  if (!fetches.has(key))
    fetches.set(
      key,
      import('./conda.ts').then(({ fetchPrograms }) => fetchPrograms(wanted, folder)),
    );
  await fetches.get(key);
  return folder;
}

export const builtCoredns = (version: string): string => join(cacheDir(), `coredns-${version}`, 'coredns');

/** `chosen` is a version or a program. */
export async function corednsProgram(chosen = process.env.COREDNS || CURRENT_COREDNS): Promise<string> {
  if (chosen === OLDEST_COREDNS) return join(await condaPrograms(CONDA_COREDNS), 'coredns');
  if (/^\d+\.\d+\.\d+$/.test(chosen)) {
    const path = builtCoredns(chosen);
    if (!existsSync(path)) await (await import('./coredns-build.ts')).buildCoredns(chosen, path);
    return path;
  }
  const path = chosen.includes('/') ? resolve(chosen) : systemTool(chosen);
  if (path && isProgram(path)) return path;
  throw new Error(`COREDNS=${chosen} is neither a version such as ${CURRENT_COREDNS} nor the path of a program.`);
}

/** The absolute path of a program. */
export async function tool(name: string): Promise<string> {
  if (name === 'coredns') return corednsProgram();
  const source = [...KUBERNETES[kubernetesVersion()], ...PACKAGES].find(({ programs }) => programs.includes(name));
  if (!source) throw new Error(`No package holds "${name}". The programs are: ${TOOLS.join(', ')}.`);
  return join(await condaPrograms(source), name);
}

/** A program of the machine's own, on PATH or in sbin. */
export function systemTool(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/local/sbin', '/usr/sbin', '/sbin'];
  return folders
    .filter(Boolean)
    .map((folder) => resolve(folder, name))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
