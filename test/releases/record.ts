// `npm run record-release -- NAME`: keeps what this checkout leaves in a cluster, for the upgrade test of later ones.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stringify } from 'yaml';
import { ingress } from '../cluster/source-objects.ts';
import { type KubeObject, pathOf, startSandbox } from '../support/cluster.ts';
import { untilAnswered } from '../support/faults.ts';
import { connector, pathTo, record, serve, zone } from '../support/resources.ts';
import { RECORDED_SHAPES, releaseFile } from './state.ts';

const [release] = process.argv.slice(2);
if (!/^[\w.-]+$/.test(release ?? '')) {
  console.error('Usage: npm run record-release -- NAME');
  process.exit(2);
}

const web = ingress('kube-system/web', ['web.lab.example']);
const RESOURCES = [
  connector({ corednsZoneEnaledPlugins: ['errors', 'cache 60'] }),
  zone('lab', { sources: ['Ingress'], transferTo: ['192.0.2.54'] }),
  zone('reverse', {
    domain: '2.0.192.in-addr.arpa',
    primaryNS: { hostname: 'ns1.lab.example.' },
    reverseFrom: ['lab'],
  }),
  record('www', 'lab', '192.0.2.10'),
  record('docs', 'lab', 'www', { type: 'CNAME', ttl: '30' }),
  record('spf', 'lab', 'v=spf1 -all', { type: 'TXT', name: '@' }),
];

/** Without what the API server makes anew. */
function portable({ apiVersion, kind, metadata, ...body }: KubeObject): KubeObject {
  const { name, namespace, labels, annotations, finalizers, ownerReferences } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations, finalizers, ownerReferences }, ...body };
}

mkdirSync(dirname(releaseFile(release, 'install')), { recursive: true });
for (const [shape, coredns] of Object.entries(RECORDED_SHAPES)) {
  const cluster = await startSandbox({ coredns });
  await cluster.install('deploy/cluster-wide');
  await cluster.api.create(web);
  await cluster.api.patch(`${pathTo(web)}/status`, { status: { loadBalancer: { ingress: [{ ip: '192.0.2.80' }] } } });
  await serve(cluster, ...RESOURCES);
  await untilAnswered(cluster, 'web.lab.example', '192.0.2.80');
  const [{ spec }] = await cluster.rolledOut();
  await serve(cluster, ...RESOURCES);

  const configMaps = (await cluster.api.list(pathOf('ConfigMap')))
    .filter(({ metadata }) => /^(coredns|zonewarden)/.test(metadata.name))
    .map(({ metadata }) => ({ kind: 'ConfigMap', metadata }));
  const stored = await Promise.all([web, ...RESOURCES, ...configMaps].map((one) => cluster.api.get(pathTo(one))));
  const isOurs = ({ name }) => name === 'zonewarden-zones';
  const state = {
    corefile: coredns.corefile,
    objects: stored.map(portable),
    volume: spec.volumes.find(isOurs),
    volumeMount: spec.containers[0].volumeMounts.find(isOurs),
  };
  writeFileSync(releaseFile(release, shape), stringify(state, { lineWidth: 0 }));
  writeFileSync(releaseFile(release, 'install'), await cluster.kubectl(['kustomize', 'deploy/cluster-wide']));
  await cluster.stop();
}
