// The main story on the oldest CoreDNS that a plain zone works on.
import { expect, test } from 'vitest';
import { startSandbox } from '../support/cluster.ts';
import { answers, BAD_PLUGIN, COREFILE, LAB } from '../support/faults.ts';
import { connector, corefileOf, processesOf, reaches, record, remove, serve, zone } from '../support/resources.ts';
import { OLDEST_IMAGE, UNTAGGED_OLDEST_IMAGE } from '../support/sandbox/programs.ts';
import { OLDEST_COREDNS } from '../support/tools.ts';
import { startUpstream } from './upstream.ts';

const overlay = zone('over', { mode: 'Overlay' });

test('attach, change, roll back and restore', async () => {
  const cluster = await startSandbox({ coredns: { corefile: COREFILE, image: OLDEST_IMAGE } });
  await cluster.install();
  const stream = await cluster.streamQueries(undefined, { perSecond: 20 });
  await serve(cluster, ...LAB);
  const pods = await cluster.rolledOut();
  expect(await cluster.logs(pods[0])).toContain(`CoreDNS-${OLDEST_COREDNS}`);
  expect(await answers(cluster, 'www.lab.example')).toEqual(['192.0.2.10', '192.0.2.10']);

  await cluster.api.apply(connector({ corednsZoneEnaledPlugins: [BAD_PLUGIN] }));
  await reaches(cluster, connector(), 'UpdateError', /Rolled back/);
  await serve(cluster, connector(), record('www', 'lab', '192.0.2.11'));
  expect(await answers(cluster, 'www.lab.example')).toEqual(['192.0.2.11', '192.0.2.11']);

  await expect(cluster.api.apply(overlay)).rejects.toThrow('needs CoreDNS 1.10.0 or later, and this one is 1.8.4');
  const { address } = await startUpstream('corp.example', ['dc A 203.0.113.1']);
  await serve(cluster, zone('corp', { forwardTo: [address] }));
  expect(await answers(cluster, 'dc.corp.example')).toEqual(['203.0.113.1', '203.0.113.1']);

  await remove(cluster, connector());
  expect(await corefileOf(cluster)).toBe(COREFILE);
  expect(processesOf(await cluster.pods())).toEqual(processesOf(pods));
  const { sent, losses } = await stream.stop();
  expect([sent > 0, losses]).toEqual([true, []]);
});

test('where the tag tells no version, the rollback holds back the overlay alone', async () => {
  const cluster = await startSandbox({ coredns: { corefile: COREFILE, image: UNTAGGED_OLDEST_IMAGE, replicas: 1 } });
  await cluster.install();
  await serve(cluster, ...LAB);
  await cluster.api.apply(overlay);
  await reaches(cluster, connector(), 'UpdateError', /Rolled back.*needs CoreDNS 1.10.0/);
  await reaches(cluster, overlay, 'UpdateError');
  await serve(cluster, zone('later'), record('new', 'later', '192.0.2.12'));
  expect(await answers(cluster, 'new.later.example')).toEqual(['192.0.2.12']);
  expect(await corefileOf(cluster)).not.toContain('view');
});
