import type { LimitFunction } from 'p-limit';
import type { Pod } from '../../coredns/objects.ts';
import { PROBE_DOMAIN, REVISION_PREFIX } from '../../coredns/own-blocks.ts';
import type { Name } from '../../dns/name.ts';
import { Alarm, monotonic } from '../../runtime/clock.ts';
import { running } from '../../runtime/shutdown.ts';
import type { Proof } from '../../zone/artifact.ts';
import type { Nudger } from './nudge.ts';
import { isPodReady } from './pods.ts';
import type { Prober, Reply } from './probe.ts';

/** A current replica is asked again this often, in case it lost something behind our back. */
const RECHECK_MS = 15_000;
const POLL_MS = { zone: 25, corefile: 150, longest: 3000 };
const ZONES_AT_ONCE = 16;

/** What every replica should answer. */
export interface Goal {
  /** Undefined: none of our blocks. */
  revision: string | undefined;
  port: number;
  metricsPort?: number;
  /** By each zone's domain. */
  proofs: ReadonlyMap<Name, Proof>;
  /** Zones that earlier revisions have too. A question for any other would be forwarded to a stranger. */
  established: ReadonlySet<Name>;
  forwarded?: ReadonlySet<Name>;
  /** An `acl` may refuse our questions. */
  guarded?: boolean;
}

export interface ReplicaContext {
  limit: LimitFunction;
  prober: Prober;
  nudger: Pick<Nudger, 'now' | 'again' | 'reset'>;
  signal: AbortSignal;
  /** Something that is known of the replica has changed. */
  news: (about: 'revision' | 'serial') => void;
  caughtUp: (ms: number) => void;
}

const oursOrNone = (nsid: string | undefined): string | undefined =>
  nsid?.startsWith(REVISION_PREFIX) ? nsid : undefined;

/** One CoreDNS process, asked until it answers as the goal says. Each has a loop of its own, so none waits for another. */
export class Replica {
  /** Undefined until it has been asked everything once since the goal's revision was written. */
  contact: 'reached' | 'unreachable' | undefined;
  revision: string | undefined;
  /** It has failed to reload since the goal's revision was written. */
  reloadFailed = false;
  /** 0 for a zone that it does not serve. */
  readonly serials = new Map<Name, number>();
  /** Zones whose questions it refuses or drops. */
  readonly blocked = new Set<Name>();
  private readonly alarm = new Alarm();
  private behindSince: number | undefined;
  private awaitedSince: number | undefined;
  private recheckAt = 0;
  private rechecks = 0;
  private failuresBefore: Promise<number | undefined> | undefined;
  private overTcp = false;

  constructor(
    public pod: Pod,
    private goal: Goal,
    private readonly context: ReplicaContext,
  ) {
    void this.run();
  }

  get isReady(): boolean {
    return isPodReady(this.pod);
  }

  get hasRevision(): boolean {
    return this.contact === 'reached' && this.revision === this.goal.revision;
  }

  behind(): Name[] {
    const behind: Name[] = [];
    for (const [domain, { serial }] of this.goal.proofs) if (this.serials.get(domain) !== serial) behind.push(domain);
    return behind;
  }

  aim(pod: Pod, goal: Goal): void {
    const wasReady = this.isReady;
    this.pod = pod;
    if (goal === this.goal && wasReady === this.isReady) return;
    if (goal.revision !== this.goal.revision) {
      this.reloadFailed = false;
      this.failuresBefore = this.failures(goal);
      this.contact = undefined;
    }
    for (const domain of this.serials.keys()) if (!goal.proofs.has(domain)) this.serials.delete(domain);
    for (const domain of this.blocked) if (!goal.proofs.has(domain)) this.blocked.delete(domain);
    this.goal = goal;
    this.behindSince = undefined;
    this.alarm.ring();
  }

  /** One of its volumes has new content. */
  refresh(corefile: boolean): void {
    this.awaitedSince ??= monotonic();
    if (corefile) this.recheckAt = 0;
    this.context.nudger.now();
  }

