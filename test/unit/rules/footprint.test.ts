// The limits that keep one tenant from filling our pods or CoreDNS. Their inputs are too large for a scenario.
import { describe, expect, test } from 'vitest';
import { formatFinding } from '../../../src/api/finding.ts';
import { review } from '../../../src/rules/review.ts';
import { configMap, connector, coredns, HOME, metadataOf, record, Store, zone } from '../../scenarios/objects.ts';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const address = (index: number) => `10.1.${index >> 8}.${index & 255}`;
const problemsOf = (object, store) => review(store.aged(object), store).problems.map(formatFinding);
const team = (name: string) => ({ kind: 'Namespace', metadata: { name, labels: { team: name } } });
const grant = (name: string) => ({
  namespaceSelector: { matchLabels: { team: name } },
  subdomains: [name],
  maxRecords: 10,
});

describe('a source', () => {
  const ingress = (key: string, hosts: number, targets: number) => ({
    kind: 'Ingress',
    metadata: metadataOf(key),
    spec: { rules: range(hosts, (at) => ({ host: `${key.split('/').reverse().join(`${at}.`)}.lab.example` })) },
    status: { loadBalancer: { ingress: range(targets, (at) => ({ ip: address(at) })) } },
  });
  const shared = (...sources) =>
    new Store([
      ...['shop', 'blog', 'guest'].map(team),
      zone('lab', { sources: ['Ingress'], access: [grant('shop'), grant('blog')] }),
      ...sources,
    ]);
  const expanded = (store: Store) =>
    [...store.zoneData.stateFor(store.zone(HOME, 'lab')).content.names.all()].filter(({ record }) =>
      record.data.startsWith('10.'),
    ).length;

  test("is expanded to no more than twice its namespace's quota, and other teams are served", () => {
    const store = shared(ingress('shop/huge', 1000, 300), ingress('blog/small', 1, 1));
    expect(expanded(store)).toBe(21);
    const plan = store.plan();
    expect(plan.render(1)).toContain('small0.blog.lab.example. 300 IN A 10.1.0.0');
    expect(plan.skippedHosts[0].message).toContain('299,980 of its records are skipped');
  });

  test('is not expanded at all without a grant, and earns a bounded number of Events', () => {
    const store = shared(ingress('guest/huge', 1000, 300));
    expect(expanded(store)).toBe(0);
    expect(store.plan().skippedHosts.length).toBeLessThanOrEqual(20);
  });

  test('shares that allowance with the others of its namespace, and gets it when an older one goes', () => {
    const [older, younger] = [ingress('shop/older', 20, 1), ingress('shop/younger', 5, 1)];
    const store = shared(older, younger);
    expect(expanded(store)).toBe(20);
    store.remove(older);
    expect(
      store
        .plan()
        .render(1)
        .match(/^younger/gm),
    ).toHaveLength(5);
  });
});

describe('a DNSRecord', () => {
  test('may not carry more than 8 KiB that is no part of its line', () => {
    const padded = (spaces: number) => record('mail', ['@', 'MX', `10${' '.repeat(spaces)}mail.example.net.`]);
    const store = new Store([zone('lab')]);
    expect(problemsOf(padded(8000), store)).toEqual([]);
    expect(problemsOf(padded(9000), store)).toEqual([expect.stringContaining('more than 8,192 bytes of its text')]);
  });

  const stray = (key: string) => record(key, [key.split('/')[1], 'TXT', 'x'.repeat(60_000)], `${HOME}/lab`);
  const LIMIT = /namespace "shop" would pass its limit of 33,554,432 bytes of records that have no zone or no grant/;

  test('that has no zone counts against a limit of its namespace alone, until some are deleted', () => {
    const store = new Store([team('shop'), team('blog'), ...range(553, (at) => stray(`shop/r${at}`))]);
    expect(problemsOf(stray('shop/last'), store)).toEqual([]);
    store.store(stray('shop/last'));
    expect(problemsOf(stray('shop/more'), store)).toEqual([expect.stringMatching(LIMIT)]);
    expect(problemsOf(stray('shop/last'), store), 'an edit that adds nothing').toEqual([]);
    expect(problemsOf(stray('blog/more'), store)).toEqual([]);
    store.remove(stray('shop/last'));
    expect(problemsOf(stray('shop/more'), store)).toEqual([]);
  });

  test('that has a zone and no grant counts against the same limit', () => {
    const store = new Store([team('shop'), ...range(554, (at) => stray(`shop/r${at}`)), zone('lab')]);
    const elsewhere = record('shop/more', ['more', 'TXT', 'x'.repeat(60_000)], `${HOME}/missing`);
    expect(problemsOf(elsewhere, store)).toEqual([expect.stringMatching(LIMIT)]);
  });
});

