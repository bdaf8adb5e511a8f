import { KINDS, type Resource } from './kinds.ts';
import { GROUP, VERSION } from './names.ts';
import { SOURCE_KIND } from './zone.ts';

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  format?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
}

/**
 * Types, descriptions and defaults, but no `required`, `enum` or range: the API server checks those before it calls
 * the webhook, so a user would hear of them alone and of the other problems only at the next try.
 */
function structural(schema: Schema, sourceKinds: readonly string[]): object {
  const inner = (field: Schema) => structural(field, sourceKinds);
  const { type, description, format, properties, additionalProperties, items } = schema;
  return {
    description: description === SOURCE_KIND ? `One of ${sourceKinds.join(', ')}.` : description,
    ...(Array.isArray(type) ? { 'x-kubernetes-int-or-string': true } : { type }),
    format,
    default: schema.default,
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, inner(field)])),
    additionalProperties: typeof additionalProperties === 'object' ? inner(additionalProperties) : undefined,
    items: items && inner(items),
  };
}

export function customResourceDefinition(kind: Resource['kind'], sourceKinds: readonly string[]) {
  const { plural, shortName, description, spec, status, columns } = KINDS[kind];
  const properties = {
    apiVersion: { description: 'The group and version of the object.', type: 'string' },
    kind: { description: 'The kind of the object.', type: 'string' },
    metadata: { type: 'object' },
    // Server-side apply turns a spec that loses its last field into null, which only a default gets past.
    spec: { ...structural(spec, sourceKinds), default: {} },
    // Flux and other kstatus readers take an object with no observedGeneration for a healthy one.
    status: { ...structural(status, sourceKinds), default: { observedGeneration: -1 } },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${GROUP}`,
      // Deleting a CRD deletes every object of its kind, so no installer may do that in passing.
      annotations: {
        'helm.sh/resource-policy': 'keep',
        'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
        'kustomize.toolkit.fluxcd.io/prune': 'disabled',
      },
    },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        shortNames: [shortName],
        categories: ['zonewarden'],
      },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: columns,
          selectableFields: kind === 'DNSRecord' ? [{ jsonPath: '.spec.dnsZoneRef.name' }] : undefined,
          schema: { openAPIV3Schema: { description, type: 'object', properties } },
        },
      ],
    },
  };
}
