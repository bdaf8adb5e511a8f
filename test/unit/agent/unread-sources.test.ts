// A new agent, whose first pass is of a reverse zone and comes before its forward zone's sources are read.
import { expect, test } from 'vitest';
import { ApiError } from '../../../src/kube/transport.ts';
import { HOME, metadataOf, zone } from '../../scenarios/objects.ts';
import { Rig } from './rig.ts';

const source = { apiVersion: 'networking.k8s.io/v1', plural: 'ingresses' };
const front = {
  kind: 'Ingress',
  metadata: metadataOf('front'),
  spec: { rules: [{ host: 'front.lab.example' }] },
  status: { loadBalancer: { ingress: [{ ip: '192.0.2.30' }] } },
};
const zones = [
  zone('lab', { sources: ['Ingress'] }),
  zone('reverse', {
    domain: '2.0.192.in-addr.arpa',
    primaryNS: { hostname: 'ns1.lab.example.' },
    reverseFrom: ['lab'],
  }),
];

const fileOf = (rig: Rig) => rig.zones.published(rig.inventory.zone(HOME, 'reverse'))?.file;

async function restarted(unread: object) {
  const former = new Rig();
  for (const object of [...zones, front]) former.inventory.store(object);
  await former.pass();
  expect(fileOf(former).text).toContain('PTR front.lab.example.');

  const rig = new Rig();
  for (const object of [...zones, ...former.inventory.configMaps(HOME)]) rig.inventory.store(object);
  rig.unread = [{ source, synced: false, ...unread }];
  const pass = async () => {
    for await (const work of rig.zones.reconcile(`${HOME}/reverse`)) void work;
    return fileOf(rig)?.text;
  };
  return { rig, pass, before: fileOf(former).text };
}

test('publishes nothing while they are on their way, and then the same file', async () => {
  const { rig, pass, before } = await restarted({});
  expect(await pass()).toBeUndefined();
  rig.inventory.store(front);
  rig.unread = [];
  expect(await pass()).toBe(before);
});

test('keeps their PTRs while they are refused, and drops those of a source that went meanwhile', async () => {
  const { rig, pass, before } = await restarted({ failure: new ApiError(403, 'forbidden') });
  expect(await pass()).toBe(before);
  rig.unread = [];
  expect(await pass()).not.toContain('front.lab.example');
});

test("keeps a DNSEndpoint's records of any type while they are refused", async () => {
  const lab = zone('lab', { sources: ['DNSEndpoint'] });
  const endpoints = [{ dnsName: 'mail.lab.example', recordType: 'MX', targets: ['10 mx.example.com'] }];
  const textOf = (rig: Rig) => rig.zones.published(rig.inventory.zone(HOME, 'lab')).file.text;
  const former = new Rig();
  for (const object of [lab, { kind: 'DNSEndpoint', metadata: metadataOf('mail'), spec: { endpoints } }])
    former.inventory.store(object);
  await former.pass();
  expect(textOf(former)).toContain('MX 10 mx.example.com.');

  const rig = new Rig();
  for (const object of [lab, ...former.inventory.configMaps(HOME)]) rig.inventory.store(object);
  rig.unread = [{ source, synced: false, failure: new ApiError(403, 'forbidden') }];
  for await (const work of rig.zones.reconcile(`${HOME}/lab`)) void work;
  expect(textOf(rig)).toBe(textOf(former));
});
