// The main job, as a user does it with kubectl. The tests follow one another on one cluster.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkout } from '../support/checkout.ts';
import { AGENT, type Cluster, pathOf, startCluster, WEBHOOK } from '../support/cluster.ts';
import { answers, COREFILE, hasZoneVolume, untilAnswered, whileStopped } from '../support/faults.ts';
import { commandsOf, shell } from '../support/manual.ts';
import {
  connector,
  corefileOf,
  eventsOf,
  metricOf,
  ourConfigMaps,
  pathTo,
  processesOf,
  reaches,
  record,
  remove,
  serve,
  setCorefile,
  zone,
} from '../support/resources.ts';

let cluster: Cluster;
let stream, processes;

const wait = (...objects) => cluster.kubectl(['wait', '--for=condition=Ready', '--timeout=90s', ...objects]);
const dig = async (name, type = 'A') => (await cluster.query(name, type)).values;
const deployment = () => cluster.api.get(pathOf('Deployment', 'coredns'));

beforeAll(async () => {
  cluster = await startCluster({ coredns: { corefile: COREFILE } });
  await cluster.install();
  stream = await cluster.streamQueries(undefined, { perSecond: 20 });
});

test('the replicas agree on one CA, and installing again changes nothing', async () => {
  const state = async () => ({
    ca: (await cluster.api.get(pathOf('Secret', 'zonewarden-ca'))).data['ca.crt'],
    validating: (await cluster.api.get(pathOf('ValidatingWebhookConfiguration', 'zonewarden'))).webhooks[0].clientConfig
      .caBundle,
    mutating: (await cluster.api.get(pathOf('MutatingWebhookConfiguration', 'zonewarden'))).webhooks[0].clientConfig
      .caBundle,
    pods: processesOf([...(await cluster.pods(WEBHOOK)), ...(await cluster.pods(AGENT))]),
  });
  const before = await state();
  expect(before).toMatchObject({ validating: before.ca, mutating: before.ca });
  expect(before.pods).toHaveLength(3);
  await cluster.kubectl(['apply', '-k', 'deploy']);
  expect(await state()).toEqual(before);
});

test('records, then their zone, then the connector: each warns of what is missing, and all end up served', async () => {
  const apply = (file) => cluster.tryKubectl(['apply', '-f', `deploy/examples/${file}.yaml`]);
  expect(await apply('records')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Warning: DNSRecord "www": spec.dnsZoneRef.name: there is no DNSZone/),
  });
  await reaches(cluster, record('www', 'lab', ''), 'Pending', /There is no DNSZone lab/);
  expect(await apply('zone')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Warning: DNSZone "lab": spec.connectorName: .*coredns/),
  });
  const pending = await reaches(cluster, zone('lab'), 'Pending', /There is no DNSConnector coredns/);
  expect(pending.status).toMatchObject({
    recordCount: 4,
    zoneConfigmap: 'coredns-zone-lab',
    checkpoint: true,
    validationPassed: true,
  });
  expect(await apply('connector')).toMatchObject({ code: 0, stderr: '' });

  await wait('dnsrecord/www');
  expect(await dig('www.lab.example')).toEqual(['192.0.2.10']);
  expect(await dig('shop.apps.lab.example')).toEqual(['192.0.2.20']);
  expect(await dig('lab.example', 'TXT')).toEqual(['v=spf1 -all']);
  await wait('dnsconnector/coredns', 'dnszone/lab');
});

test('the pods were replaced once and have the volume, which the template does not', async () => {
  const pods = await cluster.rolledOut();
  expect(pods.map(hasZoneVolume)).toEqual([true, true]);
  const { metadata, spec } = await deployment();
  expect(hasZoneVolume(spec.template)).toBe(false);
  expect(metadata.generation).toBe(2);
  expect(await eventsOf(cluster, connector(), 'Restarting')).toHaveLength(1);
  processes = processesOf(pods);
});

