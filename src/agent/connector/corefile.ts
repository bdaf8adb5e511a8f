// Server blocks go into the Corefile, and come out again if CoreDNS does not load them.
import type { State } from '../../api/conditions.ts';
import { timeoutOf, type CorefileState } from '../../api/connector.ts';
import { ownLabels } from '../../api/names.ts';
import { withBlocks, type FoundBlocks } from '../../coredns/blocks.ts';
import { domainClash } from '../../coredns/config.ts';
import type { ConfigMap } from '../../coredns/objects.ts';
import { FIRST_WITH_VIEWS, imagesOf } from '../../coredns/version.ts';
import { ApiError } from '../../kube/transport.ts';
import { isShortOfMemory } from '../../rules/capacity.ts';
import { monotonic } from '../../runtime/clock.ts';
import { messageOf } from '../../runtime/log.ts';
import { inheritedDomains } from '../migration/config-maps.ts';
import type { Artifacts } from './artifacts.ts';
import { keepBackup } from './backup.ts';
import { isImported, keepPlaceholder, observedBlocks, removeBlocks, removeStrays } from './blocks.ts';
import { Drift } from './drift.ts';
import {
  API_STEADY_MS,
  API_UNSTEADY,
  lacksVolume,
  soonest,
  type Facts,
  type StepIo,
  type StepResult,
} from './facts.ts';
import { followLag, shifted, type Lag } from './missed-reload.ts';
import { ReloadPace } from './reload-pace.ts';
import {
  afterFailure,
  afterSuccess,
  chooseBlocks,
  hasNewPlugins,
  hasNewViews,
  wantedBlocks,
  type Choice,
} from './revisions.ts';
import { kubectl } from './rollout-plan.ts';
import { evidenceOf, judgeTrial, trialOf, type Trial } from './trial.ts';
import { overridesOf, viewSerialsOf, type ViewSerials } from './views.ts';

const RETRY_MS = 5000;

/** Which queries a Corefile sends to which zone. */
export interface Routing {
  /** The last time at which it held all that it could. */
  asOf: number;
  views: ViewSerials;
}

export class CorefileStep {
  private trial: Trial | undefined;
  private drift = new Drift();
  private lag: Lag | undefined;
  private readonly pace = new ReloadPace();
  /** What was last found or put in place. */
  current: (Routing & Pick<Choice, 'revision' | 'shape'>) | undefined;
  views: ViewSerials = new Map();
  /** Rendering 1,000 blocks for every record change, only to find them unchanged, would be most of a pass. */
  private verified: { home: ConfigMap; stamp: string } | undefined;

  constructor(
    private readonly io: StepIo,
    public state: CorefileState | undefined,
  ) {}

  /** What a restart of the pods has to know. */
  get standing(): { untriedPlugins: boolean; contested: boolean } {
    const untriedPlugins =
      this.trial !== undefined &&
      [hasNewPlugins, hasNewViews].some((has) => this.trial && has(this.trial.choice.set, this.state ?? {}));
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
    const asOf = monotonic();
    const found = observedBlocks(io.inventory, given);
    await this.concludeTrial(given);
    if (!lacksVolume(given) && given.config.elsewhere?.length && !(await io.client.isSteady(API_STEADY_MS)))
      return API_UNSTEADY;
    const facts = lacksVolume(given) ? given : await removeStrays(io, given);
    const { connector, config } = facts;
    const memory = this.state ?? {};
    const timeoutSeconds = timeoutOf(connector);
    this.views = viewSerialsOf(this.views, artifacts, facts.fleet);
    const wanted = { ...wantedBlocks(facts, artifacts, found, memory), overrides: overridesOf(artifacts, this.views) };
    const choice = chooseBlocks(wanted, { config, timeoutSeconds, memory, images: imagesOf(facts.target) });
    const inherited = inheritedDomains(found).length > 0;
    if (choice.failed && !memory.live && !inherited) return this.withdraw(facts);

    const repairInMs = this.drift.observe(found.revision, config.fingerprint, monotonic());
    const delay = await this.delay(facts, choice, found, repairInMs);
    if (delay) return delay;

    const isLive = memory.live?.revision === choice.revision;
    // Cluster DNS may depend on the write that follows, so a backup that fails does not stop it.
    const backupInMs = await keepBackup(io, facts, isLive).then(
      () => undefined,
      (error: unknown) => this.retryLater(error),
    );
    const rewriteInMs = await this.putInPlace(facts, choice, found, repairInMs !== undefined);
    const placeholderInMs = await keepPlaceholder(io, facts).then(
      () => undefined,
      (error: unknown) => this.retryLater(error),
    );
    const views = choice.fallback && hasNewViews(wanted, { live: choice.set }) ? new Map() : this.views;
    this.current = { revision: choice.revision, shape: choice.shape, asOf, views };
    const rejected = isLive && !choice.fallback ? undefined : memory.rejected;
    this.state = { ...memory, revision: choice.revision, mountDir: choice.set.mountDir, rejected };
    this.trial = isLive ? undefined : trialOf(this.trial, choice, facts, monotonic());
    const trialMs = this.trial ? this.trial.since + timeoutSeconds * 1000 - monotonic() : 0;
    return {
      condition: this.conditionOf(facts, choice),
      requeueAfterMs: soonest(backupInMs, placeholderInMs, rewriteInMs, trialMs > 0 ? trialMs + 1 : undefined),
    };
  }

