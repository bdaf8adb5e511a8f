// Our blocks beside what the user already runs. Each test has a namespace of its own, and all run at once.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { beforeAll, test } from 'vitest';
import { SYSTEM } from '../support/api.ts';
import { kubeadmCorefile, pathOf, type Sandbox, startSandbox } from '../support/cluster.ts';
import { addShape, SHAPES } from '../support/distributions.ts';
import { ask } from '../support/dns-client.ts';
import { answers, COREFILE, hasZoneVolume } from '../support/faults.ts';
import { waitLongerForInjection } from '../support/install.ts';
import { connector, corefileOf, eventsOf, pathTo, record, remove, serve, zone } from '../support/resources.ts';
import { systemTool } from '../support/tools.ts';
import { startNsd } from './nsd.ts';

const WWW = '192.0.2.10';
const SOCKETS = 3;
const k3s = SHAPES.k3s.coredns;
const importFirst = `import /etc/coredns/custom/*.server\n${kubeadmCorefile({ reload: '2s 1s', extra: [`multisocket ${SOCKETS}`] })}`;
const SITES = {
  twins: { corefile: COREFILE },
  k3s,
  sockets: { ...k3s, corefile: importFirst },
  // Nothing but the connector says that this is a CoreDNS, so until then no cache keeps its Corefile.
  unusual: { corefile: COREFILE, name: 'resolver', configMap: 'settings', replicas: 0 },
  // Only the tag tells that it has `view`.
  primary: { corefile: COREFILE, image: 'sandbox.test/coredns:v1.14.7' },
};

let cluster: Sandbox;
const sites = {};

beforeAll(async () => {
  cluster = await startSandbox({ coredns: false });
  const names = Object.keys(SITES);
  await Promise.all(names.map(async (name) => (sites[name] = await addShape(cluster, { coredns: SITES[name] }, name))));
  const values = `serve=true,webhook.replicas=1,namespaces={${names.join()}}`;
  await cluster.helm(['install', 'zonewarden', 'deploy/chart', `--namespace=${SYSTEM}`, `--set=${values}`]);
  await waitLongerForInjection(cluster);
  await cluster.installed();
});

const www = (namespace: string, address = WWW) => record('www', 'lab', address, {}, namespace);
const serveLab = (wanted, spec = {}, namespace = wanted.metadata.namespace) =>
  serve(cluster, wanted, zone('lab', spec, namespace), www(namespace));

test.concurrent('a second workload on the same Corefile gets the volume, and counts for Ready', async ({ expect }) => {
  const twin = await cluster.addCoredns({
    name: 'twin',
    namespace: 'twins',
    configMap: 'coredns',
    corefile: COREFILE,
    replicas: 1,
  });
  const ours = connector({ corednsDeployment: { name: 'coredns' } }, 'coredns', 'twins');
  await serveLab(ours);
  const pods = [...(await cluster.rolledOut(sites['twins'])), ...(await cluster.rolledOut(twin))];
  expect(pods.map(hasZoneVolume)).toEqual([true, true]);
  expect(await eventsOf(cluster, ours, 'Restarting')).toHaveLength(2);

  await serve(cluster, www('twins', '192.0.2.11'));
  for (const site of [twin, sites['twins']])
    expect(await answers(cluster, 'www.lab.example', site)).toEqual(['192.0.2.11']);
  const { replicas } = (await cluster.api.get(pathTo(ours))).status;
  expect(replicas.map(({ pod }) => pod).toSorted()).toEqual(pods.map(({ metadata }) => metadata.name).toSorted());

  await remove(cluster, ours);
  expect(await answers(cluster, 'www.lab.example', twin)).not.toContain('192.0.2.11');
  expect(await corefileOf(cluster, 'coredns', 'twins')).toBe(COREFILE);
});

test.concurrent(
  'on k3s an empty file of ours ends the log line for *.override, and goes with us',
  async ({ expect }) => {
    const ours = connector({}, 'coredns', 'k3s');
    const custom = () => cluster.api.find(pathOf('ConfigMap', 'coredns-custom', 'k3s'));
    const complaints = async (pod) => (await cluster.logs(pod)).match(/No files matching import glob/g)?.length ?? 0;
    expect(await complaints((await cluster.rolledOut(sites['k3s']))[0])).toBeGreaterThan(0);

    await serveLab(ours);
    expect(Object.keys((await custom()).data)).toEqual(['zonewarden.override', 'zonewarden.server']);
    const { namespace } = (await custom()).metadata;
    const asAgent = cluster.api.as('system:serviceaccount:kube-system:zonewarden');
    await expect(
      asAgent.patch(pathOf('ConfigMap', 'coredns-custom', namespace), { data: { 'zonewarden.override': '#\nlog\n' } }),
    ).rejects.toThrow('may hold only a comment');
    const [pod] = await cluster.rolledOut(sites['k3s']);
    const before = await complaints(pod);
    // To take up a new zone, CoreDNS has to expand every import again.
    await serve(cluster, zone('second', {}, 'k3s'));
    expect(await complaints(pod)).toBe(before);

    await remove(cluster, ours);
    expect(await custom()).toBeUndefined();
  },
);

