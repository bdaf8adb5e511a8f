// Real etcd, kube-apiserver and controller manager, on one loopback address.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api, pathOf } from '../api.ts';
import { lastLines } from '../diagnostics.ts';
import { kubernetesVersion, tool } from '../tools.ts';
import { until } from '../until.ts';
import { hostPort } from './addresses.ts';
import { kubeconfigText, selfSigned, signingKey } from './credentials.ts';
import { kill, type Running, type Workspace } from './workspace.ts';

type Component = 'etcd' | 'kube-apiserver' | 'kube-controller-manager';

export interface ControlPlaneOptions {
  /** Log every write to audit.log. */
  audit?: boolean;
  /** Flags, without their dashes, that add to ours or replace them. Undefined removes one. */
  flags?: Partial<Record<Component, Record<string, string | undefined>>>;
}

/** The API server reaches Services by an HTTP CONNECT on this socket of the workspace. */
export const EGRESS_SOCKET = 'egress.sock';

// No endpoint controllers: the API refuses loopback addresses in endpoints.
const CONTROLLERS =
  'deployment,replicaset,statefulset,daemonset,garbagecollector,namespace,serviceaccount,' +
  'root-ca-cert-publisher,clusterrole-aggregation';

export class ControlPlane {
  readonly host: string;
  readonly port = hostPort(6443);
  readonly kubeconfig: string;
  api: Api;
  readonly #workspace: Workspace;
  readonly #options: ControlPlaneOptions;
  readonly #running = new Map<Component, Running>();

  constructor(workspace: Workspace, host: string, options: ControlPlaneOptions = {}) {
    this.#workspace = workspace;
    this.#options = options;
    this.host = host;
    this.kubeconfig = this.#path('admin.kubeconfig');
  }

  async start(): Promise<this> {
    await this.#launch('etcd');
    this.#writeFiles();
    [this.api] = await Promise.all([Api.fromKubeconfig(this.kubeconfig), this.#launch('kube-apiserver')]);
    await this.#untilAnswered('kube-apiserver', '/readyz');
    await this.#launch('kube-controller-manager');
    await this.#untilAnswered('kube-controller-manager', pathOf('ConfigMap', 'kube-root-ca.crt'));
    return this;
  }

  /** SIGKILLs a component, runs `meanwhile`, and starts it again. */
  async restart(component: Component, meanwhile?: () => unknown): Promise<void> {
    await kill(this.#running.get(component));
    try {
      await meanwhile?.();
    } finally {
      await this.#launch(component);
      await this.#untilAnswered(component, '/readyz');
    }
  }

  log(name: Component | 'audit'): string {
    return readFileSync(this.#path(`${name}.log`), 'utf8');
  }

  #path(name: string): string {
    return join(this.#workspace.folder, name);
  }

  async #launch(component: Component): Promise<void> {
    const flags = Object.entries({ ...this.#flags()[component], ...this.#options.flags?.[component] });
    const running = this.#workspace.start({
      program: await tool(component),
      args: flags.filter(([, value]) => value !== undefined).map(([name, value]) => `--${name}=${value}`),
      // Collecting less often saves a fifth of the start-up's CPU time.
      env: { GOGC: '300' },
      log: this.#path(`${component}.log`),
    });
    this.#running.set(component, running);
  }

  async #untilAnswered(component: Component, path: string): Promise<void> {
    let ended: Component;
    for (const [name, { exited }] of this.#running) void exited.then(() => (ended ??= name));
    try {
      await until(`${component} is up`, () => ended ?? this.api.get(path), { timeoutMs: 150_000 });
      if (ended) throw new Error(`${ended} has exited`);
    } catch (error) {
      throw new Error(`${error.message}:\n${lastLines(this.log(ended ?? component), 15)}`, { cause: error });
    }
  }

  #flags() {
    // A socket in the private folder, since etcd takes no password. Its URL must look like host:port.
    const [etcd, peer] = ['unix://etcd:1', 'unix://etcd:2'];
    return {
      etcd: {
        'data-dir': 'etcd',
        'listen-client-urls': etcd,
        'advertise-client-urls': etcd,
        'listen-peer-urls': peer,
        'initial-advertise-peer-urls': peer,
        'initial-cluster': `default=${peer}`,
        'heartbeat-interval': '20',
        'election-timeout': '200',
        'unsafe-no-fsync': 'true',
        'enable-grpc-gateway': 'false',
      },
      'kube-apiserver': {
        'etcd-servers': etcd,
        'bind-address': this.host,
        'advertise-address': this.host,
        'secure-port': this.port,
        'endpoint-reconciler-type': 'none',
        'service-cluster-ip-range': '10.96.0.0/16',
        'tls-cert-file': 'api.crt',
        'tls-private-key-file': 'api.key',
        'token-auth-file': 'tokens.csv',
        'authorization-mode': 'RBAC',
        'service-account-key-file': 'tokens.key',
        'service-account-signing-key-file': 'tokens.key',
        'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
        'egress-selector-config-file': 'egress.json',
        // Nothing here would lift the not-ready taint from a new Node.
        'disable-admission-plugins': 'TaintNodesByCondition',
        'enable-priority-and-fairness': 'false',
        'allow-privileged': 'true',
        // This and WatchListClient need a newer etcd, and would only fill the log with their retries.
        'feature-gates': kubernetesVersion() === '1.30' ? undefined : 'SizeBasedListCostEstimate=false',
        ...(this.#options.audit && { 'audit-policy-file': 'audit.json', 'audit-log-path': 'audit.log' }),
      },
      'kube-controller-manager': {
        kubeconfig: 'controllers.kubeconfig',
        controllers: CONTROLLERS,
        'root-ca-file': 'api.crt',
        'leader-elect': 'false',
        'feature-gates': 'WatchListClient=false',
        'secure-port': '0',
        'kube-api-qps': '500',
        'kube-api-burst': '1000',
      },
    };
  }

  #writeFiles(): void {
    const { certificate, key } = selfSigned([this.host, '10.96.0.1', 'kubernetes.default.svc']);
    const cluster = { server: `https://${this.host}:${this.port}`, 'certificate-authority-data': btoa(certificate) };
    const [admin, controllers] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
    const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: EGRESS_SOCKET } } };
    const verbs = ['create', 'update', 'patch', 'delete', 'deletecollection'];
    const files = {
      'api.crt': certificate,
      'api.key': key,
      'tokens.key': signingKey(),
      'tokens.csv': `${admin},admin,1,system:masters\n${controllers},system:kube-controller-manager,2,system:masters\n`,
      'admin.kubeconfig': kubeconfigText(cluster, { token: admin }),
      'controllers.kubeconfig': kubeconfigText(cluster, { token: controllers }),
      'egress.json': JSON.stringify({
        apiVersion: 'apiserver.k8s.io/v1beta1',
        kind: 'EgressSelectorConfiguration',
        egressSelections: [{ name: 'cluster', connection }],
      }),
      'audit.json': JSON.stringify({
        apiVersion: 'audit.k8s.io/v1',
        kind: 'Policy',
        omitStages: ['RequestReceived'],
        rules: [{ level: 'Metadata', verbs }],
      }),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(this.#path(name), text, { mode: 0o600 });
  }
}
