// A zone whose sources cannot be read goes on serving the records that they last gave.
import { parseRecord, type ResourceRecord } from '../../dns/record.ts';
import type { UnreadSource } from '../../kube/cache.ts';
import { DNS_ENDPOINT } from '../../sources/dns-endpoint.ts';
import type { Inventory } from '../../store/inventory.ts';
import type { IndexedZone } from '../../store/zone-index.ts';
import type { ZoneVersion } from '../../zone/artifact.ts';
import { Rank } from '../../zone/claim.ts';
import type { ZoneContent } from '../../zone/content.ts';
import { isRecordLine } from '../../zone/overlay.ts';
import type { ZoneSettings } from '../../zone/settings.ts';

const KEY = 'Retained//';

export function unreadMessage(unread: readonly UnreadSource[]): string | undefined {
  const causes = unread.map(({ source: { apiVersion, plural }, failure }) => {
    const resource = apiVersion.includes('/') ? `${plural}.${apiVersion.slice(0, apiVersion.indexOf('/'))}` : plural;
    return failure?.status === 403
      ? `The agent lacks the right to list and watch ${resource} in all namespaces. Apply deploy/cluster-wide, or the chart with clusterWide=true.`
      : `The agent cannot read ${resource}: ${failure?.message ?? ''}.`;
  });
  return causes.length > 0
    ? `${causes.join(' ')} DNSRecords are still served, and derived records stay as they were.`
    : undefined;
}

const HOST_TYPES = ['A', 'AAAA', 'CNAME'];

/** Only a DNSEndpoint gives other types than a host's. */
function mayBeDerived(type: string, { sources, reverseFrom }: ZoneSettings): boolean {
  if (HOST_TYPES.includes(type)) return true;
  return sources.includes(DNS_ENDPOINT.kind) && type !== 'SOA' && (type !== 'PTR' || reverseFrom.length === 0);
}

/** The lines of the last zone file that nothing else stands for. It does not say where each came from. */
function derivedLines(
  { zone, settings }: IndexedZone,
  content: ZoneContent,
  text: string,
  inventory: Inventory,
): ResourceRecord[] {
  const declared = new Set(
    [...inventory.recordsOf(zone)].flatMap(({ status }) => status?.generatedRecord?.split('\n')),
  );
  return text
    .split('\n')
    .filter(isRecordLine)
    .flatMap((line) => {
      const [name = '', ttl, , type = '', ...data] = line.split(' ');
      const rivals = HOST_TYPES.includes(type) ? HOST_TYPES : [type];
      const isClaimed = content.names.at(name).some(({ record }) => rivals.includes(record.type));
      if (!mayBeDerived(type, settings) || declared.has(line) || isClaimed) return [];
      return parseRecord({ name, type, value: data.join(' '), ttl }, content.domain).record ?? [];
    });
}

/** With no `last`, lets go of what was retained. */
export function retainDerived(state: IndexedZone, last: ZoneVersion | undefined, inventory: Inventory): void {
  const { content } = state;
  if (!content || content.derived.has(KEY) === (last !== undefined)) return;
  const records = last && derivedLines(state, content, last.text, inventory);
  content.putSource(
    KEY,
    records && { claims: records.map((record) => content.ownClaim(Rank.retained, record)), problems: [] },
  );
}
