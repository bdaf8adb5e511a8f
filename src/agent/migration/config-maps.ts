// The zone ConfigMaps, backup and server blocks that the old operator wrote, until we have made them our own.
import { basename } from 'node:path/posix';
import { DOMAIN_ANNOTATION, hasRole, OLD_OPERATOR, ownLabels, SERIAL_ANNOTATION } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { FoundBlocks } from '../../coredns/blocks.ts';
import type { ConfigMap } from '../../coredns/objects.ts';
import { zoneFileName } from '../../coredns/slots.ts';
import { parseDomain, type Name } from '../../dns/name.ts';
import type { ZoneVersion } from '../../zone/artifact.ts';
import { difference, type ConfigMapPatch } from '../config-maps.ts';
import { hasOldFinalizer, othersFinalizers } from './finalizers.ts';

/** Its file has no checksum of ours, so only its label vouches for it. */
export const isInherited = ({ metadata }: ConfigMap): boolean =>
  metadata.labels?.[OLD_OPERATOR.label.key] === OLD_OPERATOR.label.value && !hasRole(metadata, 'zone');

export function inheritedFile({ metadata: { annotations = {} }, data = {} }: ConfigMap): ZoneVersion | undefined {
  const domain = parseDomain(annotations[DOMAIN_ANNOTATION] ?? '');
  const [serial, [text]] = [Number(annotations[SERIAL_ANNOTATION]), Object.values(data)];
  return domain.ok && serial > 0 && text ? { domain: domain.value, serial, text } : undefined;
}

/** Its volumes name the key as the domain was typed, and a pod cannot start without that key. */
export function zoneKeyIn(configMap: ConfigMap | undefined, zone: DNSZone, domain: Name): string {
  const typed = `${zone.spec.domain}.zone`;
  return configMap?.data?.[typed] === undefined ? zoneFileName(domain) : typed;
}

/** Its blocks spell a file in the same way, and pods made midway read that from our volume. */
export function withInheritedNames(files: Map<string, string>, { zones }: FoundBlocks): Map<string, string> {
  for (const { domain, file, old } of zones) {
    const text = files.get(zoneFileName(domain));
    if (old && file && text !== undefined) files.set(basename(file), text);
  }
  return files;
}

export const ownBlocks = ({ zones }: FoundBlocks) => zones.filter(({ old }) => !old);
export const inheritedDomains = ({ zones }: FoundBlocks): Name[] =>
  zones.flatMap(({ domain, old }) => (old ? domain : []));

/** A ConfigMap of that name may also be the user's own, and is then left alone. */
export const isBackup = ({ metadata }: ConfigMap): boolean => hasRole(metadata, 'backup') || hasOldFinalizer(metadata);

/** It copied all metadata, and a copied label makes an add-on manager take the backup for its own. */
export function backupAdoption({ metadata }: ConfigMap): ConfigMapPatch['metadata'] {
  if (!hasOldFinalizer(metadata)) return undefined;
  return {
    labels: difference(metadata.labels, ownLabels('backup'), true),
    annotations: difference(metadata.annotations, {}, true),
    finalizers: othersFinalizers(metadata),
    ownerReferences: null,
  };
}
