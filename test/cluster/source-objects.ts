// Objects that a zone takes names from. A key is namespace/name, and notes are external-dns's annotations.
import type { KubeObject } from '../support/api.ts';

const EXTERNAL_DNS = 'external-dns.alpha.kubernetes.io';

export const object = (apiVersion: string, kind: string, key: string, spec: object, notes = {}) => {
  const [namespace, name] = key.split('/');
  const annotations = Object.fromEntries(
    Object.entries(notes).map(([note, text]) => [`${EXTERNAL_DNS}/${note}`, text]),
  );
  return { apiVersion, kind, metadata: { name, namespace, annotations }, spec };
};
export const service = (key: string, spec: object, notes: object) =>
  object('v1', 'Service', key, { ports: [{ port: 80 }], ...spec }, notes);
export const ingress = (key: string, hosts: string[], spec = {}, notes = {}) =>
  object('networking.k8s.io/v1', 'Ingress', key, { rules: hosts.map((host) => ({ host })), ...spec }, notes);

export const pluralOf = (kind: string) => `${kind.toLowerCase().replace(/s$/, 'se')}s`;

/** Unlike pathOf, it goes by the object's own apiVersion. */
export function collectionOf({ apiVersion, kind, metadata }: KubeObject): string {
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${pluralOf(kind)}`;
}

const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
export const crdVersion = (name: string, more = {}) => ({ name, served: true, storage: true, schema, ...more });

/** A CRD that takes any fields. Its status is no subresource, so it can be written with the object. */
export function crd(apiVersion: string, kind: string) {
  const [group, version] = apiVersion.split('/');
  const plural = pluralOf(kind);
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, a test' } },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions: [crdVersion(version)] },
  };
}

export const endpointSlice = (key: string, serviceName: string, endpoints: object[], labels = {}) => {
  const [namespace, name] = key.split('/');
  return {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { name, namespace, labels: { 'kubernetes.io/service-name': serviceName, ...labels } },
    addressType: 'IPv4',
    endpoints,
  };
};
