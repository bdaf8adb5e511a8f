import { expect, test } from 'vitest';
import { ReloadPace } from '../../../src/agent/connector/reload-pace.ts';
import { chooseZones } from '../../../src/agent/connector/artifacts.ts';
import { afterFailure, chooseBlocks } from '../../../src/agent/connector/revisions.ts';
import { artifactOf } from '../../../src/zone/artifact.ts';
import { connector, coredns, HOME, Store, zone } from '../../scenarios/objects.ts';

test('names that change all the time reload at once, and then three times a minute, with no condition', () => {
  const pace = new ReloadPace();
  const reloads = [];
  for (let second = 0; second < 120; second++) {
    const delay = pace.delay(second * 1000, true, () => false);
    expect(delay?.condition).toBeUndefined();
    if (delay) continue;
    pace.written(second * 1000, true);
    reloads.push(second);
  }
  expect(reloads.slice(0, 3)).toEqual([0, 1, 2]);
  expect(reloads.filter((second) => second > 50 && second <= 110)).toHaveLength(3);
  expect(pace.delay(120_000, false, () => false)).toBeUndefined();
});

test('a stub domain keeps its block on an old CoreDNS before its first pass after a restart', () => {
  const stub = zone('corp', { forwardTo: ['192.0.2.53'] });
  const store = new Store([...coredns('coredns', { image: 'coredns:1.9.3' }), connector('coredns'), stub]);
  const attached = store.connector(HOME, 'coredns');
  const facts = { config: store.config(attached).value, target: store.target(attached).value, pods: [] };
  const restored = artifactOf({ domain: 'corp.example.', serial: 1, text: '' }, undefined, new Map());
  expect([...chooseZones([stub], () => restored, facts).chosen.values()]).toEqual([restored]);
});

test('a zone that is no overlay any more is not rolled back to an empty view', () => {
  const store = new Store([...coredns('coredns'), connector('coredns')]);
  const inputs = { config: store.config(store.connector(HOME, 'coredns')).value, timeoutSeconds: 1 };
  const live = { revision: 'old', plugins: [], zones: [{ domain: 'a.example.', overlay: true }] };
  const wanted = {
    zones: [{ domain: 'a.example.' }, { domain: 'b.example.' }],
    plugins: [],
    mountDir: '/z',
    overrides: new Map(),
  };
  const memory = afterFailure({ live }, chooseBlocks(wanted, { ...inputs, memory: { live } }), 'failed');
  expect(chooseBlocks(wanted, { ...inputs, memory }).set.zones).toEqual([{ domain: 'a.example.' }]);
});
