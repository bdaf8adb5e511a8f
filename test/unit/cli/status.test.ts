import { describe, expect, test } from 'vitest';
import { looksFresh, watches } from '../../../src/cli/cluster/installation.ts';
import { snapshotsOf } from '../../../src/cli/cluster/snapshot.ts';
import { printable } from '../../../src/cli/cluster/terminal.ts';
import { reportOf } from '../../../src/cli/status/report.ts';
import { formatReport, formatReports } from '../../../src/cli/status/text.ts';
import { connector, coredns, record, zone } from '../../scenarios/objects.ts';
import { inState, installation, ourDeployment, registration, snapshot, zoneConfigMap } from './cluster-objects.ts';

const attached = inState(connector('coredns'), 'Active');
const lab = inState(zone('lab'), 'Active');
const www = (name = 'www') => record(name, [name, 'A', '192.0.2.1']);
const report = (objects, changes = {}, leading = true) => reportOf(snapshot(objects), installation(changes), leading);

describe('Zonewarden itself', () => {
  const agentWith = (...args) => [ourDeployment('webhook'), ourDeployment('agent', ...args)];
  const noBundle = registration('Mutating', { service: { namespace: 'kube-system' } });

  test.for([
    [{ leases: [] }, 'There is no Lease zonewarden-agent in kube-system', 'logs deployment/zonewarden-agent'],
    [{}, 'The Lease of agent-1 has expired', 'logs deployment/zonewarden-agent'],
    [{ deployments: agentWith([], { replicas: 0 }) }, 'expired', 'scale deployment/zonewarden-agent --replicas=1'],
    [{ deployments: [ourDeployment('webhook')] }, 'expired', 'run zonewarden restore'],
  ])('no leader makes objects that say Active unhealthy: %#', ([changes, cause, next]) => {
    expect(report([attached, lab], changes, false)).toMatchObject({
      healthy: false,
      problems: [{ subject: 'agent', cause: expect.stringContaining(cause), next: expect.stringContaining(next) }],
    });
  });

  test.for([
    [{ deployments: [ourDeployment('serve', [], { ready: 0 })] }, 'No replica is ready'],
    [{ deployments: [ourDeployment('agent')] }, 'No replica is ready'],
    [{ registrations: [registration('Validating')] }, 'There is no MutatingWebhookConfiguration'],
    [{ registrations: [registration('Validating'), noBundle] }, 'has no caBundle'],
  ])('the webhook is down: %#', ([changes, cause]) => {
    expect(report([attached], changes).problems).toMatchObject([
      { subject: 'webhook', cause: expect.stringContaining(cause) },
    ]);
  });

  test('what may not be read is a note, and no problem', () => {
    const blind = report([attached], { leases: undefined, deployments: undefined, registrations: undefined }, false);
    expect(blind).toMatchObject({ healthy: true, agent: { state: 'Unknown' }, webhook: { state: 'Unknown' } });
    expect(blind.notes).toHaveLength(2);
  });

  test.for([
    [[], false],
    [['--watch-namespaces=kube-system,lab-dns'], true],
    [['--watch-namespaces', 'a, lab-dns', '--cluster-wide'], true],
    [['--watch-namespaces=a', '--watch-namespaces=lab-dns'], true],
    [['--watch-namespaces=lab-dns-2'], false],
  ])('an agent with %j watches lab-dns: %s', ([args, expected]) => {
    expect(watches(installation({ deployments: agentWith(args) }), 'lab-dns')).toBe(expected);
  });

  test('a Lease looks fresh only near its renewal', () => {
    const spec = { holderIdentity: 'a', leaseDurationSeconds: 15, renewTime: '2026-01-01T00:00:00.000000Z' };
    const after = (seconds) => looksFresh({ spec }, Date.parse('2026-01-01T00:00:00Z') + 1000 * seconds);
    expect([-60, 0, 14, 16].map(after)).toEqual([false, true, true, false]);
  });
});

