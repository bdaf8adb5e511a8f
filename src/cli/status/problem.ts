// Why a connector, zone or record is not Ready, and what to do about it.
import { isReady, readyCondition } from '../../api/conditions.ts';
import type { Resource } from '../../api/kinds.ts';
import { keyOf } from '../../api/names.ts';
import type { Inventory } from '../../store/inventory.ts';

export interface Problem {
  /** Such as `DNSZone kube-system/lab`, or `agent`. */
  subject: string;
  cause: string;
  next: string;
}

/** The reason of the Ready condition, where that is about the object as it is now. */
export function stateOf(object: Resource): string {
  if (object.metadata.deletionTimestamp) return 'Deleting';
  const ready = readyCondition(object);
  return ready && ready.observedGeneration === object.metadata.generation ? ready.reason : 'Unknown';
}

export const isHealthy = (object: Resource): boolean => isReady(object) && !object.metadata.deletionTimestamp;

const kubectl = (verb: string, { kind, metadata }: Resource) =>
  `kubectl -n ${metadata.namespace} ${verb} ${kind.toLowerCase()} ${metadata.name}`;

function causeOf(object: Resource): string {
  const { deletionTimestamp, finalizers = [], generation = 0 } = object.metadata;
  if (deletionTimestamp) return `It was deleted at ${deletionTimestamp}, and waits for: ${finalizers.join(', ')}.`;
  const ready = readyCondition(object);
  if (!ready) return 'It has no status: no agent has seen it.';
  if (ready.observedGeneration === undefined) return 'Its status was not written by Zonewarden.';
  if (ready.observedGeneration === generation) return ready.message;
  return `Its status is of generation ${ready.observedGeneration}, and no agent has seen generation ${generation}.`;
}

/** For an object that is Pending or Updating: what it waits for. */
function waitingStep(object: Resource, inventory: Inventory): string {
  const { namespace } = object.metadata;
  if (object.kind === 'DNSConnector') {
    const { kind = 'Deployment', workload } = object.status?.attachment ?? {};
    const look = workload ? `kubectl -n ${namespace} describe ${kind.toLowerCase()} ${workload}` : undefined;
    return `If this lasts, look at the CoreDNS pods and the Events: ${look ?? kubectl('describe', object)}`;
  }
  const above =
    object.kind === 'DNSZone'
      ? inventory.connector(namespace, object.spec.connectorName ?? '')
      : inventory.zoneOf(object);
  if (above) {
    return isHealthy(above)
      ? `If this lasts, read its Events: ${kubectl('describe', object)}`
      : `Mend ${above.kind} ${keyOf(above)} first.`;
  }
  const [kind, field] = object.kind === 'DNSZone' ? ['DNSConnector', 'connectorName'] : ['DNSZone', 'dnsZoneRef'];
  return `Create its ${kind}, or name another in spec.${field}: ${kubectl('edit', object)}`;
}

/** `agentStep`: what to do about an object that the agent has not dealt with. */
function nextStep(object: Resource, inventory: Inventory, agentStep: string): string {
  const state = stateOf(object);
  if (state === 'Unknown') return agentStep;
  if (state === 'Deleting')
    return `${agentStep} If Zonewarden is gone for good, run: zonewarden restore -n ${object.metadata.namespace}`;
  if (state === 'Pending' || state === 'Updating') return waitingStep(object, inventory);
  return `Correct what the cause names, there or with: ${kubectl('edit', object)}`;
}

export function problemOf(object: Resource, inventory: Inventory, agentStep: string): Problem {
  const subject = `${object.kind} ${keyOf(object)}`;
  return { subject, cause: causeOf(object), next: nextStep(object, inventory, agentStep) };
}
