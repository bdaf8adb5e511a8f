// Server blocks go into the Corefile, and come out again if CoreDNS does not load them.
import type { State } from '../../api/conditions.ts';
import { timeoutOf, type CorefileState } from '../../api/connector.ts';
import { ownLabels } from '../../api/names.ts';
import { withBlocks, type FoundBlocks } from '../../coredns/blocks.ts';
import { domainClash } from '../../coredns/config.ts';
import type { ConfigMap } from '../../coredns/objects.ts';
import { ApiError } from '../../kube/transport.ts';
import { isShortOfMemory } from '../../rules/capacity.ts';
import { monotonic } from '../../runtime/clock.ts';
import { messageOf } from '../../runtime/log.ts';
import { inheritedDomains } from '../migration/config-maps.ts';
import type { Artifacts } from './artifacts.ts';
import { keepBackup } from './backup.ts';
import { isImported, observedBlocks, removeBlocks, removeStrays } from './blocks.ts';
import { Drift } from './drift.ts';
import { lacksVolume, soonest, type Facts, type StepIo, type StepResult } from './facts.ts';
import { followLag, shifted, type Lag } from './missed-reload.ts';
import { reloadDelay } from './reload-pace.ts';
import { afterFailure, afterSuccess, chooseBlocks, hasNewPlugins, wantedBlocks, type Choice } from './revisions.ts';
import { kubectl } from './rollout-plan.ts';
import { evidenceOf, judgeTrial, trialOf, type Trial } from './trial.ts';

const BACKUP_RETRY_MS = 5000;

export class CorefileStep {
  private trial: Trial | undefined;
  private drift = new Drift();
  private lag: Lag | undefined;
  private writtenAt = -Infinity;
  /** Rendering 1,000 blocks for every record change, only to find them unchanged, would be most of a pass. */
  private verified: { home: ConfigMap; stamp: string } | undefined;

  constructor(
    private readonly io: StepIo,
    public state: CorefileState | undefined,
  ) {}

  /** What a restart of the pods has to know. */
  get standing(): { untriedPlugins: boolean; contested: boolean } {
    const untriedPlugins = this.trial !== undefined && hasNewPlugins(this.trial.choice.set, this.state ?? {});
    return { untriedPlugins, contested: this.drift.isContested(monotonic()) };
  }

  /** The blocks have left their place. What loaded in one CoreDNS says nothing of another. */
  moved(otherWorkload: boolean): void {
    this.drift = new Drift();
    if (otherWorkload) this.state = undefined;
  }

  /** The pods are no longer asked, so no trial can end. */
  interrupt(blocksRemoved: boolean): void {
    this.trial = undefined;
    if (blocksRemoved) this.drift = new Drift();
  }

  async run(given: Facts, artifacts: Artifacts): Promise<StepResult> {
    const { io } = this;
    const found = observedBlocks(io.inventory, given);
    await this.concludeTrial(given);
    const facts = lacksVolume(given) ? given : await removeStrays(io, given);
    const { connector, config } = facts;
    const memory = this.state ?? {};
    const timeoutSeconds = timeoutOf(connector);
    const choice = chooseBlocks(wantedBlocks(facts, artifacts, found, memory), { config, timeoutSeconds, memory });
    const inherited = inheritedDomains(found).length > 0;
    if (choice.failed && !memory.live && !inherited) return this.withdraw(facts);

    // A block that clashes would keep a new pod from starting, so its removal waits for nothing.
    const clashes = () => found.zones.some(({ domain }) => domainClash(domain, config));
    const repairInMs = this.drift.observe(found.revision, config.fingerprint, monotonic());
    if (repairInMs && !clashes()) {
      this.trial = undefined;
      const message = `Something keeps removing our blocks from ConfigMap ${config.home.configMap}, so each repair now waits longer. Stop it from reverting the key ${config.home.key}, or have the Corefile import *.server from a ConfigMap of its own.`;
      return { condition: { reason: 'UpdateError', message }, requeueAfterMs: repairInMs };
    }
    const delay =
      this.isOrdinaryChange(choice, found) &&
      !inherited &&
      !clashes() &&
      reloadDelay(monotonic() - this.writtenAt, () => isShortOfMemory(connector, io.inventory));
    if (delay) return delay;

    const isLive = memory.live?.revision === choice.revision;
    // Cluster DNS may depend on the write that follows, so a backup that fails does not stop it.
    const backupInMs = await keepBackup(io, facts, isLive).then(
      () => undefined,
      (error: unknown) => (io.log.warn({ error: messageOf(error) }, 'cannot write the backup'), BACKUP_RETRY_MS),
    );
    const rewriteInMs = await this.putInPlace(facts, choice, found, repairInMs !== undefined);
    const rejected = isLive && !choice.fallback ? undefined : memory.rejected;
    this.state = { ...memory, revision: choice.revision, mountDir: choice.set.mountDir, rejected };
    this.trial = isLive ? undefined : trialOf(this.trial, choice, facts, monotonic());
    const trialMs = this.trial ? this.trial.since + timeoutSeconds * 1000 - monotonic() : 0;
    return {
      condition: this.conditionOf(facts, choice),
      requeueAfterMs: soonest(backupInMs, rewriteInMs, trialMs > 0 ? trialMs + 1 : undefined),
    };
  }

