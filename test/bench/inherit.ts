// What errors, loadbalance and prometheus in every zone's block cost a bare CoreDNS.
import { productsOf } from '../../src/cli/render/products.ts';
import { connector, coredns, record, Store, zone } from '../scenarios/objects.ts';
import { ask } from '../support/dns-client.ts';
import { Server } from '../unit/coredns/server.ts';
import { range } from './data.ts';
import type { Report } from './report.ts';

const ROUNDS = 20;

async function measure(zones: number, inheritPlugins: string[]) {
  let stop;
  const server = new Server((cleanUp) => (stop = cleanUp));
  const { host, port, dir } = server;
  const corefile = `.:${port} {\n bind ${host}\n errors\n loadbalance\n prometheus ${host}:${port + 1}\n}\n`;
  const names = range(0, zones).map((index) => `z${index}`);
  const store = new Store([
    ...coredns('coredns', { corefile }),
    connector('coredns', { inheritPlugins, corednsDeployment: { zonefilesMountDir: dir } }),
    ...names.flatMap((name) => [zone(name), record(name, ['www', 'A', '192.0.2.1'], name)]),
  ]);
  for (const { path, text } of productsOf(store)) server.write(path.split('/').at(-1), text);
  try {
    if (!(await server.start(`${corefile}import ${dir}/zonewarden.server\n`))) throw new Error(server.output);
    const scrape = async () => (await fetch(`http://${host}:${port + 1}/metrics`)).text();
    const sample = (text: string, name: string) => Number(new RegExp(`^${name} (.*)$`, 'm').exec(text)[1]);
    const started = sample(await scrape(), 'process_cpu_seconds_total');
    for (let round = 0; round < ROUNDS; round++) for (const name of names) await ask(server, `www.${name}.example`);
    const text = await scrape();
    return {
      'Resident memory': [sample(text, 'process_resident_memory_bytes') / 2 ** 20, 'MiB'],
      'CPU for a query': [((sample(text, 'process_cpu_seconds_total') - started) * 1e6) / ROUNDS / zones, 'µs'],
      'Metric series': [text.split('\n').filter((line) => /^\w/.test(line)).length, ''],
    };
  } finally {
    await stop();
  }
}

export async function inherit(report: Report, zones: number): Promise<void> {
  const [without, inherited] = [
    await measure(zones, []),
    await measure(zones, ['errors', 'loadbalance', 'prometheus']),
  ];
  for (const [what, [value, unit]] of Object.entries(inherited))
    report.add({
      what: `${what} of CoreDNS with ${zones} zones that inherit plugins`,
      unit,
      value,
      baseline: without[what][0],
    });
}
