// One record changed, until every replica answers: ours, the floor, and the old operator's way.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, type KubeObject, pathOf } from '../support/cluster.ts';
import { COREFILE, scale } from '../support/faults.ts';
import { corefileOf } from '../support/resources.ts';
import { agentWrites, quiet } from './gauges.ts';
import { median, type Report, timed } from './report.ts';

export const ROOMY = { resources: { requests: { memory: '70Mi' }, limits: { memory: '1Gi' } } };
/** The pace that the docs state for the writes that one object and one namespace cause, in bytes. */
export const PACE = {
  object: { burst: 8 * 2 ** 20, perSecond: 128 * 1024 },
  namespace: { burst: 32 * 2 ** 20, perSecond: 256 * 1024 },
};
const POLL_MS = 5;
let changes = 0;
export const nextAddress = (): string => `198.18.${(++changes >> 8) & 255}.${changes & 255}`;

export async function untilAllAnswer(cluster: Cluster, pods: KubeObject[], name: string, value: string): Promise<void> {
  const answered = (pod) => async () => (await cluster.query(name, 'A', { pod })).values[0] === value;
  await Promise.all(
    pods.map((pod) =>
      cluster.until(`${name} is ${value}`, answered(pod), {
        intervalMs: POLL_MS * Math.min(20, cluster.backend.patience),
        timeoutMs: 120_000,
      }),
    ),
  );
}

export const changeRecord = (cluster: Cluster, object: string, value: string) =>
  cluster.api.patch(pathOf('DNSRecord', object), { spec: { record: { value } } });

/** A CoreDNS that Zonewarden does not know, with a copy of our blocks and slots, and a script that edits one file. */
async function startCopy(cluster: Cluster, name: string, zone: string, bySubPath: boolean) {
  const file = `${zone}.example.zone`;
  const slots = await cluster.api.list(`${pathOf('ConfigMap')}?labelSelector=zonewarden/role=slot`);
  for (const [index, { data }] of slots.entries())
    await cluster.api.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `${name}-${index}` }, data });
  const index = slots.findIndex(({ data }) => file in data);
  const corefile = await corefileOf(cluster);
  const workload = await cluster.addCoredns({
    name,
    corefile: COREFILE + corefile.slice(corefile.indexOf('# BEGIN Zonewarden')),
    container: ROOMY,
    volumes: [
      { name: 'zones', projected: { sources: slots.map((_, at) => ({ configMap: { name: `${name}-${at}` } })) } },
    ],
    volumeMounts: [
      bySubPath
        ? { name: 'zones', mountPath: `/opt/coredns/${file}`, subPath: file }
        : { name: 'zones', mountPath: '/opt/coredns' },
    ],
  });
  let text = slots[index].data[file];
  const write = (value) => {
    text = text
      .replace(/( SOA \S+ \S+ )(\d+)/, (_, head, serial) => head + (Number(serial) + 1))
      .replace(/^(host-0\.\S+ \d+ IN A ).*/m, `$1${value}`);
    return cluster.api.patch(pathOf('ConfigMap', `${name}-${index}`), { data: { [file]: text } });
  };
  const stop = async () => {
    await scale(cluster, workload, 0);
    for (const at of slots.keys()) await cluster.api.delete(pathOf('ConfigMap', `${name}-${at}`));
  };
  const bytesPerChange = text.length + Object.values(slots[index].data).join('').length;
  return { workload, write, stop, bytesPerChange };
}