  /** Neither the first blocks, nor a repair, nor a rollback. */
  private isOrdinaryChange(choice: Choice, { revision, zones }: FoundBlocks): boolean {
    const ours = revision !== undefined && revision === this.state?.revision;
    return ours && choice.revision !== revision && !this.trial?.choice.failed && zones.length > 0;
  }

  private async concludeTrial(facts: Facts): Promise<void> {
    const { trial, io } = this;
    if (!trial || facts.fleet.goal?.revision !== trial.choice.revision) return;
    const result = judgeTrial(trial, evidenceOf(facts, monotonic()));
    if (result.state === 'live') {
      this.state = afterSuccess(this.state ?? {}, trial.choice);
      this.trial = undefined;
    } else if (result.state === 'failed' && !trial.choice.failed) {
      const message = `Corefile revision ${trial.choice.revision} did not go live: ${result.why}. CoreDNS logs the cause: ${kubectl(facts.target.workload, 'logs')}`;
      this.trial = { ...trial, choice: { ...trial.choice, failed: true } };
      this.state = afterFailure(this.state ?? {}, trial.choice, message);
      io.metrics.rollbacks.inc();
      io.events.warning(facts.connector, 'RolledBack', message);
      // Remembered first, so that the next leader does not try it again. The rollback goes ahead either way.
      await io.persist().catch(() => undefined);
    }
  }

  /** Gives when to look again for a reload that was missed. */
  private async putInPlace(
    facts: Facts,
    choice: Choice,
    found: FoundBlocks,
    isRepair: boolean,
  ): Promise<number | undefined> {
    const { io } = this;
    const { connector, config } = facts;
    // The choice rests on the Corefile as it was before the writes that this pass has waited for.
    const read = io.inventory.config(connector);
    if (!read.ok || read.value !== config) throw new ApiError(409, 'the Corefile changed during the pass');
    const missed =
      isImported(facts) && !lacksVolume(facts)
        ? followLag(this.lag, choice.revision, facts.fleet, monotonic())
        : undefined;
    this.lag = missed?.lag;
    const touchUp = choice.revision === found.revision && !isImported(facts);
    const wrote =
      (!touchUp || this.drift.mayTouchUp(monotonic())) && (await this.write(facts, choice, missed?.due ?? false));
    this.drift.inPlace(choice.revision, monotonic(), wrote && touchUp);
    if (wrote && isRepair) {
      io.metrics.driftRepairs.inc({ object: 'corefile' });
      io.events.normal(connector, 'Repaired', `Put our blocks back into ConfigMap ${config.home.configMap}.`);
    }
    return missed?.requeueAfterMs;
  }

  /** Says whether anything had to be written. `again` writes what is there already, so that pods reload it. */
  private async write(facts: Facts, { set, revision }: Choice, again: boolean): Promise<boolean> {
    const { io } = this;
    const { namespace, config } = facts;
    const { configMap: name, key } = config.home;
    const [imported, keepOld] = [isImported(facts), lacksVolume(facts)];
    const home = io.inventory.configMap(namespace, name);
    const stamp = [key, revision, keepOld].join();
    if (home && this.verified?.home === home && this.verified.stamp === stamp && !again) return false;
    const before = home?.data?.[key];
    const text = withBlocks(imported ? '' : (before ?? ''), set, config, { keepOld });
    if (!text.ok) throw new Error(text.problems.join(' '));
    if (home && !again && (before === text.value || (imported && before === shifted(text.value)))) {
      this.verified = { home, stamp };
      return false;
    }
    const data = { [key]: before === text.value ? shifted(text.value) : text.value };
    if (home) await io.configMaps.patch(home, { data });
    else
      await io.configMaps.create({
        kind: 'ConfigMap',
        metadata: { namespace, name, labels: ownLabels('import') },
        data,
      });
    io.nudge('corefile');
    this.writtenAt = monotonic();
    return true;
  }

  /** Nothing of ours has ever loaded here, not even the block without zones, so the fault may be in that. */
  private async withdraw({ namespace, config: { home } }: Facts): Promise<StepResult> {
    const { io } = this;
    if ((await removeBlocks(io, io.inventory.configMap(namespace, home.configMap), home.key)) === 'removed')
      io.nudge('corefile');
    this.interrupt(true);
    const { rejected } = this.state ?? {};
    this.state = { rejected };
    const causes =
      'Either the Corefile has a mistake outside them, or this CoreDNS lacks the plugin nsid, reload or template.';
    return {
      condition: { reason: 'Error', message: `Our blocks are taken out again. ${causes} ${rejected?.message ?? ''}` },
    };
  }

  private conditionOf(facts: Facts, { fallback, failed }: Choice): State | undefined {
    const cause = this.state?.rejected?.message;
    if (!cause) return undefined;
    if (failed && this.trial) {
      const where = isImported(facts) ? 'the Corefile or a file that it imports' : 'the Corefile outside our blocks';
      return {
        reason: 'Error',
        message: `A new CoreDNS pod may not start. Our blocks have nothing new, so look for a mistake in ${where}. ${cause}`,
      };
    }
    return fallback
      ? { reason: 'UpdateError', message: `Rolled back, and not tried again until something changes. ${cause}` }
      : undefined;
  }
}
