// The order of a connector's steps.
import { expect, test, vi } from 'vitest';
import { ApiError } from '../../../src/kube/transport.ts';
import { configMap, COREFILE, record, zone } from '../../scenarios/objects.ts';
import { Rig } from './rig.ts';

const COREFILE_WRITE = 'patch ConfigMap/coredns';

async function serving() {
  const rig = new Rig();
  rig.inventory.store(zone('lab'));
  rig.runPod();
  await rig.settle();
  return rig;
}

const change = (rig, spec) =>
  rig.inventory.store({ ...rig.connector, spec, metadata: { ...rig.connector.metadata, generation: 2 } });

test('the first pass makes all undoable, then writes files, the backup and the blocks, and restarts last', async () => {
  const rig = new Rig();
  rig.inventory.store(zone('lab'));
  rig.runPod({ injected: false });
  expect((await rig.pass()).writes).toEqual([
    'patch DNSConnector/coredns',
    'persist',
    'create ConfigMap/slot-0',
    'create ConfigMap/coredns-original-configmap',
    COREFILE_WRITE,
    'try DNSConnector/coredns',
    'patch Deployment/coredns',
    'persist',
  ]);
  expect(rig.corefile).toContain('zonewarden.invalid');
  expect(rig.corefile, 'a pod without the volume would answer SERVFAIL').not.toContain('lab.example');

  rig.runPod();
  await rig.settle();
  expect(rig.corefile).toContain('lab.example');
  expect(rig.outcome).toMatchObject({ conditions: [], obstacle: undefined });
});

test('a pass with nothing new writes nothing, and a record changes only a slot', async () => {
  const rig = await serving();
  expect(await rig.pass()).toEqual({ writes: [] });
  rig.inventory.store(record('www', ['www', 'A', '192.0.2.1']));
  expect((await rig.pass()).writes).toEqual(['patch ConfigMap/slot-0']);
});

test("a zone's file arrives before its block, and leaves only when the pods have lost the block", async () => {
  const rig = await serving();
  await vi.advanceTimersByTimeAsync(60_000);
  rig.inventory.store(zone('new'));
  expect((await rig.pass()).writes).toEqual(['create ConfigMap/slot-1', COREFILE_WRITE]);
  await rig.settle();

  await vi.advanceTimersByTimeAsync(60_000);
  rig.inventory.remove(zone('new'));
  expect((await rig.pass()).writes).toEqual([COREFILE_WRITE]);
  expect((await rig.pass()).writes).toEqual([]);
  await rig.load();
  expect((await rig.pass()).writes).toEqual(['delete ConfigMap/slot-1']);
});

test('a revision that no pod takes up is rolled back at the timeout, even while the slots cannot be written', async () => {
  const rig = await serving();
  await vi.advanceTimersByTimeAsync(60_000);
  const before = rig.corefile;
  change(rig, { corednsZoneEnaledPlugins: ['log'] });
  const { writes, afterMs } = await rig.pass();
  expect([writes, afterMs]).toEqual([[COREFILE_WRITE], 120_001]);
  await vi.advanceTimersByTimeAsync(119_000);
  expect((await rig.pass()).writes).toEqual([]);

  await vi.advanceTimersByTimeAsync(1001);
  rig.inventory.store(record('www', ['www', 'A', '192.0.2.1']));
  rig.refuse = (write) => (write.includes('slot') ? new ApiError(403, 'quota') : undefined);
  expect(await rig.pass()).toMatchObject({ writes: ['persist', COREFILE_WRITE], error: { message: 'quota' } });
  expect([rig.corefile, rig.events]).toEqual([before, ['RecordsChanged', 'RolledBack']]);
});

test('a manager that keeps removing our blocks gets three repairs at once, and then has to wait', async () => {
  const rig = await serving();
  const repairs = [];
  for (let round = 0; round < 4; round++) {
    rig.inventory.store(configMap('coredns', { Corefile: COREFILE }));
    repairs.push(await rig.pass());
  }
  expect(repairs.map(({ writes }) => writes.length)).toEqual([1, 1, 1, 0]);
  await vi.advanceTimersByTimeAsync(repairs[3].afterMs);
  expect((await rig.pass()).writes).toEqual([COREFILE_WRITE]);
});

test('a deletion undoes it all in reverse, and waits for the pods in between', async () => {
  const rig = await serving();
  rig.inventory.store({ ...rig.connector, metadata: { ...rig.connector.metadata, deletionTimestamp: 'now' } });
  expect(await rig.pass()).toEqual({ writes: [COREFILE_WRITE], afterMs: 15_001 });
  await rig.load();
  expect((await rig.pass()).writes).toEqual([
    'delete ConfigMap/slot-0',
    'delete ConfigMap/coredns-original-configmap',
    'patch DNSConnector/coredns',
  ]);
  expect([rig.corefile, rig.connector.metadata.finalizers]).toEqual([COREFILE, []]);
});
