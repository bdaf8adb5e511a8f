// The main story on the oldest CoreDNS that a plain zone works on.
import { expect, test } from 'vitest';
import { startSandbox } from '../support/cluster.ts';
import { answers, BAD_PLUGIN, COREFILE, LAB } from '../support/faults.ts';
import { connector, corefileOf, processesOf, reaches, record, remove, serve } from '../support/resources.ts';
import { OLDEST_IMAGE } from '../support/sandbox/programs.ts';
import { OLDEST_COREDNS } from '../support/tools.ts';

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

  await remove(cluster, connector());
  expect(await corefileOf(cluster)).toBe(COREFILE);
  expect(processesOf(await cluster.pods())).toEqual(processesOf(pods));
  const { sent, losses } = await stream.stop();
  expect([sent > 0, losses]).toEqual([true, []]);
});
