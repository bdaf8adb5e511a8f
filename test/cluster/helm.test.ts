// One cluster's life under both installers. Each test starts from where the one before it ended.
import { beforeAll, expect, test } from 'vitest';
import { KINDS } from '../../src/api/kinds.ts';
import { GROUP, VERSION } from '../../src/api/names.ts';
import { type Cluster, pathOf, startCluster } from '../support/cluster.ts';
import type { QueryStream } from '../support/query-stream.ts';

const RELEASE = ['zonewarden', 'deploy/chart', '--namespace=kube-system'];
const ZONE_CRD = pathOf('CustomResourceDefinition', `dnszones.${GROUP}`);
const REGISTRATION = pathOf('ValidatingWebhookConfiguration', 'zonewarden');

/** Someone else's CRDs of the same names: another schema, and no Helm metadata. */
const foreignCrds = Object.entries(KINDS).map(([kind, { plural }]) => {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: VERSION, served: true, storage: true, subresources: { status: {} }, schema }],
    },
  };
});

let cluster: Cluster;
let queries: QueryStream;
let zoneUid: string;

beforeAll(async () => {
  cluster = await startCluster({ coredns: { replicas: 1, strategy: { rollingUpdate: { maxUnavailable: 0 } } } });
  queries = await cluster.streamQueries(undefined, { perSecond: 20 });
  await cluster.apply(foreignCrds);
  await cluster.until('the CRDs take objects', () => cluster.kubectl(['apply', '-f', 'deploy/examples']));
  zoneUid = (await cluster.api.get(pathOf('DNSZone', 'lab'))).metadata.uid;
});

const zoneSchema = async () => (await cluster.api.get(ZONE_CRD)).spec.versions[0].schema.openAPIV3Schema;
const caBundle = async () => (await cluster.api.get(REGISTRATION)).webhooks[0].clientConfig.caBundle;
const deployments = async () => (await cluster.api.list(pathOf('Deployment'))).map(({ metadata }) => metadata.name);

async function expectAnswer(address: string) {
  await cluster.kubectl(['wait', '--for=condition=Ready', 'dnsrecord/www', '--timeout=120s']);
  expect((await cluster.query('www.lab.example')).values).toEqual([address]);
}

/** Spares the test the pods' shutdown delay, and the expiry of a Lease whose holder lost its account first. */
async function hurryRemoval(components = 'webhook,agent,serve') {
  const pods = `${pathOf('Pod')}?labelSelector=${encodeURIComponent(`app.kubernetes.io/component in (${components})`)}`;
  await cluster.until('the pods are being deleted', async () =>
    (await cluster.api.list(pods)).every(({ metadata }) => metadata.deletionTimestamp),
  );
  await cluster.api.delete(pods, { gracePeriodSeconds: 0 });
  await cluster.api.delete(pathOf('Lease', 'zonewarden-agent'));
}

async function expectOnlyZonesLeft(address: string) {
  await hurryRemoval();
  const kinds = 'deploy,svc,sa,pdb,roles,rolebindings,clusterroles,clusterrolebindings,validatingadmissionpolicies';
  const ours = [`${kinds},validatingwebhookconfigurations,mutatingwebhookconfigurations`, '-A', '-o=name'];
  const left = await cluster.kubectl(['get', ...ours, '-l', 'app.kubernetes.io/name=zonewarden']);
  // Kubernetes 1.30 prints an empty list of policies as one with no name.
  expect(left.replace(/^\S+policylist\S+<unknown>\n/, '')).toBe('');
  for (const crd of await cluster.api.list(pathOf('CustomResourceDefinition')))
    expect(crd.metadata.deletionTimestamp).toBeUndefined();
  expect((await cluster.api.get(pathOf('DNSZone', 'lab'))).metadata.uid).toBe(zoneUid);
  expect((await cluster.query('www.lab.example')).values).toEqual([address]);
}

test('Helm installs nothing over existing CRDs until it is told to take them', async () => {
  const { code, stderr } = await cluster.tryHelm(['install', ...RELEASE]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('cannot be imported into the current release')]);
  expect(await deployments()).toEqual(['coredns']);
});

test('Helm adopts the CRDs, and the zone that they held is served', async () => {
  await cluster.helm(['install', ...RELEASE, '--take-ownership', '--force-conflicts', '--set=webhook.replicas=1']);
  await cluster.installed();
  expect((await zoneSchema()).description).toBe(KINDS.DNSZone.description);
  await expectAnswer('192.0.2.10');
});

test("the CRDs survive the deletion of their former owner's file", async () => {
  const { stderr } = await cluster.tryKubectl(['delete', '--wait=false', '-f', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: foreignCrds }),
  });
  expect(stderr.match(/This CRD is kept/g)).toHaveLength(3);
});

