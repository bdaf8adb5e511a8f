import type { DNSZone } from '../../api/zone.ts';
import { parseDomain } from '../../dns/name.ts';
import { quote } from '../../dns/parsed.ts';
import { some } from '../../text/wording.ts';
import type { Snapshot } from '../cluster/snapshot.ts';
import type { Product } from '../render/products.ts';
import { UsageError } from '../usage.ts';

export interface Exported {
  files: Product[];
  /** What could not be exported. */
  gaps: string[];
  notes: string[];
}

function domainOf(text: string | undefined): string | undefined {
  const domain = parseDomain(text ?? '');
  return domain.ok ? domain.value : undefined;
}

/** The zones with these names or domains, or all. One that is being deleted is not exported. */
export function selectZones({ inventory, namespace }: Snapshot, wanted: readonly string[]): DNSZone[] {
  const zones = inventory.zones().filter(({ metadata }) => !metadata.deletionTimestamp);
  const find = (text: string) => {
    const named = zones.filter(({ metadata }) => metadata.name === text);
    const domain = domainOf(text);
    const found = named.length > 0 ? named : zones.filter(({ spec }) => domain && domainOf(spec.domain) === domain);
    if (found.length > 0) return found;
    const known = some(zones.map(({ metadata }) => metadata.name)) || 'none';
    throw new UsageError(`namespace ${namespace} has no DNSZone ${quote(text)}. It has: ${known}`);
  };
  return wanted.length > 0 ? [...new Set(wanted.flatMap(find))] : zones;
}
