// A zone that is kept in one object, and what tells its owner of changes and losses.
import { beforeAll, expect, test } from 'vitest';
import { type Sandbox, startSandbox, WEBHOOK } from '../support/cluster.ts';
import { COREFILE, restartAgent, untilAnswered, whileStopped } from '../support/faults.ts';
import { connector, eventsOf, pathTo, reaches, record, remove, serve, zone } from '../support/resources.ts';

let cluster: Sandbox;
const records = [
  { name: 'www', type: 'A', values: ['192.0.2.10', '192.0.2.11'] },
  { name: 'docs', type: 'CNAME', value: 'www', ttl: '5m' },
];
const lab = zone('lab', { records });
const addresses = async (name: string) => (await cluster.query(`${name}.lab.example`)).values.toSorted();
const kubectl = (...args: string[]) => cluster.tryKubectl(['-n', 'kube-system', ...args]);
const changes = () => eventsOf(cluster, lab, 'RecordsChanged');
const told = (text: string) =>
  cluster.until(`an Event says ${text}`, async () => (await changes()).some((one) => one.includes(text)));

beforeAll(async () => {
  cluster = await startSandbox({ coredns: { corefile: COREFILE, replicas: 1, container: { resources: {} } } });
  await cluster.install();
  await serve(cluster, connector(), lab);
});

test('one apply changes all records, and the earlier version undoes it', async () => {
  expect(await addresses('docs')).toEqual(['192.0.2.10', '192.0.2.11']);
  await serve(cluster, zone('lab', { records: [{ name: 'www', type: 'A', value: '192.0.2.12' }] }));
  expect([await addresses('www'), await addresses('docs')]).toEqual([['192.0.2.12'], []]);
  await told(
    'www.lab.example. A: 192.0.2.10 (TTL 300), 192.0.2.11 (TTL 300) became 192.0.2.12 (TTL 300), by spec.records[0]',
  );
  await serve(cluster, lab);
  expect(await addresses('docs')).toEqual(['192.0.2.10', '192.0.2.11']);
});

test('a set is Ready as a whole, and a restart of the agent tells of no change', async () => {
  const pair = record('pair', 'lab', undefined, { values: ['192.0.2.2', '192.0.2.1'] });
  await serve(cluster, pair);
  expect(await addresses('pair')).toEqual(['192.0.2.1', '192.0.2.2']);
  expect((await reaches(cluster, pair, 'Ready')).status.generatedRecord.split('\n')).toHaveLength(2);
  await told('by DNSRecord kube-system/pair');
  const before = (await changes()).length;
  await restartAgent(cluster);
  await serve(cluster, record('key', 'lab', 'k'.repeat(400), { type: 'TXT' }), record('one', 'lab', '192.0.2.3'));
  await told('one.lab.example. A: added');
  expect((await changes()).filter((one) => !/(key|one)\.lab/.test(one))).toHaveLength(before);
});

test('kubectl takes short names, and shows a narrow table', async () => {
  const { stdout } = await kubectl('get', 'dnsr');
  expect(stdout).toMatch(/ 192\.0\.2\.3 /);
  expect(stdout).toContain('192.0.2.2, 192.0.2.1');
  expect(Math.max(...stdout.split('\n').map(({ length }) => length))).toBeLessThan(170);
  expect((await kubectl('get', 'dnsz,dnsc', '-o', 'name')).stdout.trim().split('\n')).toHaveLength(2);
  const selected = await kubectl('get', 'dnsr', '--field-selector=spec.dnsZoneRef.name=lab', '-o', 'name');
  if (Number((await cluster.api.get('/version')).minor) > 30)
    expect(selected.stdout.trim().split('\n')).toHaveLength(3);
  else expect(selected.stderr).toContain('field label not supported');
});

test("the zone's status names an entry that another zone hides", async () => {
  const hider = zone('hider', { domain: 'docs.lab.example' });
  await serve(cluster, hider);
  const { status } = await reaches(cluster, lab, 'UpdateError', /^spec.records\[1\].name: .*DNSZone "hider"/);
  expect(status).toMatchObject({ skippedRecords: 1, skipped: [{ field: 'spec.records[1].name' }] });
  await remove(cluster, hider);
  expect((await reaches(cluster, lab, 'Active')).status.skipped).toBeUndefined();
});

test('a zone of 10,000 records is served, and its DNSRecords do not have it stored again', async () => {
  const many = Array.from({ length: 10_000 }, (_, at) => ({
    name: `h${at}`,
    type: 'A',
    value: `10.0.${at >> 8}.${at & 255}`,
  }));
  const big = zone('big', { records: many });
  await serve(cluster, big);
  await untilAnswered(cluster, 'h9999.big.example', '10.0.39.15');
  const version = async () => (await cluster.api.get(pathTo(big))).metadata.resourceVersion;
  const before = await version();
  for (const value of ['192.0.2.1', '192.0.2.2']) await serve(cluster, record('extra', 'big', value));
  expect(await version()).toBe(before);
});

test('deleting warns with the count, and protection holds even while the webhook is down', async () => {
  expect((await kubectl('delete', 'dnsz/lab', '--dry-run=server')).stderr).toContain(
    '7 records will no longer be served',
  );
  expect((await kubectl('delete', 'dnsc/coredns', '--dry-run=server')).stderr).toContain(
    '2 zones will no longer be served',
  );
  await kubectl('annotate', 'dnsz/lab', 'zonewarden/protect=true');
  expect((await kubectl('delete', 'dnsz/lab')).stderr).toContain('annotate dnszone lab zonewarden/protect-');
  await whileStopped(cluster, [WEBHOOK], async () => {
    expect([(await kubectl('delete', 'dnsz/lab')).code, (await kubectl('delete', 'dnsz/big')).code]).toEqual([1, 0]);
    await kubectl('annotate', 'dnszone', 'lab', 'zonewarden/protect-');
    expect((await kubectl('delete', 'dnsz/lab')).code).toBe(0);
  });
});
