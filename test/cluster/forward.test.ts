// A domain is sent to other servers.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kubeadmCorefile, type Sandbox, startSandbox } from '../support/cluster.ts';
import { untilAnswered } from '../support/faults.ts';
import { connector, corefileOf, processesOf, reaches, record, remove, serve, zone } from '../support/resources.ts';
import { Server } from '../unit/coredns/server.ts';
import { startUpstream } from './upstream.ts';
import { statusOf } from './zonewarden.ts';

const forwarded = (name: string, forwardTo: string[], more = {}) => ({
  ...zone(name),
  spec: { domain: `${name}.example`, connectorName: 'coredns', forwardTo, ...more },
});

let cluster: Sandbox, upstream, processes: string[];
const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

beforeAll(async () => {
  upstream = await startUpstream(
    'corp.example',
    ['dc A 203.0.113.1', 'wiki A 203.0.113.2', 'dc TXT secret', 'slow 600 A 203.0.113.3'],
    (one) => cleanUps.push(one),
  );
  const extra = ['acl {', '  block type TXT', '}'];
  cluster = await startSandbox({ coredns: { corefile: kubeadmCorefile({ reload: '2s 1s', lameduck: false, extra }) } });
  await cluster.install();
  await serve(cluster, connector());
  processes = processesOf(await cluster.rolledOut());
});

test("a stub domain is answered when Active, through the main block's acl and cache", async () => {
  await serve(
    cluster,
    forwarded('corp', [upstream.address], { forwardOptions: { policy: 'sequential', forceTCP: true } }),
  );
  for (const pod of await cluster.readyPods())
    expect((await cluster.query('dc.corp.example', 'A', { pod })).values).toEqual(['203.0.113.1']);
  expect((await cluster.query('dc.corp.example', 'TXT')).rcode).toBe('REFUSED');
  expect((await cluster.query('slow.corp.example')).answers[0]['ttl']).toBeLessThanOrEqual(30);
  expect(await corefileOf(cluster)).not.toContain('view');
});

test('a record overrides one name of it, and gives it back', async () => {
  const wiki = record('wiki', 'corp', '192.0.2.2');
  await serve(cluster, wiki);
  expect((await cluster.query('wiki.corp.example')).values).toEqual(['192.0.2.2']);
  expect((await cluster.query('dc.corp.example')).values).toEqual(['203.0.113.1']);
  await remove(cluster, wiki);
  await untilAnswered(cluster, 'wiki.corp.example', '203.0.113.2');
  expect(Number((await reaches(cluster, zone('corp'), 'Active')).status.currentZoneSerial)).toBeLessThan(4e9);
});

test('the Service of this CoreDNS is refused', async () => {
  await expect(cluster.api.apply(forwarded('loop', [await cluster.dnsAddress()]))).rejects.toThrow(
    /spec.forwardTo: .* is this CoreDNS/,
  );
});

test('servers that do not answer are reported until one does, and nothing is rolled back', async () => {
  const server = new Server();
  const dead = forwarded('dead', [`${server.host}:${server.port}`]);
  await serve(cluster, dead);
  await reaches(cluster, dead, 'Active', /none of the servers in forwardTo answers/);
  expect((await statusOf(cluster)).notes.join()).toContain('DNSZone kube-system/dead: none of the servers');
  expect((await reaches(cluster, connector(), 'Active')).status.corefile.rejected).toBeUndefined();
  await server.start(`.:${server.port} {\n bind ${server.host}\n template ANY ANY {\n rcode NXDOMAIN\n }\n}\n`);
  expect((await reaches(cluster, dead, 'Active', /serves the current/)).status.warnings).toBeUndefined();
});

test('a loop through another server fails its own queries, and no cluster name', async () => {
  const [pod] = await cluster.readyPods();
  const back = await cluster.backend.route(pod.status.podIP, 53);
  const server = new Server();
  await server.start(`.:${server.port} {\n bind ${server.host}\n forward . ${back.host}:${back.port}\n}\n`);
  await serve(cluster, forwarded('loop', [`${server.host}:${server.port}`]));
  const stream = await cluster.streamQueries();
  for (let round = 0; round < 10; round++) {
    const { rcode } = await cluster.query(`a${round}.loop.example`, 'A', { pod, timeoutMs: 10_000 });
    expect(['REFUSED', 'SERVFAIL']).toContain(rcode);
  }
  expect((await stream.stop()).losses).toEqual([]);
  expect(processesOf(await cluster.pods())).toEqual(processes);
});
