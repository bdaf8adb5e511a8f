// The files that the agent wrote, so they hold derived records, and the serials that are served.
import { storedFile } from '../../agent/zone/storage.ts';
import { isReady } from '../../api/conditions.ts';
import type { DNSZone } from '../../api/zone.ts';
import { zoneFileName } from '../../coredns/slots.ts';
import type { Inventory } from '../../store/inventory.ts';
import { isOverlayFile } from '../../zone/overlay.ts';
import type { Exported } from './selection.ts';

const decimalEscapes = (character: string): string =>
  [...Buffer.from(character)].map((byte) => `\\${String(byte).padStart(3, '0')}`).join('');

/** Ours are plain ASCII already. The old operator pasted what users typed. */
const asAscii = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\t\n -~]/gu, decimalEscapes);

export function exportZoneFiles(zones: readonly DNSZone[], inventory: Inventory): Exported {
  const result: Exported = { files: [], gaps: [], notes: [] };
  const found = zones.flatMap((zone) => {
    const { name } = zone.metadata;
    const file = storedFile(inventory, zone);
    if (!file) result.gaps.push(`DNSZone ${name} has no good zone file. Run zonewarden status to see why.`);
    else if (!isReady(zone)) result.notes.push(`DNSZone ${name} is not Active. Its last good zone file is exported.`);
    if (file && isOverlayFile(file))
      result.notes.push(
        `DNSZone ${name} is an overlay. Its file has only the overrides, and is no whole zone for another server.`,
      );
    return file ? [{ name, ...file }] : [];
  });
  for (const { name, domain, text } of found) {
    // Two connectors may each serve their own version of a domain.
    const folder = found.some((other) => other.domain === domain && other.name !== name) ? `${name}/` : '';
    result.files.push({ path: folder + zoneFileName(domain), text: asAscii(text) });
  }
  return result;
}