test('kubectl get shows the columns, and the zone ConfigMap has its key and annotations', async () => {
  const table = async (name) =>
    (await cluster.kubectl(['get', name]))
      .trim()
      .split('\n')
      .map((line) => line.split(/ {2,}/));
  const time = expect.stringMatching(/^20\d\d-/);
  const serial = String((await dig('lab.example', 'SOA'))[0]['serial']);
  expect(await table('dnsconnector/coredns')).toEqual([
    ['NAME', 'REPLICAS', 'LAST CHANGE', 'STATE', 'MESSAGE'],
    ['coredns', '2/2', time, 'Active', 'CoreDNS Ready'],
  ]);
  expect(await table('dnszone/lab')).toEqual([
    ['NAME', 'DOMAIN NAME', 'RECORD COUNT', 'LAST CHANGE', 'CURRENT SERIAL', 'STATE'],
    ['lab', 'lab.example', '4', time, serial, 'Active'],
  ]);
  expect(await table('dnsrecord/www')).toEqual([
    ['NAME', 'RECORD NAME', 'RECORD TYPE', 'RECORD VALUE', 'ZONE REFERENCE', 'LAST CHANGE', 'STATE'],
    ['www', 'www', 'A', '192.0.2.10', 'lab', time, 'Ready'],
  ]);
  expect((await cluster.api.get(pathTo(connector()))).status.provisionedZones).toEqual([
    { name: 'lab', domain: 'lab.example', serialNumber: serial },
  ]);
  const { metadata, data } = await cluster.api.get(pathOf('ConfigMap', 'coredns-zone-lab'));
  expect(Object.keys(data)).toEqual(['lab.example.zone']);
  expect(metadata.annotations).toEqual({ DNSZoneRef: 'lab', DomainName: 'lab.example', SerialNumber: serial });
  expect(await cluster.kubectl(['explain', 'dnszone.spec.primaryNS.hostname'])).toContain('Relative to the domain');
});

describe('a mistake is refused and not stored', () => {
  test.each([
    [
      'a record, with every problem',
      record('shop', 'lab', '192.0.2.300', { name: 'shop.lab.example' }),
      /DNSRecord "shop" is invalid:\n {2}spec.record.name: .*Write "shop".*\n {2}spec.record.value: "192.0.2.300" is not an IPv4 address/,
    ],
    [
      'a zone, with schema and rule problems together',
      zone('bad', { domain: 'a..b', mode: 'overlay', ttl: -1 }),
      /(?=[^]*spec.domain: )(?=[^]*spec.mode: )(?=[^]*spec.ttl: )/,
    ],
    ['a zone with no spec', { ...zone('empty'), spec: undefined }, /spec.domain: /],
    ['a duplicate domain', zone('again', { domain: 'LAB.example.' }), /spec.domain: .*"lab"/],
    ['a zone that would capture cluster names', zone('local', { domain: 'local' }), /would capture cluster names/],
    ['a second connector', connector({}, 'second'), /DNSConnector "coredns"/],
    ['an object in a namespace that is not watched', zone('away', {}, 'default'), /metadata.namespace: .*kube-system/],
  ])('%s', async (_name, object, message) => {
    const { code, stderr } = await cluster.tryApply(object);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
    expect(await cluster.api.find(pathTo(object))).toBeUndefined();
  });

  test('an edit of the connector, with each bad line', async () => {
    const spec = {
      corednsZoneEnaledPlugins: ['erors', 'log }\n.:53 {'],
      corednsDeployment: { zonefilesMountDir: 'zones/' },
    };
    const { stderr } = await cluster.tryApply(connector(spec));
    for (const field of [
      'corednsZoneEnaledPlugins[0]',
      'corednsZoneEnaledPlugins[1]',
      'corednsDeployment.zonefilesMountDir',
    ])
      expect(stderr).toContain(`spec.${field}: `);
    expect((await cluster.api.get(pathTo(connector()))).metadata.generation).toBe(1);
  });

  test('the second of two conflicting objects in one file', async () => {
    const { stderr } = await cluster.tryApply([
      record('first', 'lab', '192.0.2.1', { name: 'both' }),
      record('second', 'lab', 'www', { name: 'both', type: 'CNAME' }),
    ]);
    expect(stderr).toMatch(/DNSRecord "second" is invalid:[^]*zonewarden\/replaces/);
  });
});

