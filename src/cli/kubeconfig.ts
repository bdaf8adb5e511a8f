// Reads kubeconfigs as kubectl does, where client-node would refuse them or act as someone else.
import { spawn, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { dirname, resolve } from 'node:path';
// The package's index would load every generated API class, which takes 70 MiB.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { ActionOnInvalid } from '@kubernetes/client-node/dist/config_types.js';
import { ExecAuth } from '@kubernetes/client-node/dist/exec_auth.js';
import { parse } from 'yaml';
import { messageOf } from '../runtime/log.ts';
import { UsageError } from './usage.ts';

/** The fields of a user that client-node drops, or reads in part. */
interface UserFields {
  tokenFile?: string;
  'as-uid'?: string;
  'as-groups'?: string[];
  'as-user-extra'?: Record<string, string[]>;
  exec?: {
    apiVersion?: string;
    command?: string;
    env?: object[] | null;
    interactiveMode?: string;
    provideClusterInfo?: boolean;
  };
}

interface Part {
  config: KubeConfig;
  folder: string;
  users: { name: string; user?: UserFields | null }[];
}

function load(file: string): Part {
  const config = new KubeConfig();
  try {
    const document = (parse(readFileSync(file, 'utf8'), { merge: true }) ?? {}) as { users?: Part['users'] | null };
    config.loadFromString(JSON.stringify(document), { onInvalidEntry: ActionOnInvalid.FILTER });
    config.makePathsAbsolute(dirname(file));
    return { config, folder: dirname(file), users: document.users ?? [] };
  } catch (error) {
    throw new UsageError(`cannot read the kubeconfig ${file}: ${messageOf(error).split('\n', 1).join()}`);
  }
}

/** The plugin may ask for a code or a password, so it shares the terminal. */
function execPlugin(exec: NonNullable<UserFields['exec']>, folder: string, config: KubeConfig) {
  const { apiVersion, command = '', interactiveMode, provideClusterInfo } = exec;
  const { server, caData } = config.getCurrentCluster() ?? {};
  const interactive = process.stdin.isTTY && interactiveMode !== 'Never';
  const cluster = provideClusterInfo ? { server, 'certificate-authority-data': caData } : undefined;
  const value = JSON.stringify({
    apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: interactive || false, cluster },
  });
  const execFn = (program: string, args: string[] | null | undefined, options: SpawnOptions) => {
    const child = spawn(program, args ?? [], {
      ...options,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'pipe'],
    });
    child.stderr.pipe(process.stderr, { end: false });
    return child;
  };
  const auth = Object.assign(new ExecAuth(), { execFn }) as ExecAuth;
  const env = [...(exec.env ?? []), { name: 'KUBERNETES_EXEC_INFO', value }];
  const user = {
    name: 'exec',
    exec: { ...exec, env, command: /[/\\]/.test(command) ? resolve(folder, command) : command },
  };
  return (options: RequestOptions) => auth.applyAuthentication(user, options);
}

function headersOf(user: UserFields, folder: string): Record<string, string | string[]> {
  const extras = Object.entries(user['as-user-extra'] ?? {});
  return {
    ...(user.tokenFile && { Authorization: `Bearer ${readFileSync(resolve(folder, user.tokenFile), 'utf8').trim()}` }),
    ...(user['as-uid'] && { 'Impersonate-Uid': user['as-uid'] }),
    ...(user['as-groups']?.length && { 'Impersonate-Group': user['as-groups'] }),
    ...Object.fromEntries(extras.map(([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values])),
  };
}

const withoutToken = (headers: object) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => name !== 'Authorization'));

export interface Kubeconfig {
  config: KubeConfig;
  /** Adds the credentials that `config` does not. */
  complete?: (options: RequestOptions) => Promise<void>;
}

/** The first file to define a name wins. */
export function readKubeconfigs(files: string[], context: string | undefined): Kubeconfig {
  const parts = files.map(load);
  const config = new KubeConfig();
  config.loadFromOptions({
    // client-node takes an http:// server, such as that of `kubectl proxy`, only with this.
    clusters: parts
      .flatMap((part) => part.config.clusters)
      .map((one) => (one.server.startsWith('http:') ? { ...one, skipTLSVerify: true } : one)),
    users: parts.flatMap((part) => part.config.users).map((user) => ({ ...user, exec: undefined })),
    contexts: parts.flatMap((part) => part.config.contexts),
    currentContext: context || (parts.find((part) => part.config.currentContext)?.config.currentContext ?? ''),
  });
  const name = config.getContextObject(config.currentContext)?.user;
  const [found] = parts.flatMap(({ folder, users }) =>
    users.flatMap((one) => (one.name === name ? { folder, user: one.user ?? {} } : [])),
  );
  if (name && !found)
    throw new UsageError(
      `the context names the user ${JSON.stringify(name)}, which ${files.join(', ')} does not have.`,
    );
  if (!found) return { config };
  const { user, folder } = found;
  // As with kubectl, no secret goes out in the clear, and `kubectl proxy` keeps its own identity.
  const cluster = parts
    .flatMap((part) => part.config.clusters)
    .find((one) => one.name === config.getCurrentCluster()?.name);
  const isPlain = cluster?.server.startsWith('http:') && !cluster.skipTLSVerify;
  const plugin = user.exec && execPlugin(user.exec, folder, config);
  const complete = async (options: RequestOptions) => {
    options.headers = { ...(options.headers as object), ...headersOf(user, folder) };
    if (!isPlain) await plugin?.(options);
    else Object.assign(options, { auth: undefined, headers: withoutToken(options.headers) });
  };
  return { config, complete };
}
