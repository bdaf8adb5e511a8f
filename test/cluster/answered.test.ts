// Ready means answered: whatever hides a record, cannot be read, or would make CoreDNS recurse.
import { beforeAll, describe, expect, test } from 'vitest';
import { pathOf } from '../support/cluster.ts';
import { restartAgent, serialOf, storeUnchecked } from '../support/faults.ts';
import { connector, corefileOf, pathTo, reaches, record, remove } from '../support/resources.ts';
import { serve, setCorefile, zone } from '../support/resources.ts';
import { ingress } from './source-objects.ts';
import { answers, changeZone, cluster, corp, expectNoRestart, startSharedZone, teamRecord, write } from './teams.ts';
import { zonewarden } from './zonewarden.ts';

beforeAll(() => startSharedZone());

const editCorefile = async (edit: (text: string) => string) => setCorefile(cluster, edit(await corefileOf(cluster)));

let restarts = 0;
/** Returns once the new agent has published corp, with a record that brings no PTR. */
async function restartAndPublish(): Promise<void> {
  await restartAgent(cluster);
  await serve(cluster, record('restarts', 'corp', String(++restarts), { type: 'TXT' }));
}

test('a hidden record is Degraded and names what hides it, across a restart, until it is answered again', async () => {
  const block = 'ad.corp.example:53 {\n  template ANY ANY {\n    rcode NXDOMAIN\n  }\n}\n';
  const [underBlock, underZone] = [record('one.ad', 'corp', '192.0.2.1'), record('one.eu', 'corp', '192.0.2.2')];
  const eu = zone('eu', { domain: 'eu.corp.example' });
  await serve(cluster, underBlock, underZone);

  await editCorefile((text) => block + text);
  await serve(cluster, eu);
  await reaches(cluster, underBlock, 'Degraded', /the Corefile has its own block for ad\.corp\.example\./);
  await reaches(cluster, underZone, 'Degraded', /DNSZone "eu" is more specific/);
  for (const name of ['one.ad', 'one.eu']) await answers(name, []);
  const late = await cluster.tryApply(record('two.ad', 'corp', '192.0.2.3'), ['--dry-run=server']);
  expect(late.stderr).toMatch(/Warning: .*two\.ad\.corp\.example\. will not be answered/);

  const stored = () => Promise.all([underBlock, underZone].map((one) => cluster.api.get(pathTo(one))));
  const before = await stored();
  await restartAndPublish();
  expect(await stored(), 'not even Ready for a moment').toEqual(before);
  const status = await zonewarden(cluster, 'status');
  expect(status.stdout).toMatch(/DNSRecord kube-system\/one\.ad\n.*its own block/);
  expect(status.stdout).not.toMatch(/^Healthy/m);
  expect(status.code).toBe(1);

  await editCorefile((text) => text.replace(block, ''));
  await reaches(cluster, underBlock, 'Ready');
  expect((await cluster.query('one.ad.corp.example')).values).toEqual(['192.0.2.1']);
  await cluster.api.delete(pathTo(eu));
  await reaches(cluster, underZone, 'Ready');
  expect((await cluster.query('one.eu.corp.example')).values).toEqual(['192.0.2.2']);
  await cluster.until('status says Healthy', async () =>
    /^Healthy/m.test((await zonewarden(cluster, 'status')).stdout),
  );
});

test("autopath is a warning in the connector's status for as long as the Corefile has it", async () => {
  const line = '    autopath @kubernetes\n';
  const warnings = async () => (await cluster.api.get(pathTo(connector()))).status.warnings;
  await editCorefile((text) => text.replace('    ready\n', `$&${line}`));
  expect(await cluster.until('there is a warning', warnings)).toEqual([expect.stringContaining('autopath')]);
  expect((await zonewarden(cluster, 'status')).stdout).toMatch(
    /Warning: DNSConnector kube-system\/coredns: .*autopath/,
  );

  await editCorefile((text) => text.replace(line, ''));
  await cluster.until('the warning is gone', async () => !(await warnings()));
});

