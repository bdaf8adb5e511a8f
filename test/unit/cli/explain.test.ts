import { describe, expect, test } from 'vitest';
import { explain, readQuestion } from '../../../src/cli/explain/explanation.ts';
import { formatExplanation } from '../../../src/cli/explain/text.ts';
import { connector, coredns, HOME, record, Store, zone } from '../../scenarios/objects.ts';
import { inState, zoneConfigMap } from './cluster-objects.ts';

const asking = (objects, context = {}) => {
  const inventory = new Store([...coredns('coredns'), connector('coredns'), ...objects]);
  return (name, type?) =>
    explain(readQuestion(name, type), { inventory, namespace: HOME, stage: 'desired', ...context });
};
const ingress = (name, host) => ({
  kind: 'Ingress',
  metadata: { name, namespace: HOME },
  spec: { rules: [{ host }] },
  status: { loadBalancer: { ingress: [{ ip: '192.0.2.80' }] } },
});
const www = record('www', ['www', 'A', '192.0.2.1']);

describe('what the objects ask for', () => {
  const records = [
    { name: 'pair', type: 'A', values: ['192.0.2.1', '192.0.2.2'] },
    { name: '*.apps', type: 'CNAME', value: 'pair' },
    { name: 'db.apps', type: 'TXT', value: 'x' },
    { name: 'bad', type: 'A', value: '192.0.2.300' },
    { name: 'sub', type: 'NS', value: 'ns.example.net.' },
  ];
  const ask = asking([
    zone('lab', { records, sources: ['Ingress'] }),
    zone('reverse', { domain: '2.0.192.in-addr.arpa', reverseFrom: ['lab'] }),
    zone('stray', { connectorName: 'other' }),
    zone('public', { mode: 'Overlay' }),
    www,
    record('rival', ['www', 'CNAME', 'pair']),
    record('dotless', ['shop.lab.example', 'A', '192.0.2.3']),
    record('lost', ['lost', 'A', '192.0.2.3'], 'lba'),
    ingress('front', 'front.lab.example'),
    ingress('late', 'www.lab.example'),
  ]);

  test('follows a wildcard and a CNAME, and names the field behind each record', () => {
    expect(formatExplanation(ask('X.apps.lab.example'))).toMatchInlineSnapshot(`
      "x.apps.lab.example. A: answered
        x.apps.lab.example. 300 IN CNAME pair.lab.example.
          from DNSZone kube-system/lab, spec.records[1].value
        pair.lab.example. 300 IN A 192.0.2.1
          from DNSZone kube-system/lab, spec.records[0].values[0]
        pair.lab.example. 300 IN A 192.0.2.2
          from DNSZone kube-system/lab, spec.records[0].values[1]

      Why:
        x.apps.lab.example.
          DNSZone kube-system/lab (lab.example) takes the query, and is authoritative.
          The name has no records of its own, so the wildcard *.apps.lab.example. stands in.
          It is a CNAME for pair.lab.example.
        pair.lab.example.
          The target is read from the same zone.
      "
    `);
  });

  test('names what lost', () => {
    const { answers, unserved, cause } = ask('www.lab.example');
    expect(answers).toMatchObject([{ from: [{ object: 'DNSRecord kube-system/www', field: 'spec.record.value' }] }]);
    expect(unserved.map(({ object }) => object)).toEqual(['DNSRecord kube-system/rival', 'Ingress kube-system/late']);
    expect(cause).toBeUndefined();
  });

  test('traces a derived record and a PTR to their objects', () => {
    expect(ask('front.lab.example').answers).toMatchObject([{ from: [{ object: 'Ingress kube-system/front' }] }]);
    expect(ask('192.0.2.1')).toMatchObject({
      answers: [{ data: 'www.lab.example.', from: [{ object: 'DNSRecord kube-system/www' }] }],
      unserved: [{ object: 'DNSZone kube-system/lab', field: 'spec.records[0].values[0]' }],
    });
  });

  test.for([
    ['nope.lab.example', 'A', 'NoName', 'has no record at nope.lab.example.', 'Add a record named "nope"'],
    ['x.db.apps.lab.example', 'A', 'NoName', 'because db.apps.lab.example. exists', 'named "x.db.apps"'],
    ['www.lab.example', 'MX', 'NoData', 'has no MX record, only A.', 'of type MX'],
    ['bad.lab.example', 'A', 'NoName', 'is not an IPv4 address', 'spec.records[3] of DNSZone kube-system/lab'],
    ['shop.lab.example', 'A', 'NoName', 'has no final dot', 'DNSRecord kube-system/dotless'],
    ['lost.lab.example', 'A', 'NoName', 'kube-system/lba was not found', 'spec.dnsZoneRef'],
    ['a.sub.lab.example', 'A', 'Delegated', 'sub.lab.example is delegated', 'forwardTo'],
  ])('%s %s', ([name, type, result, cause, next]) => {
    expect(ask(name, type)).toMatchObject({
      result,
      cause: expect.stringContaining(cause),
      next: expect.stringContaining(next),
    });
  });

  test.for([
    ['wwww.lab.example', ['www.lab.example.']],
    ['piar.lab.example', ['pair.lab.example.']],
    ['front.lab.exmaple', ['front.lab.example.']],
    ['front', ['front.lab.example.']],
    ['unlike.lab.example', []],
  ])('%s is near %j', ([name, nearMisses]) => {
    expect(ask(name).nearMisses).toEqual(nearMisses);
  });

  test('says who takes a query that no zone answers', () => {
    expect(ask('a.default.svc.cluster.local').steps).toMatchObject([{ block: 'Cluster' }]);
    expect(ask('a.public.example').steps).toMatchObject([
      { block: 'Upstream', why: [expect.stringContaining('The overlay DNSZone kube-system/public has no record')] },
    ]);
  });

  test('asks the CoreDNS that is named', () => {
    const two = (name) => asking([zone('lab'), www, connector('second')], { connector: name })('www.lab.example');
    expect(two('second')).toMatchObject({
      result: 'Elsewhere',
      cause: expect.stringContaining('DNSConnector coredns'),
    });
    expect(() => two('third')).toThrow('(it has: coredns, second)');
  });

  test('puts no control character on the terminal', () => {
    const odd = asking([zone('lab'), record('a\u001b[2J', ['www', 'A', '\u009b\u202e'])])('www.lab.example');
    expect(odd.unserved).toHaveLength(1);
    expect(formatExplanation(odd)).toMatch(/^[ -~\n]+$/);
  });
});

