// What someone needs to see when a cluster test fails.
import { pathOf } from './api.ts';
import type { Cluster } from './cluster.ts';

export const lastLines = (text: string, count: number): string => text.trimEnd().split('\n').slice(-count).join('\n');

export async function describeCluster(cluster: Cluster): Promise<string> {
  const sections: string[] = [];
  const add = async (title: string, lines: number, read: () => Promise<string> | string | undefined) => {
    const text = await Promise.resolve()
      .then(read)
      .catch((error) => error.message);
    if (text) sections.push(`--- ${title}\n${lastLines(text, lines)}`);
  };
  const table = (...args: string[]) => cluster.kubectl(['get', ...args, '-A', '--request-timeout=10s']);
  const all = (kind: string) => cluster.api.list(pathOf(kind, undefined, '')).catch(() => []);

  await add('pods', 30, () => table('pods', '-o', 'wide'));
  for (const kind of ['DNSConnector', 'DNSZone', 'DNSRecord']) {
    const lines = (await all(kind)).map(
      ({ metadata, status }) =>
        `${metadata.namespace}/${metadata.name} generation ${metadata.generation} ${JSON.stringify(status)}`,
    );
    await add(kind, 10, () => lines.join('\n'));
  }
  await add('events', 25, () => table('events', '--sort-by=.metadata.resourceVersion'));
  for (const { metadata, data } of await all('ConfigMap'))
    await add(`Corefile of ${metadata.namespace}/${metadata.name}`, 60, () => data?.Corefile);
  for (const pod of (await all('Pod')).slice(0, 12))
    await add(`log of ${pod.metadata.namespace}/${pod.metadata.name}`, 25, () => cluster.logs(pod));
  await add('webhooks that the API server went on without', 5, async () =>
    (await cluster.api.request('GET', '/metrics'))
      .match(/^apiserver_admission_webhook_fail_open_count.*/gm)
      ?.join('\n'),
  );
  await add('cluster', 60, () => cluster.backend.diagnostics?.());
  return sections.join('\n');
}