test('an upgrade to `serve` upgrades the CRDs, keeps the CA and confines the one account', async () => {
  const bundle = await caBundle();
  // As an earlier version of the chart would have left it.
  const description = '/spec/versions/0/schema/openAPIV3Schema/description';
  await cluster.api.patch(`${ZONE_CRD}?fieldManager=earlier`, [
    { op: 'replace', path: description, value: 'Earlier.' },
  ]);

  const values = '--set=serve=true,clusterWide=true,networkPolicy.enabled=true,webhook.replicas=1';
  await cluster.helm(['upgrade', ...RELEASE, '--force-conflicts', values]);
  await hurryRemoval('webhook,agent');
  await cluster.installed();
  expect(await deployments()).toEqual(['coredns', 'zonewarden']);
  expect((await zoneSchema()).description).toBe(KINDS.DNSZone.description);
  expect(await caBundle()).toBe(bundle);

  await cluster.api.patch(pathOf('DNSRecord', 'www'), { spec: { record: { value: '192.0.2.11' } } });
  await expectAnswer('192.0.2.11');

  const serve = cluster.api.as('system:serviceaccount:kube-system:zonewarden');
  const change = (path: string, field: string, value: unknown) =>
    serve.patch(`${path}?dryRun=All`, [{ op: 'replace', path: field, value }]);
  await expect(
    change(pathOf('Deployment', 'coredns'), '/spec/template/spec/containers/0/image', 'evil'),
  ).rejects.toThrow('zonewarden-agent-workloads');
  await expect(change(REGISTRATION, '/webhooks/0/failurePolicy', 'Ignore')).rejects.toThrow(
    'zonewarden-webhook-registrations',
  );
});

test('the API server takes what the other values render', async () => {
  const values = '--set=hostNetwork=true,tlsSecret=mine,image.pullSecrets={pull},namespaces={default,kube-public}';
  const manifest = await cluster.helm(['template', ...RELEASE, values]);
  const output = await cluster.apply(manifest, ['--server-side', '--force-conflicts', '--dry-run=server']);
  expect(output).toContain('deployment.apps/zonewarden-webhook');
});

test('`helm uninstall` keeps the CRDs and the zones, and CoreDNS goes on answering', async () => {
  await cluster.helm(['uninstall', 'zonewarden', '--namespace=kube-system']);
  await expectOnlyZonesLeft('192.0.2.11');
});

test('the kustomization adopts the CRDs, and nothing that we write shows as drift', async () => {
  await cluster.install();
  await cluster.api.patch(pathOf('DNSRecord', 'www'), { spec: { record: { value: '192.0.2.10' } } });
  await expectAnswer('192.0.2.10');
  const before = await cluster.api.get(REGISTRATION);
  await cluster.kubectl(['apply', '-k', 'deploy']);
  expect(await cluster.api.get(REGISTRATION)).toEqual(before);
  // Server-side, as Flux compares.
  const diff = ['diff', '--server-side', '--force-conflicts', '--field-manager=gitops'];
  const { code, stdout } = await cluster.tryKubectl([...diff, '-k', 'deploy']);
  // Kubernetes 1.30 drops selectableFields from a CRD, and counts that as a new generation.
  const isOldest = (await cluster.api.get('/version')).minor === '30';
  expect([code, stdout.match(/^[-+] +\w+/gm)]).toEqual(isOldest ? [1, ['-  generation', '+  generation']] : [0, null]);
  expect(await cluster.tryKubectl([...diff, '-f', 'deploy/examples'])).toMatchObject({ code: 0, stdout: '' });
});

test('`kubectl delete -k deploy` removes all but the CRDs, and does not wait for a finalizer', async () => {
  expect((await cluster.api.get(pathOf('DNSConnector', 'coredns'))).metadata.finalizers).toHaveLength(1);
  const { code, stderr } = await cluster.tryKubectl(['delete', '-k', 'deploy']);
  expect([code, stderr.match(/This CRD is kept/g)?.length]).toEqual([1, 3]);
  await expectOnlyZonesLeft('192.0.2.10');
});

test('a CoreDNS pod made afterwards starts, and no query for a cluster name was lost', async () => {
  await cluster.kubectl(['rollout', 'restart', 'deployment/coredns']);
  await cluster.rolledOut();
  expect((await cluster.query('www.lab.example')).rcode).toBe('SERVFAIL');
  const { sent, losses } = await queries.stop();
  expect(sent).toBeGreaterThan(0);
  expect(losses).toEqual([]);
});
