// What someone who deletes a zone or a connector should know.
import type { Resource } from '../api/kinds.ts';
import type { Inventory } from '../store/inventory.ts';
import { count } from '../text/wording.ts';
import { total } from '../zone/usage.ts';

export const PROTECT_ANNOTATION = 'zonewarden/protect';

const counted = (number: number, noun: string) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

function lossOf(
  { kind, metadata: { namespace, name } }: Pick<Resource, 'kind' | 'metadata'>,
  { zoneData: { index } }: Inventory,
): string | undefined {
  if (kind === 'DNSConnector') {
    const zones = index.ofConnector(namespace, name).length;
    return zones > 0 ? `${counted(zones, 'zone')} will no longer be served` : undefined;
  }
  const owners = kind === 'DNSZone' ? index.get(`${namespace}/${name}`)?.content?.records.values() : undefined;
  const records = total([...(owners ?? [])], ({ claims }) => claims.length);
  return records > 0 ? `${counted(records, 'record')} will no longer be served` : undefined;
}

export function reviewDeletion(
  object: Pick<Resource, 'kind' | 'metadata'>,
  inventory: Inventory,
): { refusal?: string; warnings?: string[] } {
  const { kind, metadata } = object;
  const title = `${kind} ${JSON.stringify(metadata.name)}`;
  if (metadata.deletionTimestamp) return {};
  if (metadata.annotations?.[PROTECT_ANNOTATION] === 'true')
    return {
      refusal: `${title} is protected. To delete it, first run: kubectl -n ${metadata.namespace} annotate ${kind.toLowerCase()} ${metadata.name} ${PROTECT_ANNOTATION}-`,
    };
  const loss = lossOf(object, inventory);
  return loss ? { warnings: [`${title}: ${loss}`] } : {};
}
