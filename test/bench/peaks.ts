// The most memory that our pods' processes have ever held, which the kernel keeps. No spike falls between samples.
import { readFileSync } from 'node:fs';
import { AGENT, type KubeObject, type Sandbox, WEBHOOK } from '../support/cluster.ts';
import { restartAgent, whileStopped } from '../support/faults.ts';
import { quiet } from './gauges.ts';
import type { Report } from './report.ts';

const OURS = { agent: AGENT, webhook: WEBHOOK };

function procField(cluster: Sandbox, pod: KubeObject, file: string, field: string): number {
  const text = readFileSync(`/proc/${cluster.pid(pod)}/${file}`, 'utf8');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(text)[1]);
}

/** In MiB, of the largest pod. */
export async function peakMemory(cluster: Sandbox, workload): Promise<number> {
  const pods = await cluster.pods(workload);
  if (pods.some(({ status }) => status.containerStatuses[0].restartCount > 0))
    throw new Error(`A pod of ${workload.name} has restarted, so its peak is lost.`);
  return Math.max(...pods.map((pod) => procField(cluster, pod, 'status', 'VmHWM'))) / 1024;
}

async function reportPeaks(cluster: Sandbox, report: Report, when: string, most: number): Promise<void> {
  for (const [name, workload] of Object.entries(OURS)) {
    const value = await peakMemory(cluster, workload);
    report.add({ what: `Peak memory of the ${name}, ${when}`, unit: 'MiB', value, most });
  }
}

/** Returns once each of our pods has read this many bytes again, which shows that it has listed them. */
async function restartApiServer(cluster: Sandbox, bytes: number): Promise<void> {
  const pods = [...(await cluster.pods(AGENT)), ...(await cluster.pods(WEBHOOK))];
  const bytesRead = () => pods.map((pod) => procField(cluster, pod, 'io', 'rchar'));
  const before = bytesRead();
  await cluster.restartApiServer();
  const listed = () => bytesRead().every((read, at) => read - before[at] >= bytes);
  await cluster.until('our pods have listed everything again', listed, { timeoutMs: 300_000 });
  await quiet(cluster);
}

/** Our pods list everything at either kind of restart. The first figures also cover all that came before. */
export async function peaksAtRestarts(cluster: Sandbox, report: Report, { load, bytes, most }): Promise<void> {
  await quiet(cluster);
  await restartApiServer(cluster, bytes);
  await reportPeaks(cluster, report, `${load}, through an API server restart`, most);
  await whileStopped(cluster, [WEBHOOK], () => restartAgent(cluster));
  await quiet(cluster);
  await reportPeaks(cluster, report, `${load}, in new pods`, most);
}
