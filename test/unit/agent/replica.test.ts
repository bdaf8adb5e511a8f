// The proof loop of one pod, on a fake clock.
import { expect, onTestFinished, test, vi } from 'vitest';
import { Nudger } from '../../../src/agent/proof/nudge.ts';
import { Replica } from '../../../src/agent/proof/replica.ts';

const REVISION = 'zonewarden-1';
const pod = {
  metadata: { name: 'pod' },
  status: { podIP: '192.0.2.1', conditions: [{ type: 'Ready', status: 'True' }] },
};
const goal = (serial, revision = REVISION) => ({
  revision,
  port: 53,
  metricsPort: 9153,
  proofs: new Map([['lab.example.', { name: 'lab.example.', serial }]]),
  established: new Set(),
});

async function start(server = {}, first = goal(1)) {
  vi.useFakeTimers();
  const stop = new AbortController();
  onTestFinished(() => void (stop.abort(), vi.useRealTimers()));
  const state = { nsid: REVISION, serial: 1, rcode: 'NOERROR', udp: true, tcp: true, failures: 0, ...server };
  const seen = { questions: [], nudges: [], news: [] };
  const asker = (way) => async (_address, _port, name) => {
    seen.questions.push(name);
    return state[way] ? { ...state } : 'unreachable';
  };
  const prober = { askOverUdp: asker('udp'), askOverTcp: asker('tcp'), failedReloads: async () => state.failures };
  const limit = (work) => work();
  const client = { patch: async () => seen.nudges.push(performance.now()) };
  const nudger = new Nudger(pod, { client, limit, latencyMs: () => 700 });
  const news = (about) => seen.news.push(about);
  const replica = new Replica(pod, first, { limit, prober, nudger, signal: stop.signal, news, caughtUp: () => {} });
  await vi.advanceTimersByTimeAsync(0);
  return { replica, state, seen };
}

test('a current pod is asked again every 15 s, and is never nudged', async () => {
  const { replica, seen } = await start();
  expect([replica.hasRevision, replica.behind(), seen.news]).toEqual([true, [], ['serial', 'revision']]);
  await vi.advanceTimersByTimeAsync(14_999);
  expect(seen.questions).toEqual(['zonewarden.invalid.', 'lab.example.']);
  await vi.advanceTimersByTimeAsync(1);
  expect([seen.questions.length, seen.nudges]).toEqual([4, []]);
});

test('a new serial is seen within 25 ms', async () => {
  const { replica, state } = await start();
  replica.aim(pod, goal(2));
  await vi.advanceTimersByTimeAsync(100);
  expect(replica.behind()).toEqual(['lab.example.']);
  state.serial = 2;
  await vi.advanceTimersByTimeAsync(25);
  expect(replica.behind()).toEqual([]);
});

test('a nudge with no effect is repeated six times, each after about twice as long', async () => {
  const { replica, seen } = await start();
  replica.aim(pod, goal(2));
  replica.refresh(false);
  await vi.advanceTimersByTimeAsync(600_000);
  const gaps = seen.nudges.slice(1).map((at, index) => at - seen.nudges[index]);
  expect(gaps.map((ms) => Math.floor(Math.log2(ms / 700)))).toEqual([0, 1, 2, 3, 4, 5]);
});

test('a zone that only the next revision has is not asked for, since that question would be forwarded', async () => {
  const { replica, seen } = await start({ nsid: 'zonewarden-0' });
  await vi.advanceTimersByTimeAsync(1000);
  expect([replica.hasRevision, new Set(seen.questions)]).toEqual([false, new Set(['zonewarden.invalid.'])]);
});

test('a failed reload counts only if it came after the revision was written', async () => {
  const { replica, state } = await start({ failures: 3 });
  replica.aim(pod, goal(1, 'zonewarden-2'));
  await vi.advanceTimersByTimeAsync(1000);
  expect(replica.reloadFailed).toBe(false);
  state.failures++;
  await vi.advanceTimersByTimeAsync(1000);
  expect(replica.reloadFailed).toBe(true);
});

test.each([
  [{ udp: false }, 'reached', []],
  [{ udp: false, tcp: false }, 'unreachable', []],
  [{ rcode: 'REFUSED', serial: undefined }, 'reached', ['lab.example.']],
])('a pod with %j is %s', async (server, contact, blocked) => {
  const { replica, seen } = await start(server);
  await vi.advanceTimersByTimeAsync(10_000);
  expect([replica.contact, [...replica.blocked], seen.nudges]).toEqual([contact, blocked, []]);
});
