// Whether the servers of each forwarded zone answer. A replica asks them, since the agent may be on another network.
import pLimit from 'p-limit';
import type { Name } from '../../dns/name.ts';
import { Alarm, monotonic } from '../../runtime/clock.ts';
import { running } from '../../runtime/shutdown.ts';
import type { Prober } from './probe.ts';
import type { Goal, Replica } from './replica.ts';

const INTERVAL_MS = { answering: 30_000, failing: 2000, silent: 10_000 };
/** CoreDNS tries for about five seconds before it says SERVFAIL. */
const TIMEOUT_MS = 8000;
const FAILURES = 2;
const AT_ONCE = 16;

export class Forwarders {
  private readonly zones = new Map<Name, { failures: number; dueAt: number }>();
  private readonly alarm = new Alarm();
  private readonly limit = pLimit(AT_ONCE);
  private goal: Goal | undefined;
  private looping = false;

  constructor(
    private readonly context: { prober: Prober; signal: AbortSignal; replicas: () => Replica[]; news: () => void },
  ) {}

  isSilent(domain: Name): boolean {
    return (this.zones.get(domain)?.failures ?? 0) >= FAILURES;
  }

  aim(goal: Goal | undefined): void {
    if (goal?.revision === this.goal?.revision) return;
    this.goal = goal;
    for (const domain of this.zones.keys()) if (!goal?.forwarded?.has(domain)) this.zones.delete(domain);
    for (const domain of goal?.forwarded ?? [])
      this.zones.set(domain, { failures: this.zones.get(domain)?.failures ?? 0, dueAt: 0 });
    this.alarm.ring();
    if (!this.looping) void this.run();
  }

  private async run(): Promise<void> {
    const { signal, replicas } = this.context;
    this.looping = true;
    for (let round = 0; running(signal) && this.zones.size > 0; round++) {
      const current = replicas().filter(({ hasRevision }) => hasRevision);
      const address = current[round % current.length]?.pod.status?.podIP;
      const due = [...this.zones].filter(([, { dueAt }]) => dueAt <= monotonic());
      if (address) await Promise.all(due.map(([domain]) => this.limit(() => this.check(address, domain))));
      await this.alarm.wait(INTERVAL_MS.failing, signal);
    }
    this.looping = false;
  }

  private async check(address: string, domain: Name): Promise<void> {
    const { goal, context } = this;
    if (!goal) return;
    // A new name each time, so that no cache answers.
    const name = `_${Date.now().toString(36)}.${domain}`;
    const reply = await context.prober.askOverUdp(address, goal.port, name, TIMEOUT_MS).catch(() => 'unreachable');
    const zone = this.zones.get(domain);
    if (!zone || goal !== this.goal) return;
    const wasSilent = this.isSilent(domain);
    // With an `acl`, a refusal or no reply may be for the agent alone.
    const rcode = typeof reply === 'string' ? 'REFUSED' : reply.rcode;
    zone.failures = rcode === 'SERVFAIL' || (rcode === 'REFUSED' && !goal.guarded) ? zone.failures + 1 : 0;
    const state = this.isSilent(domain) ? 'silent' : zone.failures > 0 ? 'failing' : 'answering';
    zone.dueAt = monotonic() + INTERVAL_MS[state];
    if (wasSilent !== this.isSilent(domain)) context.news();
  }
}