export async function againstTheFloor(
  cluster: Cluster,
  report: Report,
  { zone, size, samples, goal, reloadMs, records = 1 },
): Promise<void> {
  await quiet(cluster);
  const floor = await startCopy(cluster, 'floor', zone, false);
  const [pods, floorPods] = [await cluster.readyPods(), await cluster.readyPods(floor.workload)];
  const nudge = () =>
    Promise.all(
      floorPods.map(({ metadata }) =>
        cluster.api.patch(pathOf('Pod', metadata.name), { metadata: { annotations: { nudge: String(Date.now()) } } }),
      ),
    );
  const name = `host-0.${zone}.example`;
  // Records take turns, and changes stay under the pace, which would otherwise be what is measured.
  const perSecond = Math.min(records * PACE.object.perSecond, PACE.namespace.perSecond);
  const pauseMs = Math.max(300, (1000 * floor.bytesPerChange) / perSecond / 2);
  const ways = {
    async ours(value, sample) {
      await changeRecord(cluster, `${zone}-${sample % records}`, value);
      await untilAllAnswer(cluster, pods, `host-${sample % records}.${zone}.example`, value);
    },
    async floor(value) {
      await floor.write(value);
      await nudge();
      // A nudge can overtake the ConfigMap on its way to the node.
      const again = setInterval(nudge, 600 + reloadMs);
      await untilAllAnswer(cluster, floorPods, name, value).finally(() => clearInterval(again));
    },
  };
  const times = { ours: [], floor: [] };
  const [writes, recordWrites] = [[], []];
  for (let sample = 0; sample < samples; sample++) {
    const before = [await agentWrites(cluster), await agentWrites(cluster, 'DNSRecord')];
    for (const [way, change] of Object.entries(ways)) {
      // The pause lets status be written, and its spread keeps the changes out of step with CoreDNS's polling.
      await sleep(pauseMs + reloadMs * ((sample * 0.618) % 1));
      times[way].push(await timed(() => change(nextAddress(), sample)));
    }
    writes.push((await agentWrites(cluster)) - before[0]);
    recordWrites.push((await agentWrites(cluster, 'DNSRecord')) - before[1]);
  }
  await floor.stop();
  report.compare(`One record changed until every replica answers, ${size}`, times.ours, times.floor, { median: goal });
  report.add({
    what: `Writes for one change, ${size}, median`,
    unit: '',
    value: median(writes),
    note: `most ${Math.max(...writes)}; to DNSRecords ${median(recordWrites)}`,
  });
}

export async function theOldWay(cluster: Cluster, report: Report, zone: string, samples: number): Promise<void> {
  const old = await startCopy(cluster, 'old-way', zone, true);
  const name = `host-0.${zone}.example`;
  const streams = await Promise.all(
    [old.workload, undefined].map((workload) =>
      cluster.streamQueries(workload, { perSecond: 100 / cluster.backend.patience }),
    ),
  );
  const times = { old: [], ours: [] };
  for (let sample = 0; sample < samples; sample++) {
    const value = nextAddress();
    const rollOut = async () => {
      await old.write(value);
      await cluster.api.patch(pathOf('Deployment', 'old-way'), {
        spec: { template: { metadata: { annotations: { change: value } } } },
      });
      await cluster.until('the new pods answer', async () => {
        const pods = await cluster.readyPods(old.workload);
        return (
          pods.length > 0 &&
          (await Promise.all(pods.map((pod) => cluster.query(name, 'A', { pod })))).every(
            ({ values }) => values[0] === value,
          )
        );
      });
    };
    times.old.push(await timed(rollOut));
    await cluster.rolledOut(old.workload);
    const pods = await cluster.readyPods();
    times.ours.push(
      await timed(() =>
        changeRecord(cluster, `${zone}-0`, value).then(() => untilAllAnswer(cluster, pods, name, value)),
      ),
    );
  }
  const [theirs, ours] = await Promise.all(streams.map((stream) => stream.stop()));
  await old.stop();
  report.compare('One record changed by a subPath mount and a rollout, against our way', times.old, times.ours, {});
  report.add({
    what: 'Cluster queries lost or asked again that way',
    unit: '',
    value: theirs.lost + theirs.repeated,
    note: `of ${theirs.sent}; our way ${ours.lost + ours.repeated} of ${ours.sent}`,
  });
}
