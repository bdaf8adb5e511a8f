import type { V1Node } from '@kubernetes/client-node';
import type { KubeObject } from '../coredns/objects.ts';
import { metadataShape, present } from './annotations.ts';
import { contributeHosts, NOTHING } from './hosts.ts';
import type { SourceKind } from './kind.ts';
import { trimTo, type Shape } from './trim.ts';

type Node = KubeObject<'Node', V1Node, 'spec' | 'status'>;

/** Not `hostname`: a kubelet can annotate its own Node, and would then choose any name in the zone. */
const annotations = ['target', 'ttl'];

const SHAPE: Shape = {
  metadata: metadataShape(annotations),
  spec: { unschedulable: 'boolean' },
  status: { addresses: [{ type: 'string', address: 'string' }] },
};

function addressesOf({ status }: Node): string[] {
  const ofType = (wanted: string) =>
    present(status?.addresses?.filter(({ type }) => type === wanted).map(({ address }) => address));
  const external = ofType('ExternalIP');
  return external.length > 0 ? external : ofType('InternalIP');
}

export const NODE = {
  kind: 'Node',
  apiVersion: 'v1',
  plural: 'nodes',
  clusterScoped: true,
  dependsOn: [],
  annotations,
  trim: (node: Node) => trimTo(SHAPE, { ...node, metadata: { ...node.metadata, namespace: '' } }),
  contribute(node, context) {
    if (node.spec?.unschedulable) return NOTHING;
    const { name } = node.metadata;
    const contribution = contributeHosts(
      node,
      [{ hosts: [[name, 'metadata.name']], targets: [addressesOf(node), 'status.addresses'] }],
      context,
    );
    return { ...contribution, sets: contribution.sets.map((set) => ({ ...set, relative: !name.includes('.') })) };
  },
} as const satisfies SourceKind<Node>;