  private async run(): Promise<void> {
    const { signal, nudger } = this.context;
    while (running(signal)) {
      const { goal } = this;
      if (this.isReady) await this.probe(goal);
      if (goal !== this.goal) continue;
      if (!this.isReady || (this.hasRevision && this.behind().length === 0)) {
        if (this.isReady && this.awaitedSince !== undefined) this.context.caughtUp(monotonic() - this.awaitedSince);
        this.awaitedSince = this.behindSince = undefined;
        nudger.reset();
        await this.alarm.wait(RECHECK_MS, signal);
        continue;
      }
      // Nudging a pod that we cannot hear helps only after a write.
      if (this.awaitedSince !== undefined || (this.contact === 'reached' && this.blocked.size === 0)) nudger.again();
      this.behindSince ??= monotonic();
      const shortest = this.hasRevision ? POLL_MS.zone : POLL_MS.corefile;
      await this.alarm.wait(
        Math.min(POLL_MS.longest, Math.max(shortest, (monotonic() - this.behindSince) / 10)),
        signal,
      );
    }
  }

  private async probe(goal: Goal): Promise<void> {
    const recheck = monotonic() >= this.recheckAt;
    if (recheck) this.recheckAt = monotonic() + RECHECK_MS;
    const before = [this.contact, this.revision, this.reloadFailed].join();
    const reached = recheck || !this.hasRevision ? await this.probeRevision(goal) : true;
    if (reached) {
      const domains = this.behind();
      const sample =
        recheck && domains.length === 0 ? [...goal.proofs.keys()][this.rechecks++ % goal.proofs.size] : undefined;
      await this.probeZones(goal, sample ? [sample] : domains);
    }
    if (goal.revision !== this.goal.revision) return;
    this.contact = reached ? 'reached' : 'unreachable';
    if (before !== [this.contact, this.revision, this.reloadFailed].join()) this.context.news('revision');
  }

  private async probeRevision(goal: Goal): Promise<boolean> {
    let reply = await this.ask(goal, PROBE_DOMAIN, this.overTcp);
    if (typeof reply === 'string') {
      const other = await this.ask(goal, PROBE_DOMAIN, !this.overTcp);
      if (typeof other !== 'string') this.overTcp = !this.overTcp;
      if (other !== 'unreachable') reply = other;
    }
    if (reply === 'unreachable') return false;
    const revision = reply === 'silent' ? this.revision : oursOrNone(reply.nsid);
    if (revision !== this.revision && revision !== goal.revision) this.serials.clear();
    this.revision = revision;
    if (revision !== goal.revision && !this.reloadFailed) {
      const { failuresBefore } = this;
      const earlier = await failuresBefore;
      const failed = earlier !== undefined && ((await this.failures(goal)) ?? 0) > earlier;
      if (failed && failuresBefore === this.failuresBefore) this.reloadFailed = true;
    }
    return true;
  }

  private async probeZones(goal: Goal, domains: Name[]): Promise<void> {
    const probeZone = async (domain: Name) => {
      const hasBlock = this.revision !== undefined && (this.revision === goal.revision || goal.established.has(domain));
      this.note(
        domain,
        hasBlock ? await this.ask(goal, goal.proofs.get(domain)?.name ?? domain, this.overTcp) : { rcode: 'NXDOMAIN' },
      );
    };
    for (let start = 0; start < domains.length && running(this.context.signal); start += ZONES_AT_ONCE) {
      await Promise.all(domains.slice(start, start + ZONES_AT_ONCE).map(probeZone));
    }
  }

  private note(domain: Name, reply: Reply): void {
    // An `acl` answers REFUSED, or with nothing, or not at all. None of that says what the zone holds.
    const blocked =
      typeof reply === 'string' || (reply.serial === undefined && ['REFUSED', 'NOERROR'].includes(reply.rcode));
    const serial = blocked ? this.serials.get(domain) : oursOrNone(reply.nsid) ? (reply.serial ?? 0) : 0;
    if (!this.goal.proofs.has(domain) || (blocked === this.blocked.has(domain) && serial === this.serials.get(domain)))
      return;
    if (blocked) this.blocked.add(domain);
    else this.blocked.delete(domain);
    if (serial !== undefined) this.serials.set(domain, serial);
    this.context.news('serial');
  }

  private ask({ port }: Goal, domain: Name, overTcp: boolean): Promise<Reply> {
    // The port is the user's text, and may be none.
    return this.context
      .limit(() =>
        this.context.prober[overTcp ? 'askOverTcp' : 'askOverUdp'](this.pod.status?.podIP ?? '', port, domain),
      )
      .catch(() => 'unreachable');
  }

  private failures({ metricsPort }: Goal): Promise<number | undefined> | undefined {
    const address = this.pod.status?.podIP;
    return address && metricsPort && this.contact !== 'unreachable'
      ? this.context.limit(() => this.context.prober.failedReloads(address, metricsPort)).catch(() => undefined)
      : undefined;
  }
}
