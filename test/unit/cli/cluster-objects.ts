// A cluster as status, export and restore read it.
import { ownLabels } from '../../../src/api/names.ts';
import { snapshotOf } from '../../../src/cli/cluster/snapshot.ts';
import { planZone } from '../../../src/rules/plan.ts';
import { configMap, HOME } from '../../scenarios/objects.ts';

export const snapshot = (...objects) => snapshotOf(HOME, objects.flat());

/** The object with the status that an agent gives it. */
export function inState(object, reason: string, message = reason, fields = {}) {
  const status = ['Active', 'Ready'].includes(reason) ? 'True' : 'False';
  const conditions = [{ type: 'Ready', status, reason, message, observedGeneration: 1 }];
  return { ...object, metadata: { generation: 1, ...object.metadata }, status: { conditions, ...fields } };
}

/** The zone ConfigMap that the agent writes for these objects. */
export function zoneConfigMap(zone, ...others) {
  const { name } = zone.metadata;
  const file = planZone(zone, snapshot(zone, ...others).inventory).render(7);
  return configMap(`coredns-zone-${name}`, { file }, { labels: ownLabels('zone'), annotations: { DNSZoneRef: name } });
}

export const ourDeployment = (role: string, args: string[] = [], { replicas = 1, ready = replicas } = {}) => ({
  kind: 'Deployment',
  metadata: { name: `zonewarden-${role}`, namespace: HOME },
  spec: { replicas, template: { spec: { containers: [{ args: [role, ...args] }] } } },
  status: { readyReplicas: ready },
});

export const registration = (kind: string, clientConfig: object = { caBundle: 'x', service: { namespace: HOME } }) => ({
  kind: `${kind}WebhookConfiguration`,
  metadata: { name: 'zonewarden' },
  webhooks: [{ clientConfig }],
});

export const installation = (changes = {}) => ({
  namespace: HOME,
  leases: [{ kind: 'Lease', metadata: { name: 'zonewarden-agent' }, spec: { holderIdentity: 'agent-1' } }],
  registrations: [registration('Validating'), registration('Mutating')],
  deployments: [ourDeployment('webhook'), ourDeployment('agent')],
  ...changes,
});
