import { existsSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
// The package's index would load every generated API class, which takes 70 MiB.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { KubeClient } from '../kube/client.ts';
import { Transport } from '../kube/transport.ts';
import type { ClusterFlags } from './cluster-flags.ts';
import type { Kubeconfig } from './kubeconfig.ts';
import { UsageError } from './usage.ts';

const POD_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

export interface ApiConnection {
  client: KubeClient;
  transport: Transport;
  namespace: string;
  inPod: boolean;
}

const usualFile = () => join(homedir(), '.kube', 'config');

async function fromKubeconfig({ kubeconfig, context }: ClusterFlags): Promise<Kubeconfig> {
  const usual = process.env.KUBECONFIG || usualFile();
  const files = kubeconfig ? [kubeconfig] : usual.split(delimiter).filter((file) => existsSync(file));
  if (files.length === 0) {
    throw new UsageError(
      `found no cluster: this is not a pod with a service account, and there is no kubeconfig at ${usual}. Pass --kubeconfig or set KUBECONFIG.`,
    );
  }
  // Pods have no kubeconfig, and need not hold a YAML parser.
  const { readKubeconfigs } = await import('./kubeconfig.ts');
  const { config, complete } = readKubeconfigs(files, context);
  if (!URL.canParse(config.getCurrentCluster()?.server ?? '')) {
    const known = config.contexts.map(({ name }) => name).join(', ') || 'none';
    const what = config.currentContext
      ? `no usable context ${JSON.stringify(config.currentContext)}`
      : 'no current context';
    throw new UsageError(`${files.join(', ')} has ${what}. Choose one with --context (it has: ${known}).`);
  }
  return { config, complete };
}

/**
 * Finds the cluster. client-node's own default would fall back to localhost:8080. A command prefers
 * ~/.kube/config to a pod's account, as kubectl does. Our own processes prefer the account.
 */
export async function connect(flags: ClusterFlags, { asCommand = false } = {}): Promise<ApiConnection> {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  const chosen = flags.kubeconfig ?? flags.context ?? (KUBECONFIG || (asCommand && existsSync(usualFile())));
  const inPod = !chosen && Boolean(KUBERNETES_SERVICE_HOST) && existsSync(POD_TOKEN);
  const { config, complete }: Kubeconfig = inPod ? { config: new KubeConfig() } : await fromKubeconfig(flags);
  if (inPod) config.loadFromCluster();
  const { server = '', proxyUrl } = config.getCurrentCluster() ?? {};
  const transport = new Transport(server, async () => {
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    await complete?.(options);
    // Its agent keeps no connection alive, and is needed only for a proxy.
    if (!proxyUrl) delete options.agent;
    return options;
  });
  const own = inPod ? config.getContextObject(config.currentContext)?.namespace?.trim() : undefined;
  return { client: new KubeClient(transport), transport, namespace: flags.namespace ?? own ?? 'kube-system', inPod };
}
