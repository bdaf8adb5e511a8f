import { X509Certificate } from 'node:crypto';
import type { Registration } from '../coredns/objects.ts';
import type { KubeClient } from '../kube/client.ts';
import { Watch } from '../kube/watch.ts';
import type { Log } from '../runtime/log.ts';
import type { Metrics } from '../runtime/metrics.ts';

const NAME = 'zonewarden';
// The pod webhook first: the agent takes an answer of the other as proof that both work.
const KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;

type Webhook = NonNullable<Registration['webhooks']>[number];

export interface CertificateContext {
  client: KubeClient;
  log: Log;
  metrics: Metrics;
  signal: AbortSignal;
}

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function isUnexpired(pem: string): boolean {
  try {
    return Date.parse(new X509Certificate(pem).validTo) > Date.now();
  } catch {
    return false;
  }
}

const bundleOf = ({ clientConfig }: Webhook): string => Buffer.from(clientConfig.caBundle ?? '', 'base64').toString();

/** Our two webhook registrations. Only their `caBundle` is ours to write. */
export class Registrations {
  private readonly watches: Watch<Registration>[];

  constructor(
    private readonly context: CertificateContext,
    changed: () => void,
  ) {
    const { client, log, signal } = context;
    this.watches = KINDS.map(
      (kind) =>
        new Watch<Registration>(client, { kind, name: NAME, trim: (object) => object, changed, settled: changed }, log),
    );
    for (const watch of this.watches) void watch.run(signal);
  }

  get synced(): boolean {
    return this.watches.every((watch) => watch.synced);
  }

  /** The names by which the API server calls us. */
  hosts(): string[] {
    return this.webhooks().flatMap(({ clientConfig: { url, service } }) => {
      if (service) return `${service.name}.${service.namespace}.svc`;
      return url ? new URL(url).hostname.replace(/^\[|\]$/g, '') : [];
    });
  }

  /** The unexpired certificates in the bundles. */
  trusted(): string[] {
    const all = this.webhooks().flatMap((webhook) => bundleOf(webhook).match(PEM) ?? []);
    return [...new Set(all)].filter(isUnexpired).map((pem) => `${pem}\n`);
  }

  trusts(certificate: string): boolean {
    return this.webhooks().every((webhook) => bundleOf(webhook).includes(certificate));
  }

  /** Sees that every bundle holds these certificates, and if `exactly`, no others. */
  async publish(certificates: readonly string[], exactly: boolean): Promise<void> {
    const bundle = certificates.join('');
    const isRight = (webhook: Webhook) =>
      exactly ? bundleOf(webhook) === bundle : certificates.every((one) => bundleOf(webhook).includes(one));
    for (const watch of this.watches) {
      for (const registration of watch.objects.values()) {
        const wrong = (registration.webhooks ?? []).filter((webhook) => !isRight(webhook));
        if (wrong.length === 0) continue;
        const webhooks = wrong.map(({ name }) => ({
          name,
          clientConfig: { caBundle: Buffer.from(bundle).toString('base64') },
        }));
        watch.absorb(
          await this.context.client.patch(registration, { webhooks }, { strategic: true, unchanged: true }),
          false,
        );
        this.context.log.info({ kind: registration.kind }, 'caBundle written');
      }
    }
  }

  private webhooks(): Webhook[] {
    return this.watches.flatMap((watch) => [...watch.objects.values()].flatMap(({ webhooks }) => webhooks ?? []));
  }
}
