// Some names of a public domain are overridden, and the rest still come from upstream.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kubeadmCorefile, type Sandbox, startSandbox } from '../support/cluster.ts';
import { restartAgent, untilAnswered } from '../support/faults.ts';
import * as resources from '../support/resources.ts';
import { startUpstream } from './upstream.ts';
import { statusOf } from './zonewarden.ts';

const { connector, corefileOf, pathTo, processesOf, reaches, remove, serve } = resources;
const PUBLIC = '203.0.113.1';
const SERVICE = 'kubernetes.default.svc.cluster.local';
const overlay = {
  ...resources.zone('public'),
  spec: { domain: 'example.com', connectorName: 'coredns', mode: 'Overlay' },
};
const record = (name: string, type: string, value: string) =>
  resources.record(`${name.replace('*', 'any').replace('@', 'apex')}-${type.toLowerCase()}`, 'public', value, {
    name,
    type,
  });

let cluster: Sandbox, corefile: string, processes: string[];
const cleanUps = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

beforeAll(async () => {
  const named = ['@', 'wiki', 'blog', 'late', 'gone', 'git', '*.apps', '*.sites'];
  const upstream = await startUpstream(
    'example.com',
    [
      ...named.flatMap((name) => [`${name} A ${PUBLIC}`, `${name} AAAA 2001:db8::1`, `${name} TXT public`]),
      '@ MX 10 mail.public.test.',
      ...['', '.wiki', '.git', '.apps', '.a.apps', '.sites', '.a.sites'].map((at) => `_acme-challenge${at} TXT token`),
    ],
    (cleanUp) => cleanUps.push(cleanUp),
  );
  corefile = kubeadmCorefile({ reload: '2s 1s', lameduck: false, extra: [`forward . ${upstream.address}`] }).replace(
    'cache 30',
    'cache 1',
  );
  cluster = await startSandbox({ coredns: { corefile } });
  await cluster.install();
  await serve(cluster, connector());
  processes = processesOf(await cluster.rolledOut());
  const records = [
    record('@', 'A', '192.0.2.1'),
    record('wiki', 'A', '192.0.2.2'),
    record('gone', 'A', '192.0.2.5'),
    record('git', 'CNAME', `${SERVICE}.`),
    record('news', 'CNAME', 'blog'),
    record('*.apps', 'A', '192.0.2.3'),
    record('db.apps', 'TXT', 'ours'),
    record('*.sites', 'CNAME', 'wiki'),
  ];
  for (const one of records) await cluster.api.apply(one);
  await serve(cluster, overlay, ...records);
});

const ask = (name: string, type = 'A') => cluster.query(`${name}.example.com`.replace('@.', ''), type);

/** Asks every pod again and again while the action runs, and gives each distinct answer. */
async function answersDuring(names: string[], action: () => Promise<unknown>): Promise<string[]> {
  const seen = new Set<string>();
  const pods = await cluster.readyPods();
  const askAll = async () => {
    for (const name of names)
      for (const pod of pods) {
        const { rcode, values } = await cluster
          .query(`${name}.example.com`, 'A', { pod })
          .catch(() => ({ rcode: 'lost', values: [] }));
        seen.add(`${name} ${values.join() || rcode}`);
      }
  };
  await askAll();
  let done = false;
  const acting = action().finally(() => (done = true));
  await Promise.all([
    acting,
    cluster.until('the change is done', async () => (await askAll(), done), { intervalMs: 5, timeoutMs: 120_000 }),
  ]);
  await askAll();
  return [...seen].sort();
}

test.each([
  ['@', 'A', ['192.0.2.1']],
  ['WiKi', 'A', ['192.0.2.2']],
  ['wiki', 'AAAA', []],
  ['wiki', 'TXT', ['public']],
  ['@', 'MX', [{ preference: 10, exchange: 'mail.public.test' }]],
  ['@', 'NS', ['ns.public.test']],
  ['blog', 'A', [PUBLIC]],
  ['news', 'A', [PUBLIC]],
  ['a.apps', 'A', ['192.0.2.3']],
  ['a.apps', 'AAAA', []],
  ['a.apps.apps', 'TXT', ['public']],
  ['db.apps', 'TXT', ['ours']],
  ['db.apps', 'A', ['192.0.2.3']],
  ['a.db.apps', 'A', ['192.0.2.3']],
  ['a.sites', 'A', ['192.0.2.2']],
])('%s %s is %j as soon as the records are Ready', async (name, type, values) => {
  expect(await ask(name, type)).toMatchObject({ rcode: 'NOERROR', values });
});