describe("our own pods' memory", () => {
  function running(role: string, memory: string) {
    const containers = [{ name: 'zonewarden', args: [role], resources: { limits: { memory } } }];
    const template = { metadata: { labels: { 'app.kubernetes.io/name': 'zonewarden' } }, spec: { containers } };
    return { kind: 'Deployment', metadata: metadataOf(`zonewarden-${role}`), spec: { selector: {}, template } };
  }
  const scope = { namespaces: [HOME], clusterWide: true, home: HOME };
  const host = (at: number, zoneName = 'lab') => record(`r${at}`, [`r${at}`, 'A', address(at)], zoneName);

  test.each(['agent', 'webhook'])('refuses what the %s could not hold, and names the limit to raise', (role) => {
    const store = new Store([running(role, '101Mi'), zone('lab'), ...range(1000, host)], scope);
    const refusal = `spec: Zonewarden could not hold this within the memory limit of Deployment "zonewarden-${role}", which is 101 MiB. Raise that to 128 MiB (${role}.resources in the chart)`;
    const added = [host(1000), zone('new')];
    expect(added.map((one) => problemsOf(one, store))).toEqual(
      added.map(() => [role === 'agent' ? refusal.replace('128', '256') : refusal]),
    );
    expect(problemsOf(host(1), store), 'an edit that adds nothing').toEqual([]);
    store.store(running(role, '128Mi'));
    expect(added.flatMap((one) => problemsOf(one, store))).toEqual([]);
  });

  test('is kept for records that are served', () => {
    const store = new Store([running('agent', '110Mi'), zone('lab')], scope);
    expect(problemsOf(host(1), store)).toEqual([]);
    expect(problemsOf(host(1, 'missing'), store)).toEqual([expect.stringContaining('could not hold this')]);
  });
});

describe("CoreDNS's capacity", () => {
  const reverse = (spec = {}) =>
    zone('reverse', { domain: '10.in-addr.arpa', primaryNS: { hostname: 'ns1.lab.example.' }, ...spec });
  const attached = (...objects) =>
    new Store([...coredns('coredns', { memory: '7Mi' }), connector('coredns'), ...objects]);

  test('counts the PTRs that a reverse zone would bring', () => {
    const store = attached(zone('lab'), ...range(1000, (at) => record(`r${at}`, [`r${at}`, 'A', address(at)])));
    expect(problemsOf(reverse(), store)).toEqual([]);
    expect(problemsOf(reverse({ reverseFrom: ['lab'] }), store)).toEqual([
      expect.stringContaining('CoreDNS could not reload these zones within its limit of 7 MiB'),
    ]);
  });

  test('counts derived records, which admission sees only in the last zone file', () => {
    const store = attached(zone('lab', { sources: ['Ingress'] }));
    const www = record('www', ['www', 'A', '192.0.2.1']);
    expect(problemsOf(www, store)).toEqual([]);
    const lines = range(2000, (at) => `h${at}.lab.example. 300 IN A ${address(at)}\n`);
    store.store(configMap('coredns-zone-lab', { 'lab.example.zone': lines.join('') }));
    expect(problemsOf(www, store)).toEqual([expect.stringContaining('CoreDNS could not reload these zones')]);
  });
});
