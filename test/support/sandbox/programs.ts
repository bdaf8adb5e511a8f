// The images that the Sandbox knows, and the local process that stands for a container of each.
import { existsSync, mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { KubeObject } from '../api.ts';
import { version } from '../checkout.ts';
import type { Image } from '../image.ts';
import { corednsProgram, OLDEST_COREDNS, systemTool } from '../tools.ts';
import { type AddressRange, hostPort, PORT_SHIFT } from './addresses.ts';
import { writeFile } from './atomic-writer.ts';
import { translateCorefile } from './corefile.ts';
import { CONTEXT, kubeconfigText } from './credentials.ts';
import { environmentOf, expand } from './environment.ts';
import type { Translate } from './mounts.ts';
import type { Services } from './services.ts';
import type { Launch } from './workspace.ts';

export const IMAGES = { coredns: 'sandbox.test/coredns:1', pause: 'sandbox.test/pause:1' };
/** Any other CoreDNS image runs the version that the whole run uses. */
export const OLDEST_IMAGE = `sandbox.test/coredns:${OLDEST_COREDNS}`;
/** The same program, under a tag that tells no version. */
export const UNTAGGED_OLDEST_IMAGE = 'sandbox.test/coredns:oldest';

export interface Machine {
  range: AddressRange;
  services: Services;
  apiServer: { host: string; port: number };
  /** A file here, named by an address or "all", cuts our pods off from it. */
  blocked: string;
  image(): Promise<Image>;
}

export interface Program extends Omit<Launch, 'log'> {
  translate?: Translate;
  /** What it logs once it listens. It is not ready before. */
  banner?: string;
}

/** The container waits, with this reason, and is not started. */
export class CannotStart extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

interface Request {
  machine: Machine;
  pod: KubeObject;
  container: KubeObject;
  root: string;
}

export async function programOf(request: Request): Promise<Program> {
  const { image } = request.container;
  const name = image.split('/').at(-1);
  if (request.pod.spec.initContainers) throw new Error('the Sandbox runs no init containers');
  if (name === `zonewarden:${version}`) return zonewarden(request);
  if (/coredns([:@]|$)/.test(name)) return coredns(request);
  if (/^pause([:@]|$)/.test(name)) return { program: systemTool('sleep'), args: ['2147483647'] };
  throw new CannotStart('ErrImagePull', `The Sandbox has no image "${image}".`);
}

function invocation({ machine, pod, container, root }: Request, image: Partial<Image>) {
  const env = environmentOf(pod, container, {
    ...image.env,
    HOSTNAME: pod.metadata.name,
    KUBERNETES_SERVICE_HOST: machine.apiServer.host,
    KUBERNETES_SERVICE_PORT: String(machine.apiServer.port),
  });
  const { command, args = command ? [] : (image.cmd ?? []) } = container;
  const workdir = container.workingDir ?? image.workdir ?? '/';
  const cwd = join(root, workdir);
  mkdirSync(cwd, { recursive: true });
  return { env, workdir, cwd, argv: [...(command ?? image.entrypoint), ...args].map((word) => expand(word, env)) };
}

async function coredns(request: Request): Promise<Program> {
  const { machine, pod, root } = request;
  const { env, workdir, cwd, argv } = invocation(request, { entrypoint: ['/coredns'] });
  const words = argv.slice(1).flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/s, 2) : word));
  const flag = (pattern: RegExp) => words.findLast((_, index) => pattern.test(words[index - 1]));
  const corefile = posix.resolve(workdir, flag(/^--?conf$/) ?? 'Corefile');
  const port = hostPort(Number(flag(/^--?(dns\.port|p)$/) ?? 53));

  const account = join(root, 'var/run/secrets/kubernetes.io/serviceaccount');
  const server = `https://${machine.apiServer.host}:${machine.apiServer.port}`;
  const kubeconfig = `${root}.kubeconfig`;
  writeFile(
    kubeconfig,
    kubeconfigText({ server, 'certificate-authority': `${account}/ca.crt` }, { tokenFile: `${account}/token` }),
  );
  const peer = (host: string, port: number) => {
    if (host.startsWith(`${machine.range.prefix}.`)) return `${host}:${hostPort(port)}`;
    // A server that the test started. Ports under 1024 could only be the machine's own.
    if (host.startsWith('127.') && port >= 1024) return `${host}:${port}`;
    if (host.startsWith('10.96.')) return `${machine.services.open(host, port).host}:${hostPort(port)}`;
    return `${machine.range.nowhere}:${hostPort(port)}`;
  };
  const boundary = { root, address: pod.status.podIP, env, kubeconfig: [kubeconfig, CONTEXT] as const, peer };
  return {
    program: await corednsProgram(
      [OLDEST_IMAGE, UNTAGGED_OLDEST_IMAGE].includes(request.container.image) ? OLDEST_COREDNS : undefined,
    ),
    // The last of a flag counts.
    args: [...argv.slice(1), '-conf', root + corefile, '-dns.port', String(port)],
    env,
    cwd,
    // /ready passes some 100 ms before the DNS port opens. A kubelet's probe seldom meets that gap; ours always would.
    banner: words.some((word) => /^--?quiet$/.test(word)) ? undefined : '\nCoreDNS-',
    translate: (files) => translateCorefile(corefile, files, boundary),
  };
}

async function zonewarden(request: Request): Promise<Program> {
  const { machine, pod, container, root } = request;
  const image = await machine.image();
  const { runAsNonRoot, runAsUser = image.user } = { ...pod.spec.securityContext, ...container.securityContext };
  if (runAsNonRoot && !(parseInt(runAsUser) > 0))
    throw new Error(`container has runAsNonRoot and image will run as the user ${runAsUser}`);
  const { env, cwd, argv } = invocation(request, image);
  if (argv[0] !== 'node') throw new Error(`the Sandbox's image has only the program "node", not "${argv[0]}"`);

  const boundary = {
    root,
    mountPaths: (container.volumeMounts ?? []).map(({ mountPath }) => posix.resolve(mountPath)),
    address: pod.status.podIP,
    prefix: machine.range.prefix,
    shift: PORT_SHIFT,
    blocked: machine.blocked,
  };
  const preload = `--require ${JSON.stringify(join(import.meta.dirname, 'preload.cjs'))}`;
  const inImage = (word: string) => (word.startsWith('/') && existsSync(image.root + word) ? image.root + word : word);
  return {
    program: process.execPath,
    args: argv.slice(1).map(inImage),
    env: {
      HOME: root,
      ...env,
      NODE_OPTIONS: `${preload} ${env.NODE_OPTIONS ?? ''}`,
      SANDBOX_POD: JSON.stringify(boundary),
    },
    cwd,
  };
}