test('a CNAME that names the record it replaces waits, and goes live when that one goes', async () => {
  const second = record('second', 'lab', 'www', { name: 'both', type: 'CNAME' });
  second.metadata.annotations = { 'zonewarden/replaces': 'first' };
  await cluster.apply(second);
  await reaches(cluster, second, 'Pending', /first/);
  await cluster.kubectl(['delete', 'dnsrecord/first']);
  await wait('dnsrecord/second');
  expect(await dig('both.lab.example')).toEqual(['192.0.2.10']);
});

test('other pods are untouched, and a pod that has the volume gets no second one', async () => {
  const dryRun = (metadata, spec) =>
    cluster.api.create({ apiVersion: 'v1', kind: 'Pod', metadata, spec }, `${pathOf('Pod')}?dryRun=All`);
  const [{ metadata, spec }] = await cluster.pods();
  const { template } = (await deployment()).spec;
  expect(hasZoneVolume(await dryRun({ name: 'other', labels: { app: 'other' } }, template.spec))).toBe(false);
  expect((await dryRun({ name: 'copy', labels: metadata.labels }, spec)).spec.volumes).toEqual(spec.volumes);
});

test('a pod that the volume would break is admitted as it is, with a warning', async () => {
  const { metadata, spec } = (await deployment()).spec.template;
  spec.containers[0].volumeMounts.push({ name: 'config-volume', mountPath: '/opt/coredns' });
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name: 'odd' }, spec };
  const { code, stdout, stderr } = await cluster.tryApply(pod, ['--dry-run=server', '-o', 'json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/Warning: .*\/opt\/coredns/) });
  expect(hasZoneVolume(JSON.parse(stdout))).toBe(false);
});

test.each([[[]], [['errors', 'cache 30']]])(
  'edit, wait, and one query has the new value, with plugins %j',
  async (plugins) => {
    await serve(cluster, connector({ corednsZoneEnaledPlugins: plugins }));
    const corefile = await corefileOf(cluster);
    for (const value of [`192.0.2.3${plugins.length}`, `192.0.2.4${plugins.length}`]) {
      await answers(cluster, 'www.lab.example');
      await cluster.api.patch(pathOf('DNSRecord', 'www'), { spec: { record: { value } } });
      await wait('dnsrecord/www');
      expect(await answers(cluster, 'www.lab.example')).toEqual([value, value]);
    }
    expect((await cluster.query('www.lab.example')).answers[0]['ttl']).toBe(plugins.length ? 30 : 300);
    expect(await corefileOf(cluster)).toBe(corefile);
  },
);

test('zones and records come and go with no restart', async () => {
  const zones = [
    zone('one-name', { domain: 'git.public.example', primaryNS: { hostname: 'ns1.lab.example.' } }),
    zone('classless', { domain: '0/26.2.0.192.in-addr.arpa', primaryNS: { hostname: 'ns1.lab.example.' } }),
  ];
  await serve(
    cluster,
    ...zones,
    record('override', 'one-name', '192.0.2.80', { name: '@' }),
    record('ptr', 'classless', 'www.lab.example.', { name: '10', type: 'PTR' }),
    record('idn', 'lab', '192.0.2.81', { name: 'bücher' }),
  );
  expect(await dig('git.public.example')).toEqual(['192.0.2.80']);
  expect((await cluster.query('www.public.example')).authoritative).toBe(false);
  expect(await dig('10.0/26.2.0.192.in-addr.arpa', 'PTR')).toEqual(['www.lab.example']);
  expect((await cluster.api.get(pathOf('DNSRecord', 'idn'))).status.generatedRecord).toBe(
    'xn--bcher-kva.lab.example. 30 IN A 192.0.2.81',
  );

  await remove(cluster, record('idn', 'lab', ''), ...zones);
  await untilAnswered(cluster, 'xn--bcher-kva.lab.example', 'NXDOMAIN');
  await untilAnswered(cluster, 'git.public.example', 'SERVFAIL');
  await reaches(cluster, record('override', 'one-name', ''), 'Pending');
  await cluster.until(
    'their ConfigMaps are gone',
    async () =>
      (await ourConfigMaps(cluster, 'slot')).length === 1 && (await ourConfigMaps(cluster, 'zone')).length === 1,
  );
  expect(processesOf(await cluster.pods())).toEqual(processes);
});