/** How many UDP sockets are bound to the pod's DNS port. */
async function socketsOf(pod): Promise<number> {
  const { host, port } = await cluster.backend.route(pod.status.podIP, 53);
  const address = Buffer.from(host.split('.').map(Number).reverse()).toString('hex');
  const local = `${address}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
  return readFileSync('/proc/net/udp', 'utf8').split(`: ${local} `).length - 1;
}

test.concurrent("blocks that are imported above the main one leave the user's multisocket on", async ({ expect }) => {
  const ours = connector({}, 'coredns', 'sockets');
  await serveLab(ours);
  const [pod] = await cluster.rolledOut(sites['sockets']);
  // During a reload the old sockets and the new are both open.
  await expect.poll(() => socketsOf(pod), { timeout: 20_000 }).toBe(SOCKETS);
  expect(await answers(cluster, 'www.lab.example', sites['sockets'])).toEqual([WWW]);
  expect((await cluster.api.get(pathTo(ours))).status.warnings).toEqual([
    expect.stringContaining('Move the import to the end'),
  ]);
});

test.concurrent('a Corefile that no cache had reason to keep is read when a connector names it', async ({ expect }) => {
  const site = sites['unusual'];
  const containers = '/spec/template/spec/containers/0';
  await cluster.api.patch(pathOf('Deployment', site.name, 'unusual'), [
    { op: 'replace', path: `${containers}/name`, value: 'server' },
    { op: 'replace', path: `${containers}/image`, value: 'sandbox.test/monitored-coredns:1' },
    { op: 'replace', path: '/spec/replicas', value: 1 },
  ]);
  await cluster.rolledOut(site);
  // Each cache takes the ConfigMap in anew, now that no workload looks like CoreDNS.
  const Corefile = `${COREFILE}mine.example:53 {\n  whoami\n}\n`;
  await cluster.api.patch(pathOf('ConfigMap', site.configMap, 'unusual'), { data: { Corefile } });
  const unnamed = await cluster.tryApply(connector({}, 'coredns', 'unusual'), ['--dry-run=server']);
  expect(unnamed.stderr).toContain('no workload in this namespace runs CoreDNS');

  const ours = connector({ corednsDeployment: { name: site.name } }, 'coredns', 'unusual');
  expect(await cluster.tryApply(ours)).toMatchObject({ code: 0, stderr: '' });
  await serveLab(ours);
  expect(await answers(cluster, 'www.lab.example', site)).toEqual([WWW]);
  await expect(cluster.api.apply(zone('mine', {}, 'unusual'))).rejects.toThrow('already serves "mine.example"');
  await remove(cluster, ours);
  expect(await corefileOf(cluster, site.configMap, 'unusual')).toBe(Corefile);
});

test.concurrent('silent secondaries hold no change up, and NSD is still served', async ({ expect, onTestFinished }) => {
  const site = sites['primary'];
  await serve(cluster, connector({}, 'coredns', 'primary'));
  const [pod] = await cluster.rolledOut(site);
  const primary = await cluster.backend.route(pod.status.podIP, 53);
  const nsd = { host: primary.host.replace(/\d+\.\d+$/, '0.3'), port: 15353 };
  const silent = Array.from({ length: 12 }, () => createSocket('udp4').bind(0, nsd.host));
  onTestFinished(() => silent.forEach((socket) => socket.close()));
  const notified = new Set<number>();
  await Promise.all(silent.map((socket) => once(socket, 'listening')));
  // As the server block lists them.
  silent.sort((a, b) => a.address().port - b.address().port);
  for (const [at, socket] of silent.entries()) socket.on('message', () => notified.add(at));
  const transferTo = [nsd, ...silent.map((socket) => socket.address())].map(({ port }) => `${nsd.host}:${port}`);
  await serve(cluster, www('primary'), zone('lab', { transferTo }, 'primary'));

  if (systemTool('nsd')) startNsd(cluster.folder, nsd, 'lab.example', primary, onTestFinished);
  const nsdHas = async (address: string) =>
    systemTool('nsd') &&
    cluster.until(`NSD has ${address}`, async () => (await ask(nsd, 'www.lab.example')).values[0] === address);
  await nsdHas(WWW);
  await serve(cluster, www('primary', '192.0.2.11'));
  await nsdHas('192.0.2.11');

  // CoreDNS notifies them in turn, so while the last has heard nothing it is still busy with the change before.
  await serve(cluster, www('primary', '192.0.2.12'));
  expect(await answers(cluster, 'www.lab.example', site)).toEqual(['192.0.2.12']);
  expect([notified.has(0), notified.has(silent.length - 1)]).toEqual([true, false]);
  expect((await cluster.query('lab.example', 'AXFR', { tcp: true, pod })).answers).toEqual([]);
});
