// Whether Kubernetes can store a DNSZone with many records.
import { API_VERSION } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { quote } from '../../dns/parsed.ts';
import { count } from '../../text/wording.ts';

/** Where plain `kubectl apply` keeps a copy of the manifest. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

const KIB = 1024;
/** For all of an object's annotations, keys included. */
const MAX_ANNOTATION_BYTES = 256 * KIB;
/** etcd takes 1.5 MiB by default. This leaves room for the status and the managed fields. */
const MAX_MANIFEST_BYTES = 1500 * KIB;

/** As Go writes JSON, which spends six bytes on each of some characters. */
const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, '\\u0000'));

function sizesOf({ kind, metadata, spec }: DNSZone) {
  const { name, namespace, labels } = metadata;
  const others = Object.entries(metadata.annotations ?? {}).filter(([key]) => key !== LAST_APPLIED);
  const annotations = Object.fromEntries(others);
  // With no namespace in the manifest, kubectl adds one of up to 63 characters.
  const head = { name, namespace: namespace || 'n'.repeat(63), labels, annotations };
  const manifest = jsonBytes({ apiVersion: API_VERSION, kind, metadata: head, spec });
  return { manifest, annotations: manifest + Buffer.byteLength([LAST_APPLIED, ...others.flat(), '\n'].join('')) };
}

export const canBeStored = (zone: DNSZone): boolean => sizesOf(zone).manifest <= MAX_MANIFEST_BYTES;

/** What to do about a zone that is too large for plain `kubectl apply`. */
export function sizeAdvice(zone: DNSZone): string | undefined {
  const { manifest, annotations } = sizesOf(zone);
  if (annotations <= MAX_ANNOTATION_BYTES) return undefined;
  const size = `DNSZone ${quote(zone.metadata.name)} takes ${count(Math.ceil(manifest / KIB))} KiB`;
  return manifest > MAX_MANIFEST_BYTES
    ? `${size}, and Kubernetes stores at most about ${count(MAX_MANIFEST_BYTES / KIB)} KiB in one object. Keep some of its records in DNSRecords.`
    : `${size}, and plain kubectl apply stores at most ${MAX_ANNOTATION_BYTES / KIB} KiB. Use kubectl apply --server-side.`;
}