test('the processes log JSON and report health and metrics', async () => {
  const [agent] = await cluster.readyPods(AGENT);
  const webhooks = await cluster.readyPods(WEBHOOK);
  for (const pod of [agent, ...webhooks]) {
    const lines = (await cluster.logs(pod))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines[0]).toMatchObject({ level: 'info', msg: 'starting' });
    expect(lines.filter(({ level }) => level === 'error')).toEqual([]);
    for (const path of ['/healthz', '/readyz']) expect((await cluster.fetchFrom(pod, 8080, path)).status).toBe(200);
  }
  for (const sample of [
    'reconcile_total{controller="zone",result="ok"}',
    'reconcile_duration_seconds_count{controller="connector"}',
    'propagation_seconds_count',
  ])
    expect(await metricOf(cluster, agent, `zonewarden_${sample}`)).toBeGreaterThan(0);
  const patched = await Promise.all(
    webhooks.map((pod) =>
      metricOf(cluster, pod, 'zonewarden_admission_total{webhook="mutate",kind="Pod",result="patched"}'),
    ),
  );
  expect(patched[0] + patched[1]).toBe(2);
});

test('with the webhook down a spec cannot change, and deleting the connector still restores the Corefile', async () => {
  await whileStopped(cluster, [WEBHOOK], async () => {
    await expect(cluster.api.apply(record('late', 'lab', '192.0.2.1'))).rejects.toThrow('failed calling webhook');
    await cluster.kubectl(['delete', 'dnsconnector/coredns', '--timeout=60s']);
  });
  expect(await corefileOf(cluster)).toBe(COREFILE);
  expect(await answers(cluster, 'www.lab.example')).toEqual(['SERVFAIL', 'SERVFAIL']);
  expect([...(await ourConfigMaps(cluster, 'slot')), ...(await ourConfigMaps(cluster, 'backup'))]).toEqual([]);
  await reaches(cluster, zone('lab'), 'Pending');
  await reaches(cluster, record('www', 'lab', ''), 'Pending');
});

test("the README's connector brings everything back, and deleting it keeps what others wrote meanwhile", async () => {
  const [, firstZone] = /^```yaml\n([^]*?)^```/m.exec(readFileSync(join(checkout, 'README.md'), 'utf8'));
  await cluster.until('the webhook answers', () => cluster.apply(firstZone));
  expect(await shell(cluster, commandsOf('../README.md', 'condition=Ready'))).toMatchObject({ code: 0 });
  expect(await dig('www.lab.example')).toEqual(['192.0.2.10']);
  expect(await dig('shop.apps.lab.example')).toEqual(['192.0.2.20']);

  const edit = (text) => `${text.replace('cache 30', 'cache 20')}theirs.example:53 {\n    whoami\n}\n`;
  await setCorefile(cluster, edit(await corefileOf(cluster)));
  await cluster.kubectl(['delete', 'dnsconnector/coredns', '--timeout=60s']);
  expect(await corefileOf(cluster)).toBe(edit(COREFILE));
  expect(processesOf(await cluster.pods())).toEqual(processes);
  expect(await stream.stop()).toMatchObject({ losses: [] });
});

test("the manual's tidy removal leaves the zones, and nothing else of ours", async () => {
  await serve(cluster, connector());
  for (const words of ['delete dnsconnectors --all', 'deploy/base', 'secret/zonewarden-ca']) {
    expect(await shell(cluster, commandsOf('uninstall.md', words))).toMatchObject({ code: 0 });
  }
  expect(await corefileOf(cluster)).not.toMatch(/zonewarden/i);
  const kinds =
    'deployments,services,secrets,configmaps,leases,clusterroles,validatingwebhookconfigurations,mutatingwebhookconfigurations';
  expect(await cluster.kubectl(['get', kinds, '-o', 'name'])).not.toContain('zonewarden');
  expect(await cluster.kubectl(['get', 'dnszones', '-o', 'name'])).toContain('/lab');
});
