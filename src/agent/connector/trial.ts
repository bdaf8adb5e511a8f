// Whether a Corefile revision has gone live, failed, or may still do either. Pure.
import { timeoutOf } from '../../api/connector.ts';
import { containerOf } from '../../coredns/target.ts';
import { some } from '../../text/wording.ts';
import { crashOf, type Crash } from '../proof/pods.ts';
import type { Facts } from './facts.ts';
import type { Choice } from './revisions.ts';

export interface Trial {
  choice: Choice;
  /** When pods first had the chance to load it. */
  since: number;
  /** Pods that were crashing already. */
  crashing: ReadonlySet<string>;
  /** The pods that were there when it was written. Any other has started with it. */
  earlierPods: ReadonlySet<string | undefined>;
  /** The revision before it was live, so a failure cannot be that one's, seen late. */
  clean: boolean;
}

export interface Evidence {
  /** The ready pods. */
  replicas: readonly {
    name: string;
    uid: string | undefined;
    contact: 'reached' | 'unreachable' | undefined;
    revision: string | undefined;
    reloadFailed: boolean;
  }[];
  crashes: readonly ({ name: string } & Crash)[];
  /** The user's own text has `reload`. Our blocks always do. */
  hasReload: boolean;
  timeoutSeconds: number;
  now: number;
}

export type TrialResult = { state: 'live' | 'open' } | { state: 'failed'; why: string };

/** The trial of a revision that has been written, and is not known to load. */
export function trialOf(before: Trial | undefined, choice: Choice, facts: Facts, now: number): Trial {
  // Zones that keep coming make new revisions, and must not keep a bad plugin line on trial for ever.
  if (before && (before.choice.revision === choice.revision || before.choice.blame === choice.blame))
    return { ...before, choice };
  const crashing = new Set(crashesOf(facts).map(({ name }) => name));
  const earlierPods = new Set(facts.pods.map(({ metadata }) => metadata.uid));
  return { choice, since: now, crashing, clean: !before, earlierPods };
}

const crashesOf = ({ pods, target }: Facts) =>
  pods.flatMap((pod) => {
    const crash = crashOf(pod, containerOf(pod.spec, target)?.name ?? '');
    return crash ? { name: pod.metadata.name, ...crash } : [];
  });

export function evidenceOf(facts: Facts, now: number): Evidence {
  const replicas = facts.fleet.ready.map(({ pod, contact, revision, reloadFailed }) => ({
    name: pod.metadata.name,
    uid: pod.metadata.uid,
    contact,
    revision,
    reloadFailed,
  }));
  const timeoutSeconds = timeoutOf(facts.connector);
  return { replicas, crashes: crashesOf(facts), hasReload: facts.config.hasReload, timeoutSeconds, now };
}

/** Only evidence fails a revision. Pods that we cannot reach are none, however long that lasts. */
export function judgeTrial(
  { choice, since, crashing, clean, earlierPods }: Trial,
  { replicas, crashes, hasReload, timeoutSeconds, now }: Evidence,
): TrialResult {
  const reached = replicas.filter(({ contact }) => contact === 'reached');
  const stale = reached.filter(({ revision }) => revision !== choice.revision);
  const overdue = now - since >= timeoutSeconds * 1000;
  const refused = clean ? stale.filter(({ reloadFailed }) => reloadFailed) : [];
  if (refused.length > 0) return failed(`${namesOf(refused)} failed to reload it`);

  // One pod that runs it shows that it loads, so a straggler is that pod's trouble.
  if (stale.length < reached.length) {
    const all = stale.length === 0 && replicas.every(({ contact }) => contact !== undefined);
    return { state: all || overdue ? 'live' : 'open' };
  }
  if (stale.length === 0 && replicas.some(({ uid, contact }) => contact === 'unreachable' && !earlierPods.has(uid)))
    return { state: 'live' };
  // Long after the write, only a process that ends as it starts says anything of the Corefile.
  const crash = crashes.find(({ name, atStart }) => (overdue ? atStart : clean && !crashing.has(name)));
  if (crash) return failed(`${crash.name} ${crash.how} on it`);
  const couldReload = stale.filter(({ revision }) => hasReload || revision !== undefined);
  if (overdue && couldReload.length > 0)
    return failed(`${namesOf(couldReload)} did not take it up in ${timeoutSeconds} s`);
  return { state: 'open' };
}

const failed = (why: string): TrialResult => ({ state: 'failed', why });
const namesOf = (pods: readonly { name: string }[]) => some(pods.map(({ name }) => name).sort());
