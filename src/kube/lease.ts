import type { Lease } from '../coredns/objects.ts';
import { Alarm, monotonic } from '../runtime/clock.ts';
import { messageOf, type Log } from '../runtime/log.ts';
import { childOf, running } from '../runtime/shutdown.ts';
import type { KubeClient } from './client.ts';
import { ref } from './paths.ts';
import { hasStatus } from './transport.ts';
import { Watch } from './watch.ts';

const DURATION_SECONDS = 15;
const RENEW_MS = 2000;
/** A leader that cannot renew stops this long after it last did, well before another may start. */
const GIVE_UP_MS = 10_000;

export interface Candidate {
  namespace: string;
  name: string;
  identity: string;
  /** Starts a term. The signal aborts the moment that the Lease is lost or given up. */
  lead: (term: AbortSignal) => void;
}

// The API server wants six fractional digits.
const microTime = (): string => new Date().toISOString().replace('Z', '000Z');

/** Leader election. Expiry is judged by how long the Lease stood still here, so clocks need not agree. */
export class Election {
  private readonly alarm = new Alarm();
  private readonly watch: Watch<Lease>;
  private lease: Lease | undefined;
  private changedAt = monotonic();
  private term: { controller: AbortController; deadline: NodeJS.Timeout } | undefined;

  constructor(
    private readonly client: KubeClient,
    private readonly candidate: Candidate,
    private readonly log: Log,
  ) {
    const { namespace, name } = candidate;
    const changed = (lease: Lease | undefined) => {
      this.lease = lease;
      this.changedAt = monotonic();
      if (this.isOurs) return;
      this.endTerm();
      this.alarm.ring();
    };
    this.watch = new Watch<Lease>(
      client,
      { kind: 'Lease', namespace, name, trim: (lease) => lease, changed, settled: () => this.alarm.ring() },
      log,
    );
  }

  async run(signal: AbortSignal): Promise<void> {
    const watching = this.watch.run(signal);
    const client = this.client.with({
      timeoutMs: 2 * RENEW_MS,
      written: (lease) => this.watch.absorb(lease as Lease, false),
    });
    signal.addEventListener('abort', () => this.endTerm());
    while (running(signal)) {
      try {
        if (this.watch.synced && this.isOpen) await this.claim(client, signal);
      } catch (error) {
        if (!hasStatus(error, 409)) this.log.warn({ error: messageOf(error) }, 'cannot write the Lease');
      }
      await this.alarm.wait(RENEW_MS, signal);
    }
    await watching;
    if (this.lease && this.isOurs) {
      await client
        .patch(this.lease, { spec: { holderIdentity: null } }, { unchanged: true })
        .catch((error: unknown) => {
          this.log.warn({ error: messageOf(error) }, 'cannot hand over the Lease');
        });
    }
  }

  private get isOurs(): boolean {
    return this.lease?.spec?.holderIdentity === this.candidate.identity;
  }

  private get isOpen(): boolean {
    const { holderIdentity, leaseDurationSeconds = DURATION_SECONDS } = this.lease?.spec ?? {};
    return this.isOurs || !holderIdentity || monotonic() - this.changedAt > leaseDurationSeconds * 1000;
  }

  private async claim(client: KubeClient, signal: AbortSignal): Promise<void> {
    const { namespace, name, identity, lead } = this.candidate;
    const sent = monotonic();
    const takeOver = { acquireTime: microTime(), leaseTransitions: (this.lease?.spec?.leaseTransitions ?? -1) + 1 };
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: DURATION_SECONDS,
      renewTime: microTime(),
      ...(this.isOurs ? {} : takeOver),
    };
    if (this.lease) await client.patch(this.lease, { spec }, { unchanged: true });
    else await client.createByName({ ...ref('Lease', namespace, name), spec }, identity);
    // An answer this late no longer shows that the Lease is ours.
    const remainingMs = sent + GIVE_UP_MS - monotonic();
    if (!running(signal) || !this.isOurs || remainingMs <= 0) return;

    const before = this.term;
    clearTimeout(before?.deadline);
    const deadline = setTimeout(() => this.endTerm(), remainingMs);
    this.term = { controller: before?.controller ?? childOf(), deadline };
    if (before) return;
    this.log.info({ identity }, 'leading');
    lead(this.term.controller.signal);
  }

  private endTerm(): void {
    if (!this.term) return;
    clearTimeout(this.term.deadline);
    this.term.controller.abort();
    this.term = undefined;
    this.log.info('no longer leading');
  }
}
