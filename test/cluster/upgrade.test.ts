// A cluster as each release left it is upgraded to this checkout.
import { expect, onTestFinished, test } from 'vitest';
import { injectPods, type Installer, installRelease, storeAuthority, storeObjects } from '../releases/replay.ts';
import { manifestsOf, RECORDED_SHAPES, RELEASES, stateOf } from '../releases/state.ts';
import { pathOf, startSandbox } from '../support/cluster.ts';
import { answers, serialOf } from '../support/faults.ts';
import * as resources from '../support/resources.ts';

const { connector, corefileOf, ourConfigMaps, pathTo, processesOf, reaches, record, remove, serve } = resources;
const WAYS: [Installer, string][] = [
  ['kustomize', 'kubeadm'],
  ['helm', 'k3s'],
];

test.each(RELEASES.flatMap((release) => WAYS.map((way) => [release, ...way] as const)))(
  'from %s with %s on %s',
  async (release, installer, shape) => {
    const [state, manifests] = [stateOf(release, shape), manifestsOf(release)];
    const cluster = await startSandbox({ coredns: RECORDED_SHAPES[shape] });
    onTestFinished(() => cluster.stop());
    const crds = manifests.filter(({ kind }) => kind === 'CustomResourceDefinition');
    await installRelease(cluster, installer, crds);
    await storeObjects(cluster, state.objects);
    await injectPods(cluster, state);
    const authority = await storeAuthority(cluster);
    await installRelease(cluster, installer, manifests);

    const processes = processesOf(await cluster.pods());
    const serial = await serialOf(cluster, 'lab.example');
    const streams = await Promise.all(
      [{}, { name: 'docs.lab.example' }, { name: '80.2.0.192.in-addr.arpa', type: 'PTR' }].map((question) =>
        cluster.streamQueries(undefined, { perSecond: 10, ...question }),
      ),
    );

    if (installer === 'kustomize') await cluster.kubectl(['apply', '-k', 'deploy/cluster-wide']);
    else await cluster.helm(['upgrade', 'zonewarden', 'deploy/chart', '-n=kube-system', '--set=clusterWide=true']);
    await cluster.installed();
    // Only the new agent can report on a new zone, and by then it has been through the others.
    await serve(cluster, resources.zone('new'), record('fresh', 'new', '192.0.2.1'));
    for (const object of state.objects.filter(({ kind }) => kind.startsWith('DNS')))
      await reaches(cluster, object, object.kind === 'DNSRecord' ? 'Ready' : 'Active');
    for (const object of state.objects.filter(({ metadata }) => /^coredns-(zone|original)/.test(metadata.name)))
      expect((await cluster.api.get(pathTo(object))).data).toEqual(object.data);
    expect(await serialOf(cluster, 'lab.example')).toBe(serial);

    await serve(cluster, record('www', 'lab', '192.0.2.11'));
    expect(await answers(cluster, 'docs.lab.example')).toEqual(['192.0.2.11', '192.0.2.11']);
    expect(await serialOf(cluster, 'lab.example')).toBeGreaterThan(serial);
    expect((await cluster.api.get(pathOf('Secret', 'zonewarden-ca'))).data).toEqual(authority);
    for (const stream of streams) {
      const { sent, losses } = await stream.stop();
      expect([sent > 0, losses]).toEqual([true, []]);
    }

    await remove(cluster, connector());
    expect(await corefileOf(cluster)).toBe(state.corefile);
    for (const role of ['slot', 'backup', 'import']) expect(await ourConfigMaps(cluster, role)).toEqual([]);
    expect(processesOf(await cluster.pods())).toEqual(processes);
  },
  300_000,
);
