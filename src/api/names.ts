// Names that are stored in users' clusters. Changing one needs a migration.
import type { Metadata } from '../coredns/objects.ts';

export const GROUP = 'monkale.monkale.io';
export const VERSION = 'v1alpha1';
export const API_VERSION = `${GROUP}/${VERSION}`;

export const FINALIZER = 'zonewarden/restore-corefile';

export const MANAGED_BY = 'app.kubernetes.io/managed-by';
export const ROLE_LABEL = 'zonewarden/role';
export type Role = 'zone' | 'slot' | 'backup' | 'import';
/** On what `zonewarden import` writes: the name of the zone, to prune by. */
export const IMPORT_LABEL = 'zonewarden/import';

/** On a DNSRecord: the DNSRecords, by name and comma-separated, that it takes over from once they are deleted. */
export const REPLACES_ANNOTATION = 'zonewarden/replaces';
/** On a CoreDNS pod: changing it makes the kubelet refresh the pod's volumes at once. */
export const NUDGE_ANNOTATION = 'zonewarden/refresh';
/** On a pod template: the one that `kubectl rollout restart` sets. */
export const RESTART_ANNOTATION = 'kubectl.kubernetes.io/restartedAt';
/** On a workload: its own update strategy, while a restart borrows a safer one. */
export const STRATEGY_ANNOTATION = 'zonewarden/original-strategy';

export const ZONE_REF_ANNOTATION = 'DNSZoneRef';
export const DOMAIN_ANNOTATION = 'DomainName';
export const SERIAL_ANNOTATION = 'SerialNumber';

/** What the monkale coredns-manager-operator leaves in a cluster. */
export const OLD_OPERATOR = {
  deployment: 'coredns-manager-operator-controller-manager',
  finalizers: ['dnsconnectors/finalizers', 'dnszones/finalizers', 'dnsrecords/finalizers'],
  label: { key: 'app', value: 'coredns-addon-operator' },
  templateAnnotation: 'reconcilation-request',
};

export const bareDomain = (domain: string): string => domain.replace(/\.$/, '');

export const backupName = (configMap: string): string => `${configMap}-original-configmap`;

export const ownLabels = (role: Role): Record<string, string> => ({ [MANAGED_BY]: 'zonewarden', [ROLE_LABEL]: role });

export function hasRole({ labels }: Metadata, role: Role): boolean {
  return labels?.[MANAGED_BY] === 'zonewarden' && labels[ROLE_LABEL] === role;
}

/** The DNSZone whose zone ConfigMap this is. We and the old operator leave both marks, and one is enough. */
export function zoneOfConfigMap({ annotations, ownerReferences }: Metadata): string | undefined {
  return ownerReferences?.find(({ kind }) => kind === 'DNSZone')?.name ?? annotations?.[ZONE_REF_ANNOTATION];
}

export const keyOf = ({ metadata }: { metadata: Pick<Metadata, 'namespace' | 'name'> }): string =>
  `${metadata.namespace}/${metadata.name}`;

/** Oldest first, which is who wins a conflict. An object that is not stored yet is the youngest. */
export function byAge(a: { metadata: Metadata }, b: { metadata: Metadata }): number {
  const compare = (x: string, y: string) => (x < y ? -1 : x > y ? 1 : 0);
  return (
    compare(a.metadata.creationTimestamp ?? '~', b.metadata.creationTimestamp ?? '~') || compare(keyOf(a), keyOf(b))
  );
}

export function splitKey(key: string): [namespace: string, name: string] {
  const slash = key.indexOf('/');
  return [key.slice(0, slash), key.slice(slash + 1)];
}