describe('objects', () => {
  test('a Ready of an earlier generation is not believed', () => {
    const { zones, problems } = report([attached, inState(zone('lab', {}, { generation: 3 }), 'Active')]);
    expect(zones[0].state).toBe('Unknown');
    expect(problems).toEqual([
      {
        subject: 'DNSZone kube-system/lab',
        cause: 'Its status is of generation 1, and no agent has seen generation 3.',
        next: "If this lasts, read the agent's log: kubectl -n kube-system logs agent-1",
      },
    ]);
  });

  test('each points at what it waits for', () => {
    const objects = [
      inState(connector('coredns'), 'Error'),
      inState(zone('lab'), 'Pending'),
      inState(www(), 'Pending'),
    ];
    expect(report(objects).problems.map(({ next }) => next)).toEqual([
      'Correct what the cause names, there or with: kubectl -n kube-system edit dnsconnector coredns',
      'Mend DNSConnector kube-system/coredns first.',
      'Mend DNSZone kube-system/lab first.',
    ]);
  });

  test("lists 20 records, Degraded first, and none of another namespace's zone", () => {
    const waiting = Array.from({ length: 1500 }, (_, index) => inState(www(`a${index}`), 'Pending'));
    const foreign = record('lab-dns/www', ['www', 'A', '192.0.2.1'], 'other');
    const { problems, notes, dnsRecords } = report([attached, lab, ...waiting, inState(www('z'), 'Degraded'), foreign]);
    expect([problems.length, problems[0].subject]).toEqual([20, 'DNSRecord kube-system/z']);
    expect(dnsRecords).toEqual({ total: 1501, ready: 0 });
    expect(notes).toEqual([expect.stringContaining('1,501 DNSRecords are not Ready')]);
  });

  test('tells a shared cause once, however many objects have it', () => {
    const waiting = Array.from({ length: 30 }, (_, index) => inState(www(`a${index}`), 'Pending', 'It waits.'));
    const made = report([attached, lab, ...waiting, inState(www('z'), 'Degraded', 'It is bad.')]);
    expect(made.causes.map(({ cause, count, subjects }) => [cause, count, subjects.length])).toEqual([
      ['It is bad.', 1, 1],
      ['It waits.', 30, 20],
    ]);
    expect(formatReport(made).match(/Cause: /g)).toHaveLength(2);
    expect(formatReport(made)).toContain('DNSRecord kube-system/a4\nand 25 more\n  Cause: It waits.\n');
  });

  test('a skipped entry makes a zone unhealthy, and a skipped host is a note', () => {
    const host = { object: 'Ingress team/shop', field: 'spec.rules[0].host', message: 'not granted' };
    const withHost = report([attached, inState(zone('lab'), 'Active', '', { skippedHosts: 3, skipped: [host] })]);
    expect(withHost).toMatchObject({
      healthy: true,
      notes: [
        expect.stringContaining('Ingress team/shop, spec.rules[0].host: not granted'),
        expect.stringContaining('2 more'),
      ],
    });
    const skipped = [{ field: 'spec.records[4].name', message: 'hidden' }];
    expect(
      report([
        attached,
        inState(zone('lab'), 'UpdateError', 'spec.records[4].name: hidden (and so on)', { skippedRecords: 2, skipped }),
      ]),
    ).toMatchObject({
      healthy: false,
      problems: [
        { subject: 'DNSZone kube-system/lab, spec.records[4].name', cause: 'hidden' },
        { cause: expect.stringContaining('2 entries') },
      ],
    });
  });

  test('across namespaces, each record is counted once, and a dead agent is told once', () => {
    const shared = inState(zone('dns/shared'), 'Active');
    const records = [
      www(),
      record('guest', ['g', 'A', '192.0.2.1'], 'dns/shared'),
      record('team/lost', ['l', 'A', '192.0.2.1']),
    ];
    const snapshots = snapshotsOf('kube-system', [attached, lab, shared, ...records]);
    expect(
      snapshots.map(({ namespace, records }) => [namespace, ...records.map(({ metadata }) => metadata.name)]),
    ).toEqual([
      ['dns', 'guest', 'lost'],
      ['kube-system', 'www'],
    ]);
    const reports = snapshots.map((one) => reportOf(one, installation(), false));
    expect(reports.map(({ zones }) => zones.map(({ name }) => name))).toEqual([['shared'], ['lab']]);
    expect(formatReports(reports).match(/^agent$/gm)).toHaveLength(1);
  });

  test('shows the serial of a replica that is behind', () => {
    const behind = [{ domain: 'lab.example', serialNumber: '6' }, { domain: 'new.example' }];
    const replicas = [{ pod: 'coredns-a', state: 'Stale', revision: 'zonewarden-1', behind }];
    expect(formatReport(report([inState(connector('coredns'), 'Updating', 'Waiting', { replicas })]))).toContain(
      'coredns-a  Stale  coredns    zonewarden-1  behind: lab.example 6, new.example none\n',
    );
  });

  test('counts as derived what no DNSRecord stands for', () => {
    const filled = inState(zone('lab', { sources: ['Ingress'] }), 'Active', '', { recordCount: 2 });
    const explicit = inState(www(), 'Ready', '', { generatedRecord: 'www.lab.example. 300 IN A 192.0.2.1' });
    const ingress = {
      kind: 'Ingress',
      metadata: { name: 'front', namespace: 'kube-system' },
      spec: { rules: [{ host: 'front.lab.example' }] },
      status: { loadBalancer: { ingress: [{ ip: '192.0.2.2' }] } },
    };
    const file = zoneConfigMap(filled, coredns('coredns'), attached, explicit, ingress);
    expect(report([attached, filled, explicit, file]).zones).toMatchObject([{ records: 2, derivedRecords: 1 }]);
  });

  test('takes objects with an empty spec', () => {
    const empty = ['DNSConnector', 'DNSZone', 'DNSRecord'].map((kind) =>
      inState({ ...connector('x'), kind }, 'Pending'),
    );
    expect(formatReport(report(empty)).match(/Cause: /g)).toHaveLength(3);
  });

  test('text from the cluster puts no control character on the terminal, and JSON keeps its meaning', () => {
    const text = 'a\u001b[2J\u009b\r\nHealthy.\u202e\u007f\u{e0001}';
    const made = report([inState(zone('lab', { domain: text }), 'UpdateError', text)]);
    const json = printable(JSON.stringify(made, undefined, 2));
    for (const output of [formatReport(made), json]) expect(output).toMatch(/^[ -~\n]+$/);
    expect(formatReport(made)).not.toContain('\nHealthy.');
    expect(JSON.parse(json).problems[0].cause).toBe(text);
  });
});