test('a CNAME to a Service comes with its address', async () => {
  const { values } = await cluster.query(SERVICE);
  expect([values.length, (await ask('git')).values]).toEqual([1, values]);
});

test.each(['@', 'wiki', 'git', 'apps', 'a.apps', 'sites', 'a.sites'])(
  "cert-manager's self check under %s",
  async (name) => {
    const challenge = `_acme-challenge.${name}`.replace('.@', '');
    const soas = [];
    for (let labels = [...challenge.split('.'), '@']; labels.length > 0; labels = labels.slice(1)) {
      const { rcode, answers } = await ask(labels.join('.').replace('.@', ''), 'SOA');
      expect(['NOERROR', 'NXDOMAIN']).toContain(rcode);
      if (!answers.some(({ type }) => type === 'CNAME')) soas.push(...answers);
    }
    expect(soas).toMatchObject([{ name: 'example.com', data: { mname: 'ns.public.test' } }]);
    expect((await ask(challenge, 'CNAME')).values).toEqual([]);
    expect((await ask(challenge, 'TXT')).values).toEqual(['token']);
  },
);

test('a new value, a name under a wildcard and an agent restart leave the Corefile alone', async () => {
  const before = await corefileOf(cluster);
  await serve(cluster, record('wiki', 'A', '192.0.2.22'), record('own.apps', 'A', '192.0.2.4'));
  expect([(await ask('wiki')).values, (await ask('own.apps')).values]).toEqual([['192.0.2.22'], ['192.0.2.4']]);
  await restartAgent(cluster);
  await serve(cluster, record('wiki', 'A', '192.0.2.2'));
  expect((await ask('wiki')).values).toEqual(['192.0.2.2']);
  expect(await corefileOf(cluster)).toBe(before);
});

test('a name that comes or goes has the old answer or the new one', async () => {
  const file = async () =>
    (
      await cluster.api.get(
        pathTo({ kind: 'ConfigMap', metadata: { name: 'coredns-zone-public', namespace: 'kube-system' } }),
      )
    ).data;
  const seen = await answersDuring(['late', 'gone'], async () => {
    await remove(cluster, record('gone', 'A', ''));
    await serve(cluster, record('late', 'A', '192.0.2.6'));
    await untilAnswered(cluster, 'gone.example.com', PUBLIC);
    await cluster.until('the file has lost the name', async () => !JSON.stringify(await file()).includes('gone'));
  });
  expect(seen).toEqual(['gone 192.0.2.5', `gone ${PUBLIC}`, 'late 192.0.2.6', `late ${PUBLIC}`]);
});

test('the mode changes on a live zone, and its records are answered throughout', async () => {
  const seen = await answersDuring(['wiki', 'a.apps'], async () => {
    await serve(cluster, { ...overlay, spec: { ...overlay.spec, mode: 'Authoritative' } });
    expect((await ask('blog')).rcode).toBe('NXDOMAIN');
    await serve(cluster, overlay);
    expect((await ask('blog')).values).toEqual([PUBLIC]);
  });
  expect(seen).toEqual(['a.apps 192.0.2.3', 'wiki 192.0.2.2']);
  expect(Number((await reaches(cluster, overlay, 'Active')).status.currentZoneSerial)).toBeLessThan(4e9);
});

test('addresses rotate, and the zone has request metrics, as in the main block', async () => {
  await serve(cluster, { ...record('wiki', 'A', '192.0.2.7'), metadata: { name: 'second', namespace: 'kube-system' } });
  const first = new Set();
  await cluster.until('each address has come first', async () => first.add((await ask('wiki')).values[0]).size === 2);
  const [pod] = await cluster.readyPods();
  expect(await (await cluster.fetchFrom(pod, 9153, '/metrics')).text()).toMatch(
    /coredns_dns_requests_total.*zone="example\.com\."/,
  );
});

test('status shows the mode, and deleting the connector gives the Corefile back', async () => {
  expect((await statusOf(cluster)).zones).toMatchObject([{ mode: 'Overlay' }]);
  await remove(cluster, connector());
  expect(await corefileOf(cluster)).toBe(corefile);
  expect(processesOf(await cluster.pods())).toEqual(processes);
});
