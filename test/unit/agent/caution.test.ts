// When a connector holds back for the sake of cluster DNS.
import { describe, expect, test, vi } from 'vitest';
import { ReloadPace } from '../../../src/agent/connector/reload-pace.ts';
import { ApiError } from '../../../src/kube/transport.ts';
import { configMap, connector, coredns, COREFILE, HOME, record, zone } from '../../scenarios/objects.ts';
import { Rig } from './rig.ts';

const COREFILE_WRITE = 'patch ConfigMap/coredns';
const RESTART = 'patch Deployment/coredns';

async function serving() {
  const rig = new Rig();
  rig.inventory.store(zone('lab'));
  rig.runPod();
  await rig.settle();
  await vi.advanceTimersByTimeAsync(60_000);
  return rig;
}

const edit = (rig: Rig, spec: object, metadata = {}) =>
  rig.inventory.store({ ...rig.connector, spec, metadata: { ...rig.connector.metadata, generation: 2, ...metadata } });

describe('reloads are paced', () => {
  test('six changes go at once, and those after them in one write ten seconds later', async () => {
    const rig = await serving();
    const passes = [];
    for (let at = 0; at < 9; at++) {
      rig.inventory.store(zone(`z${at}`));
      passes.push(await rig.pass());
    }
    expect(passes.findLastIndex(({ writes }) => writes.includes(COREFILE_WRITE))).toBe(5);
    expect(rig.outcome.conditions).toMatchObject([{ message: expect.stringContaining('written together') }]);
    rig.inventory.store(record('www', ['www', 'A', '192.0.2.1']));
    expect((await rig.pass()).writes, 'a record does not wait').toEqual(['patch ConfigMap/slot-0']);

    await vi.advanceTimersByTimeAsync(9999);
    expect(await rig.pass()).toEqual({ writes: [], afterMs: 1 });
    await vi.advanceTimersByTimeAsync(1);
    expect((await rig.pass()).writes).toEqual([COREFILE_WRITE]);
    expect(rig.corefile.match(/^z\d\.example/gm)).toHaveLength(9);
  });

  test('a CoreDNS that is short of memory gets time to free the last Corefile', () => {
    const pace = new ReloadPace();
    pace.written(0);
    expect(pace.delay(1000, false, () => false)).toBeUndefined();
    expect(pace.delay(1000, false, () => true)).toMatchObject({ requeueAfterMs: 129_000 });
    expect(pace.delay(130_000, false, () => true)).toBeUndefined();
  });
});

describe('while the API server is failing', () => {
  test.each<[string, (rig: Rig) => unknown]>([
    ['a new zone', (rig) => rig.inventory.store(zone('new'))],
    ['a deleted zone', (rig) => rig.inventory.remove(zone('lab'))],
    ['a plugin line', (rig) => edit(rig, { corednsZoneEnaledPlugins: ['log'] })],
    ['a repair', (rig) => rig.inventory.store(configMap('coredns', { Corefile: COREFILE }))],
    ['a deleted connector', (rig) => edit(rig, {}, { deletionTimestamp: 'now' })],
    [
      'a tidying of our blocks',
      (rig) => rig.inventory.store(configMap('coredns', { Corefile: rig.corefile.replace(/(\n +nsid)/, '\n log$1') })),
    ],
  ])('%s waits, and is tried again', async (_, change) => {
    const rig = await serving();
    rig.steady = false;
    change(rig);
    const { writes, afterMs } = await rig.pass();
    expect(writes).not.toContain(COREFILE_WRITE);
    expect(afterMs).toBeLessThanOrEqual(5000);
    rig.steady = true;
    expect((await rig.pass()).writes).toContain(COREFILE_WRITE);
  });

  test('a record is still written', async () => {
    const rig = await serving();
    rig.steady = false;
    rig.inventory.store(record('www', ['www', 'A', '192.0.2.1']));
    expect((await rig.pass()).writes).toEqual(['patch ConfigMap/slot-0']);
  });

  test('a rollback goes ahead', async () => {
    const rig = await serving();
    const before = rig.corefile;
    edit(rig, { corednsZoneEnaledPlugins: ['log'] });
    await rig.pass();
    rig.steady = false;
    await vi.advanceTimersByTimeAsync(120_001);
    expect((await rig.pass()).writes).toEqual(['persist', COREFILE_WRITE]);
    expect(rig.corefile).toBe(before);
  });
});

describe('the dry run before a restart', () => {
  async function firstPass(error: ApiError) {
    const rig = new Rig();
    rig.runPod({ injected: false });
    rig.refuse = (write) => (write.startsWith('try') ? error : undefined);
    return { rig, ...(await rig.pass()) };
  }

  test.each([
    [401, 'Unauthorized'],
    [403, 'dnsconnectors "coredns" is forbidden'],
    [409, 'the object has been modified'],
    [400, 'admission webhook "policy.example" denied the request: no changes today'],
    [500, 'failed calling webhook'],
  ])('permits none with a %i "%s"', async (status, message) => {
    const { rig, writes } = await firstPass(new ApiError(status, message));
    expect(writes).not.toContain(RESTART);
    rig.refuse = () => undefined;
    expect((await rig.pass()).writes).toContain(RESTART);
  });

  test('has its refusal in the condition', async () => {
    const { rig } = await firstPass(new ApiError(403, 'no right to patch'));
    expect(rig.outcome.conditions).toMatchObject([{ message: expect.stringContaining('refused: no right to patch') }]);
  });

  test('permits one when it is our own webhook that refuses', async () => {
    const verdict = 'admission webhook "x" denied the request: DNSConnector "coredns" is invalid:\n  spec: no';
    expect((await firstPass(new ApiError(400, verdict))).writes).toContain(RESTART);
  });
});

describe('the backup', () => {
  const OTHER = COREFILE.replace('reload', 'reload\n  log');
  const backup = (rig: Rig) => rig.inventory.configMap(HOME, 'coredns-original-configmap').data;

  test('is of the key that is attached, when another key of the same ConfigMap was before', async () => {
    const rig = await serving();
    rig.inventory.store(configMap('coredns', { Corefile: rig.corefile, Other: OTHER }));
    await rig.settle();
    expect(backup(rig)).toEqual({ Corefile: COREFILE });

    const workload = structuredClone(rig.inventory.target(rig.connector).value.workload);
    workload.spec.template.spec.containers[0].args = ['-conf', '/etc/coredns/Other'];
    rig.inventory.store(workload);
    await rig.pass();
    expect(backup(rig)).toEqual({ Other: OTHER });
  });

  test("keeps the key of another connector's Corefile", async () => {
    const rig = await serving();
    const [lan] = coredns('lan', { reads: 'coredns' });
    lan.spec.template.spec.containers[0].args = ['-conf', '/etc/coredns/Other'];
    edit(rig, { corednsDeployment: { name: 'coredns' } });
    rig.inventory.store(configMap('coredns', { Corefile: rig.corefile, Other: OTHER }));
    for (const object of [lan, connector('lan', { corednsDeployment: { name: 'lan' } })]) rig.inventory.store(object);
    const stored = rig.inventory.configMap(HOME, 'coredns-original-configmap');
    rig.inventory.store({ ...stored, data: { Corefile: 'outdated', Other: OTHER, Stray: '' } });
    await rig.pass();
    expect(backup(rig)).toEqual({ Corefile: COREFILE, Other: OTHER });
  });
});
