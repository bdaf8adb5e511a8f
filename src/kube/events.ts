import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { timestamp } from '../runtime/clock.ts';
import { messageOf, type Log } from '../runtime/log.ts';
import type { KubeClient } from './client.ts';
import { apiKindOf, apiVersionOf, type Ref } from './paths.ts';
import { hasStatus } from './transport.ts';

/** Status says the same as an Event does, so a flood of them is dropped rather than queued. */
const MOST_WAITING = 200;
const LONGEST_MESSAGE = 1024;

/** Tells people what happened, in the log and as Kubernetes Events. Never fails and never holds up the caller. */
export class Events {
  private readonly limit = pLimit(1);

  constructor(
    private readonly client: KubeClient,
    private readonly log: Log,
  ) {}

  normal(object: Ref, reason: string, message: string): void {
    this.record('Normal', object, reason, message);
  }

  warning(object: Ref, reason: string, message: string, fieldPath?: string): void {
    this.record('Warning', object, reason, message, fieldPath);
  }

  private record(
    type: 'Normal' | 'Warning',
    { kind, metadata }: Ref,
    reason: string,
    message: string,
    fieldPath?: string,
  ): void {
    const { namespace, name, uid } = metadata;
    this.log[type === 'Warning' ? 'warn' : 'info']({ kind, namespace, name, reason }, message);
    if (this.limit.pendingCount >= MOST_WAITING) return;
    const now = timestamp();
    const id = createHash('sha256').update([uid, reason, message, now].join()).digest('hex').slice(0, 16);
    const event = {
      kind: 'Event' as const,
      // A Node has no namespace, and its Events go to the default one.
      metadata: { namespace: namespace || 'default', name: `${name.slice(0, 200).replace(/[.-]+$/, '')}.${id}` },
      involvedObject: { apiVersion: apiVersionOf(kind), kind: apiKindOf(kind), namespace, name, uid, fieldPath },
      type,
      reason,
      message: message.slice(0, LONGEST_MESSAGE),
      source: { component: 'zonewarden' },
      firstTimestamp: now,
      lastTimestamp: now,
      count: 1,
    };
    this.limit(() => this.client.create(event)).catch((error: unknown) => {
      if (!hasStatus(error, 409)) this.log.debug({ error: messageOf(error) }, 'cannot record an Event');
    });
  }
}
