import { readyCondition, statusFor, type State } from '../../api/conditions.ts';
import type { DNSConnector, Remembered } from '../../api/connector.ts';
import { isObject } from '../../api/json.ts';
import type { Resource } from '../../api/kinds.ts';
import { timestamp } from '../../runtime/clock.ts';
import type { Io } from '../work.ts';

/** The merge patch from one JSON value to another, or undefined if they are the same. An undefined field is an absent one. */
export function mergePatch(actual: unknown, wanted: unknown): unknown {
  if (wanted === undefined) return actual === undefined ? undefined : null;
  if (Array.isArray(actual) && Array.isArray(wanted)) {
    const same =
      actual.length === wanted.length && wanted.every((item, index) => mergePatch(actual[index], item) === undefined);
    return same ? undefined : wanted;
  }
  if (!isObject(actual) || !isObject(wanted)) return actual === wanted ? undefined : wanted;
  let patch: Record<string, unknown> | undefined;
  for (const key of Object.keys({ ...actual, ...wanted })) {
    const change = mergePatch(actual[key], wanted[key]);
    if (change !== undefined) (patch ??= {})[key] = change;
  }
  return patch;
}

/** The one writer of status. It writes only what differs. */
export class StatusWriter {
  constructor(private readonly io: Pick<Io, 'client' | 'events' | 'inventory'>) {}

  /** Says whether it had to write. A new trouble is also a Warning Event. */
  async write<T extends Resource>(object: T, state: State, fields: NonNullable<T['status']>): Promise<boolean> {
    const status = mergePatch(object.status, { ...fields, ...statusFor(object, state, timestamp()) });
    if (status === undefined) return false;
    const before = readyCondition(object);
    // A status must not land on a later generation, or on a new object of the same name.
    await this.io.client.patch(object, { status }, { subresource: 'status', unchanged: true });
    const isTrouble = ['Degraded', 'UpdateError', 'Error'].includes(state.reason);
    if (isTrouble && before?.message !== state.message) this.io.events.warning(object, state.reason, state.message);
    return true;
  }

  async persist(connector: DNSConnector, remembered: Remembered): Promise<void> {
    const { attachment, corefile, restart } =
      this.io.inventory.connector(connector.metadata.namespace, connector.metadata.name)?.status ?? {};
    const status = mergePatch({ attachment, corefile, restart }, remembered);
    if (status) await this.io.client.patch(connector, { status }, { subresource: 'status' });
  }
}