describe('a zone with sources, and its reverse zone', () => {
  const domain = '2.0.192.in-addr.arpa';
  const reverse = zone('reverse', { domain, primaryNS: { hostname: 'ns1.corp.example.' }, reverseFrom: ['corp'] });
  const front = ingress('shop/front', ['front.shop.corp.example']);
  const moveFront = (ip: string) =>
    cluster.api.patch(`${pathTo(front)}/status`, { status: { loadBalancer: { ingress: [{ ip }] } } });
  const reverseFile = async () => (await cluster.api.get(pathOf('ConfigMap', 'coredns-zone-reverse'))).data;

  beforeAll(async () => {
    await write(front);
    await moveFront('192.0.2.30');
    await changeZone({ sources: ['Ingress'] });
    await serve(cluster, reverse);
    await answers(`30.${domain}`, ['front.shop.corp.example'], 'PTR');
  });

  test('a restart of the agent changes neither the PTRs nor the serial', async () => {
    const before = [await reverseFile(), await serialOf(cluster, domain)];
    await restartAndPublish();
    expect([await reverseFile(), await serialOf(cluster, domain)]).toEqual(before);
  });

  test('without the right to read them the zone says so, keeps what they gave, and takes DNSRecords', async () => {
    const role = pathOf('ClusterRole', 'zonewarden-agent-cluster-wide');
    const { rules } = await cluster.api.get(role);
    const before = await reverseFile();
    await cluster.api.patch(role, { rules: rules.filter(({ resources }) => !resources.includes('ingresses')) });
    // A new agent has only the zone file to go by.
    await restartAndPublish();
    await reaches(cluster, corp, 'UpdateError', /lacks the right to list and watch ingresses\.networking\.k8s\.io/);
    expect((await cluster.query('front.shop.corp.example')).values).toEqual(['192.0.2.30']);
    expect(await reverseFile()).toEqual(before);

    const added = teamRecord('shop', 'new.shop', '192.0.2.13');
    await serve(cluster, added);
    await answers('new.shop', ['192.0.2.13']);
    await remove(cluster, added);
    await answers('new.shop', []);

    await moveFront('192.0.2.31');
    await cluster.api.patch(role, { rules });
    await answers('front.shop', ['192.0.2.31']);
    await answers(`30.${domain}`, [], 'PTR');
    await reaches(cluster, corp, 'Active');
  });
});

describe('what would make CoreDNS recurse is refused, and left out if it is stored all the same', () => {
  const withLine = (line: string) => connector({ corednsZoneEnaledPlugins: [line] });

  test("a team's alias that a rewrite line leads back to itself", async () => {
    await serve(cluster, withLine('rewrite cname suffix old.example. corp.example.'));
    const loop = teamRecord('shop', 'api.shop', 'api.shop.old.example.', { type: 'CNAME' });
    await expect(write(loop)).rejects.toThrow('api.shop.corp.example. leads into a loop');

    await storeUnchecked(cluster, loop);
    await reaches(cluster, loop, 'Degraded', /leads into a loop/);
    // Its neighbour comes in a later serial, and shows that the line is at work.
    await serve(cluster, teamRecord('shop', 'web.shop', 'www.shop.old.example.', { type: 'CNAME' }));
    expect((await cluster.query('web.shop.corp.example')).values).toEqual(['192.0.2.10']);
    expect(await cluster.query('api.shop.corp.example')).toMatchObject({ rcode: 'NXDOMAIN', answers: [] });
  });

  test('a template that answers for its own target', async () => {
    const looping = withLine(`template IN A {
      match "^.*[.]apps[.]corp[.]example[.]$"
      answer "{{ .Name }} 60 IN CNAME ingress.apps.corp.example."
      fallthrough
    }`);
    await expect(cluster.api.apply(looping)).rejects.toThrow('also answers for its own target');

    await storeUnchecked(cluster, looping);
    await reaches(cluster, looping, 'UpdateError', /A plugin line is left out.*its own target/);
    // With the rewrite line gone, the alias is no loop any more.
    await reaches(cluster, teamRecord('shop', 'api.shop', ''), 'Ready');
    expect(await corefileOf(cluster)).not.toContain('ingress.apps');
    expect(await cluster.query('foo.apps.corp.example')).toMatchObject({ rcode: 'NXDOMAIN', answers: [] });
  });
});

test('none of it restarted CoreDNS', expectNoRestart);