describe('what a cluster has published', () => {
  const replicas = [
    { pod: 'a', state: 'Stale', revision: 'r', behind: [{ domain: 'lab.example' }] },
    { pod: 'b', state: 'Stale', revision: 'r', behind: [{ domain: 'other.example' }] },
  ];
  const corefile = { revision: 'r', live: { plugins: [], zones: [{ domain: 'lab.example.' }] } };
  const attached = inState(connector('coredns'), 'Updating', '', {
    corefile,
    replicas,
    currentReplicas: 0,
    readyReplicas: 2,
  });
  const published = (...objects) =>
    asking([attached, zoneConfigMap(zone('lab'), www), ...objects], { stage: 'published' });

  test('is the answer, while the objects ask for another', () => {
    const ask = published(
      zone('lab'),
      record('www', ['www', 'A', '192.0.2.2']),
      record('new', ['new', 'A', '192.0.2.3']),
    );
    expect(ask('www.lab.example')).toMatchObject({
      answers: [{ data: '192.0.2.1', from: [] }],
      pending: { answers: [{ data: '192.0.2.2' }] },
      replicas: { current: 0, ready: 2, behind: [{ pod: 'a' }] },
    });
    expect(ask('new.lab.example')).toMatchObject({ result: 'NoName', cause: expect.stringContaining('not published') });
  });

  test('is the last good version of an invalid zone', () => {
    const ask = published(zone('lab', { respPersonEmail: 'a@@' }), www, record('new', ['new', 'A', '192.0.2.3']));
    expect(ask('www.lab.example')).toMatchObject({ result: 'Answered', notes: [expect.stringContaining('last good')] });
    expect(ask('new.lab.example').cause).toContain('spec.respPersonEmail');
  });

  test('has nothing of a zone with no connector', () => {
    const { result, cause } = published(zone('stray', { connectorName: 'other' }))('a.stray.example');
    expect([result, cause]).toEqual(['Elsewhere', expect.stringContaining('There is no DNSConnector other')]);
  });

  test("gives the agent's word on a source that we may not read", () => {
    const skipped = [
      { object: 'Ingress team/shop', field: 'spec.rules[0].host', message: 'shop.lab.example. is not granted' },
    ];
    const ask = published(inState(zone('lab'), 'Active', '', { skipped }), www);
    expect(ask('shop.lab.example').cause).toBe('Ingress team/shop is not served: shop.lab.example. is not granted');
    expect(ask('hop.lab.example').unserved).toEqual([]);
  });
});

test.for(['text', [null], { record: null }, { records: [null, 1, { name: 2 }], record: { name: [] } }])(
  'takes the spec %j from a file',
  (spec) => {
    const odd = [zone('odd'), record('odd', []), connector('odd')].map((object) => ({ ...object, spec }));
    const filled = zone('lab', { records: spec['records'] });
    expect(asking([filled, www, ...odd])('www.lab.example').name).toBe('www.lab.example.');
  },
);
