import pLimit from 'p-limit';
import { giveStrategyBack } from '../../agent/connector/strategy.ts';
import { NUDGE_ANNOTATION } from '../../api/names.ts';
import { configMapsOf } from '../../coredns/mounts.ts';
import type { ConfigMap, Pod } from '../../coredns/objects.ts';
import type { KubeClient } from '../../kube/client.ts';
import { unless } from '../cluster/session.ts';
import type { Step } from './step.ts';

/** The old operator leaves a finalizer on every record, and a laptop is far from the API server. */
const AT_ONCE = 8;

/** Throws the first failure, once nothing is under way. */
async function forEach<T>(items: readonly T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const limit = pLimit(AT_ONCE);
  const failures: unknown[] = [];
  const attempt = async (item: T) => {
    if (failures.length === 0) await work(item).catch((error: unknown) => failures.push(error));
  };
  await Promise.all(items.map((item) => limit(attempt, item)));
  if (failures.length > 0) throw failures[0];
}

/** Without this, or without the right to it, the kubelet passes the change on within a minute or so. */
async function nudgeReaders(client: KubeClient, { metadata }: ConfigMap): Promise<void> {
  const pods = await unless([403], client.list<Pod>('Pod', metadata.namespace), []);
  const readers = pods.filter(({ spec }) => configMapsOf(spec).includes(metadata.name));
  const annotations = { [NUDGE_ANNOTATION]: new Date().toISOString() };
  await forEach(readers, (pod) => unless([403, 404], client.patch(pod, { metadata: { annotations } }), undefined));
}

async function perform(client: KubeClient, step: Step): Promise<void> {
  const unchanged = true;
  if (step.does === 'edit') {
    await (step.patch ? client.patch(step.object, step.patch, { unchanged }) : client.delete(step.object));
    await nudgeReaders(client, step.object);
  } else if (step.does === 'unmount') {
    await client.patch(step.object, step.patch, { unchanged, strategic: true });
  } else if (step.does === 'giveStrategyBack') {
    await giveStrategyBack(client, step.object, 'now');
  } else {
    const { object, finalizers } = step;
    // A backup is known by the old operator's finalizer, so it is deleted before that goes.
    if (step.does === 'delete') await client.delete(object);
    const held = step.does === 'delete' && finalizers ? await client.get<typeof object>(object) : object;
    if (held && finalizers) await client.patch(held, { metadata: { finalizers } }, { unchanged });
  }
}

/** In order, but finalizers last and several at a time. */
export async function performAll(
  client: KubeClient,
  steps: readonly Step[],
  done: (step: Step) => void,
): Promise<void> {
  const take = async (step: Step) => {
    await perform(client, step);
    done(step);
  };
  for (const step of steps) if (step.does !== 'release') await take(step);
  const releases = steps.filter(({ does }) => does === 'release');
  await forEach(releases, take);
}
