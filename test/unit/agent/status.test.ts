// What each status says, given what the pods have answered.
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectorReport } from '../../../src/agent/status/connector.ts';
import { deliveryOf } from '../../../src/agent/status/delivery.ts';
import { GracePeriod } from '../../../src/agent/status/grace-period.ts';
import { recordReport } from '../../../src/agent/status/record.ts';
import { zoneState } from '../../../src/agent/status/zone.ts';
import { artifactOf } from '../../../src/zone/artifact.ts';
import { connector, record, zone } from '../../scenarios/objects.ts';

const file = { domain: 'lab.example.', serial: 5, text: '' };
const artifact = artifactOf(file);
const ready = (object, status = {}) => ({
  ...object,
  status: { ...status, conditions: [{ type: 'Ready', status: 'True' }] },
});
const replica = (serial, more = {}) => ({
  serials: new Map([[file.domain, serial]]),
  hasRevision: true,
  contact: 'reached',
  ...more,
});
const view = (replicas, outcome = {}, starting = []) => ({
  outcome: { conditions: [], served: new Map([['kube-system/lab', artifact]]), withheld: new Map(), ...outcome },
  fleet: { ready: replicas, starting, forwarders: { isSilent: () => false } },
  loaded: { asOf: 0, views: new Map() },
});

test.each([
  ['the lowest serial counts', view([replica(5), replica(4)]), { serial: 4, loaded: true }],
  ['a replica that has not told leaves it open', view([replica(5), replica(undefined)]), { serial: undefined }],
  ['so does a pod that is starting', view([replica(5)], {}, ['pod']), { serial: undefined, loaded: false }],
  ['an older Corefile is not loaded', view([replica(5, { hasRevision: false })]), { serial: 5, loaded: false }],
  ['a higher serial is none of ours', view([replica(9), replica(5)]), { serial: 0, foreignSerial: 9 }],
  ['an obstacle stops all zones', view([], { obstacle: {} }), { off: { reason: 'Pending' } }],
])('delivery: %s', (_, given, expected) => {
  expect(deliveryOf(zone('lab'), artifact, { connector: connector('coredns'), view: given })).toMatchObject(expected);
});

const active = ready(zone('lab'), { currentZoneSerial: '5' });
test.each([
  ['Active', zone('lab'), {}, { serial: 5, loaded: true }],
  ['Pending', zone('lab'), {}, { serial: 5, loaded: false }],
  ['Pending', zone('lab'), {}, { serial: undefined }],
  ['Active', active, {}, { serial: 5, loaded: false }],
  ['Active', active, {}, { serial: undefined }],
  ['Pending', active, {}, { serial: 4, loaded: true }],
  ['UpdateError', active, { problem: { message: 'bad' } }, { serial: 5, loaded: true }],
])('zone %#: %s', (reason, object, published, delivery) => {
  expect(zoneState(object, { file, ...published }, delivery).reason).toBe(reason);
});

const www = record('www', ['www', 'A', '192.0.2.1']);
const served = { state: 'served', line: 'www' };
test.each([
  ['Ready', www, served, 5, { serial: 5 }],
  ['Pending', www, served, 5, { serial: 4 }],
  ['Pending', ready(www), served, 5, { serial: undefined }],
  ['Ready', ready(www), served, undefined, { serial: undefined }],
  ['Pending', ready(www), served, undefined, { serial: 0 }],
  ['Pending', ready(www), served, undefined, { off: {} }],
  ['Degraded', www, { state: 'skipped', message: 'why' }, undefined, { serial: 5 }],
])('record %#: %s', (reason, object, outcome, needed, delivery) => {
  const published = {
    plan: { outcomes: new Map([['key', outcome]]) },
    unproven: new Map(needed ? [['key', { serial: needed, corefileAsOf: -Infinity }]] : []),
  };
  expect(recordReport(object, 'key', published, delivery, false).state.reason).toBe(reason);
  expect(recordReport(object, 'key', published, delivery, true), 'an edit that no plan has seen').toBeUndefined();
});

test('a connector says its gravest trouble, and nothing while a pod has yet to be heard', () => {
  const conditions = ['Updating', 'Error', 'UpdateError'].map((reason) => ({ reason }));
  const report = (outcome) =>
    connectorReport(connector('coredns'), view([replica(5, { contact: undefined })], outcome), { ok: false });
  expect([report({ conditions }).state, report({})]).toEqual([{ reason: 'Error' }, undefined]);
});

test('"on its way" is held back for 1.5 s from the last progress', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const grace = new GracePeriod();
  const after = (ms, progress) => (vi.advanceTimersByTime(ms), grace.hold(progress));
  expect([after(0, 1), after(1000, 1), after(0, 2), after(1500, 2)]).toEqual([1500, 500, 1500, 0]);
});
