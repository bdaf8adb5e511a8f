import { describe, expect, test } from 'vitest';
import { withBlocks } from '../../../src/coredns/blocks.ts';
import { capacityOf, checkCapacity, parseQuantity } from '../../../src/rules/capacity.ts';
import { Findings, formatFinding } from '../../../src/api/finding.ts';
import { MAX_BLOCK_BYTES, MAX_ZONE_BYTES, MAX_ZONES_PER_CONNECTOR } from '../../../src/zone/limits.ts';
import { review, reviewStored } from '../../../src/rules/review.ts';
import { connector, coredns, HOME, record, Store, zone } from '../../scenarios/objects.ts';

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const text = (name, length, zoneName = 'lab') => record(name, [name, 'TXT', 'x'.repeat(length)], zoneName);
const problemsOf = (object, store) => review(store.aged(object), store).problems.map(formatFinding);
const warningsOf = (object, store) => review(store.aged(object), store).warnings.map(formatFinding);
const attached = (spec = {}, server = {}) => new Store([...coredns('coredns', server), connector('coredns', spec)]);

/** Stores what is admitted, until something is not. Returns how many were. */
function fill(store, make) {
  let stored = 0;
  while (problemsOf(make(stored), store).length === 0) store.store(make(stored++));
  return stored;
}

/** A zone with no room for another record. */
function fullZone(spec = {}) {
  const store = attached(spec);
  store.store(zone('lab'));
  for (const length of [30_000, 1000, 1]) fill(store, (index) => text(`t${length}-${index}`, length));
  return store;
}

describe('a full zone', () => {
  const refusal =
    'spec.record: the zone file would pass its limit of 1,048,323 bytes. Move a subdomain to a DNSZone of its own';

  test('fills its ConfigMap and no more, at the longest serial', () => {
    const { length } = fullZone()
      .plan()
      .render(2 ** 32 - 1);
    expect(length).toBeLessThanOrEqual(MAX_ZONE_BYTES);
    expect(length).toBeGreaterThan(MAX_ZONE_BYTES - 40);
  });

  test('refuses what grows, and admits what does not', () => {
    const store = fullZone();
    expect(problemsOf(text('more', 100), store)).toEqual([refusal]);
    expect(problemsOf(text('t30000-0', 30_100), store)).toEqual([refusal]);
    expect(problemsOf(text('t30000-0', 30_000), store)).toEqual([]);
    expect(problemsOf(zone('lab', { ttl: 1_000_000 }), store)).toEqual([expect.stringContaining('1,048,323 bytes')]);
  });

  test('skips the youngest records that got past admission, and lets any record shrink', () => {
    const store = fullZone();
    store.store(text('late', 5000));
    const skipped = () => [...store.plan().outcomes].filter(([, { state }]) => state !== 'served');
    expect(skipped()).toMatchObject([[`${HOME}/late`, { state: 'skipped', message: refusal }]]);
    expect(problemsOf(text('late', 4000), store)).toEqual([]);
    expect(problemsOf(text('t30000-0', 1), store)).toEqual([]);
    store.store(text('t30000-0', 1));
    expect(skipped()).toEqual([]);
  });
});

test('a set that would not fit a DNS message is refused', () => {
  const store = new Store([zone('lab')]);
  const member = (index) => record(`t${index}`, ['big', 'TXT', String(index).padEnd(10_000, 'x')]);
  expect(fill(store, member)).toBe(6);
  expect(problemsOf(member(6), store)).toEqual([
    'spec.record.value: the TXT records of big.lab.example. would pass 64,012 bytes, the limit for one DNS answer. Spread them over several names',
  ]);
});

test('a connector takes the bytes of all its slots but one', () => {
  const store = fullZone({ slots: 2 });
  const refusal = expect.stringContaining('would pass its limit of 1,048,323 bytes. Raise spec.slots');
  expect(problemsOf(zone('apps'), store)).toEqual([refusal]);
  expect(problemsOf(zone('apps', { connectorName: 'other' }), store)).toEqual([]);

  store.store(zone('apps'));
  expect(problemsOf(text('more', 1, 'apps'), store)).toEqual([refusal]);
  expect(problemsOf(text('t30000-0', 29_999), store)).toEqual([]);
  expect(reviewStored(store.connector(HOME, 'coredns'), store)).toEqual({
    problems: [],
    warnings: [{ field: 'spec', message: refusal }],
  });

  store.store(connector('coredns', { slots: 3 }));
  expect(problemsOf(text('more', 1, 'apps'), store)).toEqual([]);
  expect(problemsOf(connector('coredns', { slots: 2 }), store)).toEqual([refusal]);
});

