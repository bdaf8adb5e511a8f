// What a zone's status says is skipped or hidden.
import { readyCondition } from '../../api/conditions.ts';
import { keyOf } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { count } from '../../text/wording.ts';
import { stateOf, type Problem } from './problem.ts';

/** A status of an earlier generation may name entries that have moved or gone. */
const statusOf = (zone: DNSZone) => (stateOf(zone) === 'Unknown' ? {} : (zone.status ?? {}));

/** Whether the zone's own message just repeats its first skipped entry. */
export function onlySkips(zone: DNSZone): boolean {
  const [first] = statusOf(zone).skipped ?? [];
  if (!first || first.object !== undefined || stateOf(zone) !== 'UpdateError') return false;
  return readyCondition(zone)?.message.startsWith(`${first.field}: ${first.message}`) ?? false;
}

/** Entries of spec.records are the zone's own, so each one makes it unhealthy. */
export function skippedEntries(zone: DNSZone): Problem[] {
  const { skipped = [], skippedRecords = 0 } = statusOf(zone);
  const subject = `DNSZone ${keyOf(zone)}`;
  const edit = `kubectl -n ${zone.metadata.namespace} edit dnszone ${zone.metadata.name}`;
  const listed = skipped
    .filter(({ object }) => object === undefined)
    .map(({ field, message }) => ({
      subject: `${subject}, ${field}`,
      cause: message,
      next: `Correct or remove the entry, in your file or with: ${edit}`,
    }));
  if (skippedRecords <= listed.length) return listed;
  const cause = `${count(skippedRecords)} entries of spec.records are not answered, and the status names only ${count(listed.length)}.`;
  return [...listed, { subject, cause, next: 'Run zonewarden check on your files, or zonewarden explain on a name.' }];
}

/** Hosts belong to other people's objects, so they are only notes. */
export function skippedHostNotes(zone: DNSZone): string[] {
  const { skipped = [], skippedHosts = 0 } = statusOf(zone);
  const listed = skipped.flatMap(({ object, field, message }) =>
    object === undefined ? [] : `DNSZone ${keyOf(zone)} skips a host of ${object}, ${field}: ${message}`,
  );
  const more = skippedHosts - listed.length;
  return more > 0
    ? [...listed, `DNSZone ${keyOf(zone)} skips ${count(more)} more. The Events of each source say why.`]
    : listed;
}
