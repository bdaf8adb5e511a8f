import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AGENT, type Cluster, pathOf, startCluster, WEBHOOK } from '../support/cluster.ts';
import { hasZoneVolume } from '../support/faults.ts';
import { connector, corefileOf, processesOf, reaches, record, remove, serve, zone } from '../support/resources.ts';
import { expectAnswer, expectChangeGoesThrough, expectClusterNames, restarts, serveLab, WWW } from './steps.ts';

const installers = {
  'kubectl apply -k': (cluster: Cluster) => cluster.install(),
  'helm install': async (cluster: Cluster) => {
    await cluster.helm(['install', 'zonewarden', 'deploy/chart', '--namespace', 'kube-system']);
    await cluster.installed();
  },
};

describe.each(Object.keys(installers))('after %s', (installer) => {
  let cluster: Cluster, original, attached;

  const deployment = () => cluster.api.get(pathOf('Deployment', 'coredns'));
  const rollouts = async () => Number((await deployment()).metadata.annotations['deployment.kubernetes.io/revision']);
  const expectSamePods = async () => expect(processesOf(await cluster.pods())).toEqual(processesOf(attached));

  beforeAll(async () => {
    cluster = await startCluster();
    original = { corefile: await corefileOf(cluster), rollouts: await rollouts() };
    await installers[installer](cluster);
  });
  afterAll(() => cluster?.stop());

  test('a mistake is refused, with its field', async () => {
    const { code, stderr } = await cluster.tryApply(record('typo', 'lab', '192.0.2.300'));
    expect(code).toBe(1);
    expect(stderr).toMatch(/spec\.record\.value: .*192\.0\.2\.300/);
  });

  test('one rolling restart gives the pods the volume, and the DNS Service answers', async () => {
    expect((await cluster.pods()).some(hasZoneVolume)).toBe(false);
    const stream = await cluster.streamQueries(undefined, { perSecond: 2 });
    attached = await serveLab(cluster);
    expect((await stream.stop()).losses).toEqual([]);

    await expectAnswer(cluster, WWW.name, WWW.address);
    expect(attached.every(hasZoneVolume)).toBe(true);
    expect(await rollouts()).toBe(original.rollouts + 1);
    expect(hasZoneVolume((await deployment()).spec.template)).toBe(false);
  });

  test('a changed record is answered as soon as it is Ready, with no restart', async () => {
    await expectChangeGoesThrough(cluster, '192.0.2.11');
    await expectSamePods();
  });

  test('so is a new zone', async () => {
    await serve(cluster, zone('second'), record('host', 'second', '192.0.2.12'));
    await expectAnswer(cluster, 'host.second.example', '192.0.2.12');
    await expectSamePods();
  });

  test('so are an override and a forwarded domain', async () => {
    const forwarded = zone('corp', { forwardTo: ['127.0.0.1:9'] });
    const records = [record('wiki', 'public', '192.0.2.13'), record('dc', 'corp', '192.0.2.14')];
    await serve(cluster, zone('public', { mode: 'Overlay' }), forwarded, ...records);
    await expectAnswer(cluster, 'wiki.public.example', '192.0.2.13');
    await expectAnswer(cluster, 'dc.corp.example', '192.0.2.14');
    await reaches(cluster, forwarded, 'Active', /none of the servers/);
    await expectSamePods();
  });

  test('deleting the connector gives the Corefile back, byte for byte', async () => {
    expect(await corefileOf(cluster)).toContain('lab.example');
    await remove(cluster, connector());
    expect(await corefileOf(cluster)).toBe(original.corefile);
    await expectClusterNames(cluster);
  });

  test('our pods did all that with no root, no writable root and no crash', async () => {
    const pods = [...(await cluster.pods(WEBHOOK)), ...(await cluster.pods(AGENT))];
    expect(restarts(pods)).toEqual([0, 0, 0]);
    for (const { spec } of pods) {
      expect(spec.securityContext.runAsNonRoot).toBe(true);
      expect(spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
    }
  });
});