test('a connector takes 2,000 zones, and the next is served when one goes', () => {
  const store = attached();
  for (const one of range(MAX_ZONES_PER_CONNECTOR - 1, (index) => zone(`z${index}`))) store.store(one);
  expect(fill(store, (index) => zone(`last${index}`))).toBe(1);
  expect(problemsOf(zone('late'), store)).toEqual([expect.stringContaining('its limit of 2,000 zones')]);
  expect(problemsOf(zone('z0', { ttl: 60 }), store)).toEqual([]);

  const late = store.store(zone('late'));
  expect(store.plan('late').ok).toBe(false);
  const first = store.zone(HOME, 'z0');
  store.remove(first);
  expect(store.zonesAffectedBy(first)).toContain(late);
  expect(store.plan('late').ok).toBe(true);
});

test('the server blocks of the admitted zones fit the Corefile', () => {
  const plugins = [`acl {\n${range(300, (index) => `allow net 10.0.${index % 256}.0/24\n`).join('')}block\n}`];
  const store = attached({ corednsZoneEnaledPlugins: plugins });
  const transferTo = ['192.0.2.7'];
  const count = fill(store, (index) => zone(`z${index}`, { transferTo }));
  expect(problemsOf(zone('late'), store)).toEqual([expect.stringContaining('983,040 bytes in the Corefile')]);

  const zones = range(count, (index) => ({ domain: `z${index}.example.`, transferTo }));
  const config = store.config(store.connector(HOME, 'coredns')).value;
  const { length } = withBlocks('', { zones, plugins, mountDir: '/opt/coredns', views: true }, config).value;
  expect(length).toBeLessThanOrEqual(MAX_BLOCK_BYTES);
  expect(length).toBeGreaterThan(MAX_BLOCK_BYTES * 0.8);
});

describe("CoreDNS's memory", () => {
  const host = (index, zones) => record(`r${index}`, [`host-${index}`, 'A', '192.0.2.1'], `z${index % zones}`);
  function loaded(memory, zones, records) {
    const store = attached({}, { memory });
    for (const one of range(zones, (index) => zone(`z${index}`))) store.put(one);
    for (let index = 0; index < records; index++) store.put(host(index, zones));
    return store;
  }
  const next = record('next', ['next', 'A', '192.0.2.2'], 'z0');

  test('takes 1,000 zones and 50,000 records in 170 MiB, with a warning', () => {
    const store = attached({}, { memory: '170Mi' });
    const load = { zones: 1000, records: 52_000, bytes: 2_400_000, blockBytes: 30_000 };
    const findings = new Findings();
    checkCapacity('spec', { load, capacity: capacityOf(connector('coredns'), store) }, undefined, findings);
    expect(findings.problems).toEqual([]);
    expect(findings.warnings.map(formatFinding)).toEqual([
      'spec: CoreDNS may need 215 MiB to reload these zones, and its limit is 170 MiB. Raise the memory limit of Deployment "coredns" to 320 MiB',
    ]);
  });

  test('stops warning at the limit that it suggests', () => {
    const store = loaded('24Mi', 200, 1000);
    expect(warningsOf(next, store)).toEqual([expect.stringMatching(/its limit is 24 MiB. .* to 32 MiB$/)]);
    store.store(coredns('coredns', { memory: '32Mi' })[0]);
    expect(warningsOf(next, store)).toEqual([]);
  });

  test('refuses growth that cannot fit, and nothing else', () => {
    const store = loaded('10Mi', 200, 1000);
    const refusal = expect.stringContaining('could not reload these zones within its limit of 10 MiB');
    expect(problemsOf(next, store)).toEqual([refusal]);
    expect(problemsOf(zone('more'), store)).toEqual([refusal]);
    expect(problemsOf(host(0, 200), store)).toEqual([]);
    expect(problemsOf(zone('z0', { ttl: 600 }), store)).toEqual([]);
    expect(problemsOf(connector('coredns', { slots: 8 }), store)).toEqual([]);

    store.remove(connector('coredns'));
    expect(problemsOf(connector('coredns'), store)).toEqual([refusal]);
  });

  test('is no concern without a limit', () => {
    expect(review(next, loaded(undefined, 200, 1000))).toEqual({ problems: [], warnings: [] });
  });

  test.each([
    ['170Mi', 170 * 2 ** 20],
    ['1.5Gi', 1.5 * 2 ** 30],
    ['128M', 128e6],
    ['129e6', 129e6],
    ['2000m', 2],
    [1024, 1024],
    ['0', undefined],
    ['much', undefined],
  ])('reads the quantity %s', (quantity, bytes) => expect(parseQuantity(quantity)).toBe(bytes));
});
