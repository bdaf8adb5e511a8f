import { randomUUID } from 'node:crypto';
import type { Secret } from '../coredns/objects.ts';
import { ref } from '../kube/paths.ts';
import { Watch } from '../kube/watch.ts';
import { readAuthority, type KeyPair } from './issue.ts';
import type { CertificateContext } from './registrations.ts';

const NAME = 'zonewarden-ca';
/** Newest first. The previous CA stays trusted until it expires, so that a rotation fails no request. */
const SLOTS = ['ca', 'previous'];

const decode = (text = ''): string => Buffer.from(text, 'base64').toString();
const encode = (text: string): string => Buffer.from(text).toString('base64');

function authoritiesIn(secret: Secret | undefined): KeyPair[] {
  return SLOTS.flatMap((slot) => {
    try {
      return readAuthority(decode(secret?.data?.[`${slot}.crt`]), decode(secret?.data?.[`${slot}.key`]));
    } catch {
      return [];
    }
  });
}

/** The Secret in which replicas agree on their CA. Of two that write at once, one gets a 409. */
export class AuthoritySecret {
  private authorities: KeyPair[] = [];
  private secret: Secret | undefined;
  private readonly watch: Watch<Secret>;

  constructor(
    private readonly context: CertificateContext,
    private readonly namespace: string,
    settled: () => void,
  ) {
    const changed = (secret: Secret | undefined) => {
      this.secret = secret;
      this.authorities = authoritiesIn(secret);
      settled();
    };
    this.watch = new Watch<Secret>(
      context.client,
      { kind: 'Secret', namespace, name: NAME, trim: (object) => object, changed, settled },
      context.log,
    );
    void this.watch.run(context.signal);
  }

  get synced(): boolean {
    return this.watch.synced;
  }

  /** The usable CAs in it. `replace` gets a 409 if anyone wrote since this call, as while a key was being made. */
  read(): { authorities: KeyPair[]; replace: (authorities: readonly KeyPair[]) => Promise<void> } {
    const { secret, authorities } = this;
    return { authorities, replace: (wanted) => this.store(secret, wanted) };
  }

  private async store(secret: Secret | undefined, authorities: readonly KeyPair[]): Promise<void> {
    const { client } = this.context;
    const entries = SLOTS.flatMap((slot, index): [string, string | null][] => {
      const pair = authorities[index];
      return [
        [`${slot}.crt`, pair ? encode(pair.cert) : null],
        [`${slot}.key`, pair ? encode(pair.key) : null],
      ];
    });
    const fresh = {
      ...ref('Secret', this.namespace, NAME),
      type: 'Opaque',
      data: Object.fromEntries(entries.filter(([, value]) => value)),
    };
    const written = secret
      ? await client.patch(secret, { data: Object.fromEntries(entries) }, { unchanged: true })
      : await client.createByName(fresh as Secret, `zonewarden-${randomUUID()}`);
    this.watch.absorb(written, false);
  }
}