  private changesNamesOnly({ shape, revision }: Choice): boolean {
    return shape === this.current?.shape && revision !== this.current.revision;
  }

  private retryLater(error: unknown): number {
    this.io.log.warn({ error: messageOf(error) }, 'cannot write the backup or the placeholder');
    return RETRY_MS;
  }

  /** Why the Corefile stays as it is for now. What would keep a new pod from starting is mended at once. */
  private async delay(
    { connector, config }: Facts,
    choice: Choice,
    found: FoundBlocks,
    repairInMs: number | undefined,
  ): Promise<StepResult | undefined> {
    if (choice.revision === found.revision || found.zones.some(({ domain }) => domainClash(domain, config)))
      return undefined;
    if (repairInMs) {
      this.trial = undefined;
      const message = `Something keeps removing our blocks from ConfigMap ${config.home.configMap}, so each repair now waits longer. Stop it from reverting the key ${config.home.key}, or have the Corefile import *.server from a ConfigMap of its own.`;
      return { condition: { reason: 'UpdateError', message }, requeueAfterMs: repairInMs };
    }
    const isRollback = this.trial?.choice.failed ?? (choice.fallback && found.revision !== this.state?.live?.revision);
    if (isRollback) return undefined;
    // The first zones, a repair and a takeover are not paced, since zones are not served meanwhile.
    const ours = found.revision !== undefined && found.revision === this.state?.revision;
    const paced = ours && found.zones.length > 0 && inheritedDomains(found).length === 0;
    const shortOfMemory = () => isShortOfMemory(connector, this.io.inventory);
    const delay = paced ? this.pace.delay(monotonic(), this.changesNamesOnly(choice), shortOfMemory) : undefined;
    const result = delay ?? ((await this.io.client.isSteady(API_STEADY_MS)) ? undefined : API_UNSTEADY);
    // A trial that is open must still end on time.
    return result && { ...result, requeueAfterMs: soonest(result.requeueAfterMs, this.trial && RETRY_MS) };
  }

  private async concludeTrial(facts: Facts): Promise<void> {
    const { trial, io } = this;
    if (!trial || facts.fleet.goal?.revision !== trial.choice.revision) return;
    const result = judgeTrial(trial, evidenceOf(facts, monotonic()));
    if (result.state === 'live') {
      this.state = afterSuccess(this.state ?? {}, trial.choice);
      this.trial = undefined;
    } else if (result.state === 'failed' && !trial.choice.failed) {
      const hint = hasNewViews(trial.choice.set, this.state ?? {})
        ? ` It has the first overlay, which needs CoreDNS ${FIRST_WITH_VIEWS} or later.`
        : '';
      const message = `Corefile revision ${trial.choice.revision} did not go live: ${result.why}.${hint} CoreDNS logs the cause: ${kubectl(facts.target.workload, 'logs')}`;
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
      isImported(facts) && !lacksVolume(facts) ? followLag(this.lag, choice.revision, facts, monotonic()) : undefined;
    const touchUp = choice.revision === found.revision && !isImported(facts);
    const wrote =
      (!touchUp || this.drift.mayTouchUp(monotonic())) &&
      (await this.write(
        facts,
        choice,
        missed?.due ?? false,
        choice.revision !== found.revision || inheritedDomains(found).length > 0,
      ));
    if (wrote === 'later') return API_UNSTEADY.requeueAfterMs;
    this.lag = missed?.lag;
    this.drift.inPlace(choice.revision, monotonic(), wrote && touchUp);
    if (wrote && isRepair) {
      io.metrics.driftRepairs.inc({ object: 'corefile' });
      io.events.normal(connector, 'Repaired', `Put our blocks back into ConfigMap ${config.home.configMap}.`);
    }
    return missed?.requeueAfterMs;
  }

  /** Says whether anything had to be written. `again` writes what is there already, so that pods reload it. */
  private async write(facts: Facts, choice: Choice, again: boolean, isChange: boolean): Promise<boolean | 'later'> {
    const { io } = this;
    const { set, revision } = choice;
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
    // Only to tidy or to repeat the same blocks is not worth a reload while the API server fails.
    if (!isChange && !(await io.client.isSteady(API_STEADY_MS))) return 'later';
    const data = { [key]: before === text.value ? shifted(text.value) : text.value };
    if (home) await io.configMaps.patch(home, { data });
    else
      await io.configMaps.create({
        kind: 'ConfigMap',
        metadata: { namespace, name, labels: ownLabels('import') },
        data,
      });
    io.nudge('corefile');
    this.pace.written(monotonic(), this.changesNamesOnly(choice));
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
