// Records from Ingresses, Services and HTTPRoutes, and reverse zones that fill themselves. The tests are one story.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { type KubeObject, pathOf } from '../support/cluster.ts';
import { eventsOf, pathTo, reaches, record, serve, zone } from '../support/resources.ts';
import { countRequests, requestsFor } from './request-counts.ts';
import { ingress, object, service } from './source-objects.ts';
import {
  answers,
  changeZone,
  cluster,
  corp,
  expectNoRestart,
  news,
  startSharedZone,
  teamRecord,
  write,
} from './teams.ts';
import { statusOf, zonewarden } from './zonewarden.ts';

const GATEWAY_API = 'gateway.networking.k8s.io';

const setStatus = (source: KubeObject, status: object) => cluster.api.patch(`${pathTo(source)}/status`, { status });

async function expose(source: KubeObject, ...addresses: object[]): Promise<void> {
  await write(source);
  await setStatus(source, { loadBalancer: { ingress: addresses } });
}

const warningOn = (source: KubeObject) =>
  cluster.until(
    `${source.metadata.name} has an Event`,
    async () => (await eventsOf(cluster, source, 'HostSkipped'))[0],
  );

beforeAll(async () => {
  await startSharedZone({ 'kube-apiserver': { 'enable-priority-and-fairness': 'true' } }, async () => {
    for (const resource of ['services', 'ingresses']) await countRequests(cluster, resource);
  });
  // The zone's own record beats the team's, which the export must then leave out.
  for (const one of [news, teamRecord('shop', 'api.apps', '192.0.2.11')]) await write(one);
  await serve(cluster, record('api.apps', 'corp', '192.0.2.1'));
});

describe('records from the cluster', () => {
  const front = ingress('shop/front', ['front.shop.corp.example', 'front.elsewhere.example'], {
    tls: [{ hosts: ['secure.shop.corp.example'] }],
  });

  test('a kind is watched only once a zone asks for it', async () => {
    await expose(front, { ip: '192.0.2.30' }, { ip: '2001:db8::30' });
    expect([await requestsFor(cluster, 'services'), await requestsFor(cluster, 'ingresses')]).toEqual([0, 0]);
    await answers('front.shop', []);

    await changeZone({ sources: ['Ingress'] });
    await answers('front.shop', ['192.0.2.30']);
    expect(await requestsFor(cluster, 'ingresses')).toBeGreaterThan(0);
    expect(await requestsFor(cluster, 'services')).toBe(0);
    // The Gateway API's CRDs are not there yet.
    await changeZone({ sources: ['Ingress', 'Service', 'HTTPRoute'] });
    await cluster.until('Services are watched', () => requestsFor(cluster, 'services'));
    await reaches(cluster, corp, 'Active');
  });

  test("an Ingress's rule and TLS hosts follow its status, and several objects share a name", async () => {
    await answers('secure.shop', ['2001:db8::30'], 'AAAA');
    await setStatus(front, { loadBalancer: { ingress: [{ ip: '192.0.2.31' }] } });
    await answers('secure.shop', ['192.0.2.31']);
    const twin = ingress('shop/twin', ['front.shop.corp.example']);
    await expose(twin, { ip: '192.0.2.32' });
    await answers('front.shop', ['192.0.2.31', '192.0.2.32']);
    await cluster.api.delete(pathTo(twin));
    await answers('front.shop', ['192.0.2.31']);
  });

  test("Services of each type are published by external-dns's annotations", async () => {
    const at = (name: string, more = {}) => ({ hostname: `${name}.shop.corp.example`, ...more });
    await expose(service('shop/lb', { type: 'LoadBalancer' }, at('lb', { ttl: '42' })), { ip: '192.0.2.40' });
    await expose(service('shop/elb', { type: 'LoadBalancer' }, at('elb')), { hostname: 'elb.example.com' });
    await write(service('shop/far', { type: 'ExternalName', externalName: 'far.example.com' }, at('far')));
    await write(service('shop/aimed', {}, at('aimed', { target: '192.0.2.41' })));
    const { spec } = await write(service('shop/inner', {}, at('inner')));

    await answers('inner.shop', [spec.clusterIP]);
    await answers('aimed.shop', ['192.0.2.41']);
    await answers('far.shop', ['far.example.com'], 'CNAME');
    await answers('elb.shop', ['elb.example.com'], 'CNAME');
    expect((await cluster.query('lb.shop.corp.example')).answers).toMatchObject([{ ttl: 42, data: '192.0.2.40' }]);
  });

  test('a host that is skipped gets a Warning Event, and breaks nothing', async () => {
    const poacher = ingress('blog/poacher', ['poached.shop.corp.example', 'own.blog.corp.example']);
    const beaten = ingress('shop/beaten', ['www.shop.corp.example']);
    const broken = service('shop/broken', {}, { hostname: 'a..b.shop.corp.example' });
    for (const source of [poacher, beaten]) await expose(source, { ip: '192.0.2.50' });
    await write(broken);

    expect(await warningOn(poacher)).toContain('poached.shop.corp.example. is not granted to namespace "blog"');
    expect(await warningOn(beaten)).toContain('www.shop.corp.example.');
    expect(await warningOn(broken)).toContain('empty label');
    const events = await cluster.api.list(`${pathOf('Event', undefined, '')}?fieldSelector=reason=HostSkipped`);
    expect(new Set(events.map(({ type }) => type))).toEqual(new Set(['Warning']));
    await answers('own.blog', ['192.0.2.50']);
    await answers('poached.shop', []);
    await answers('www.shop', ['192.0.2.10']);
    await reaches(cluster, corp, 'Active');
  });

  test('HTTPRoutes are published when their CRDs arrive later, for the hosts that a listener takes', async () => {
    for (const kind of ['Gateway', 'HTTPRoute']) {
      const plural = `${kind.toLowerCase()}s`;
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      const versions = [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }];
      await cluster.api.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: {
          name: `${plural}.${GATEWAY_API}`,
          annotations: { 'api-approved.kubernetes.io': 'unapproved, a test' },
        },
        spec: { group: GATEWAY_API, scope: 'Namespaced', names: { kind, plural }, versions },
      });
    }
    const listeners = [
      {
        name: 'web',
        protocol: 'HTTP',
        port: 80,
        hostname: '*.apps.corp.example',
        allowedRoutes: { namespaces: { from: 'All' } },
      },
    ];
    const gateway = object(`${GATEWAY_API}/v1`, 'Gateway', 'kube-system/edge', { listeners });
    const parentRef = { name: 'edge', namespace: 'kube-system' };
    const hostnames = ['cart.apps.corp.example', 'unheard.shop.corp.example'];
    const route = object(`${GATEWAY_API}/v1`, 'HTTPRoute', 'shop/cart', { hostnames, parentRefs: [parentRef] });
    for (const one of [gateway, route]) await cluster.until(`${one.kind}s are served`, () => cluster.api.apply(one));
    const accepted = (status: string) =>
      setStatus(route, { parents: [{ parentRef, conditions: [{ type: 'Accepted', status }] }] });
    await setStatus(gateway, { addresses: [{ value: '192.0.2.60' }] });
    await accepted('True');

    await answers('cart.apps', ['192.0.2.60']);
    await answers('unheard.shop', []);
    await setStatus(gateway, { addresses: [{ value: '192.0.2.61' }] });
    await answers('cart.apps', ['192.0.2.61']);
    await accepted('False');
    await answers('cart.apps', []);
  });
});

describe('more zones', () => {
  const reverse = zone('reverse', {
    domain: '2.0.192.in-addr.arpa',
    primaryNS: { hostname: 'ns1.corp.example.' },
    reverseFrom: ['corp'],
  });
  const pointer = (last: number, names: string[]) => answers(`${last}.2.0.192.in-addr.arpa`, names, 'PTR');

  beforeAll(async () => {
    await write(teamRecord('shop', '*.shop', '192.0.2.70'));
    const access = [{ namespaceSelector: {} }];
    await serve(cluster, reverse, zone('eu', { domain: 'eu.shop.corp.example', sources: ['Ingress'], access }));
  });

  test('the most specific zone takes a name', async () => {
    await expose(ingress('shop/paris', ['paris.eu.shop.corp.example']), { ip: '198.51.100.1' });
    await answers('paris.eu.shop', ['198.51.100.1']);
    expect((await zonewarden(cluster, 'export', 'corp')).stdout).not.toContain('paris');
  });

  test('a reverse zone gets one PTR for each address, none for a wildcard, and an explicit one wins', async () => {
    await pointer(10, ['www.shop.corp.example']);
    await pointer(31, ['front.shop.corp.example']);
    await answers('other.shop', ['192.0.2.70']);
    await pointer(70, []);
    await serve(cluster, record('10', 'reverse', 'till.corp.example.', { type: 'PTR' }));
    await pointer(10, ['till.corp.example']);
    await write(teamRecord('blog', 'news.blog', '192.0.2.24'));
    await pointer(24, ['news.blog.corp.example']);
    await pointer(20, []);
  });

  test('status and export show derived records', async () => {
    const counts = async () =>
      (await statusOf(cluster)).zones.map((one) => [one.name, one.records, one.derivedRecords]);
    // corp: four DNSRecords that are served, three hosts of Ingresses and five of Services.
    await expect.poll(counts, { timeout: 20_000 }).toEqual([
      ['corp', 12, 8],
      ['eu', 1, 1],
      ['reverse', 8, 7],
    ]);
    const { stdout } = await zonewarden(cluster, 'export');
    expect(stdout).toContain('lb.shop.corp.example. 42 IN A 192.0.2.40\n');
    expect(stdout).toMatch(/^40\.2\.0\.192\.in-addr\.arpa\. \d+ IN PTR lb\.shop\.corp\.example\.$/m);
  });

  test("exported manifests hold the teams' records and namespaces, and pass check", async () => {
    const { code, stdout, stderr } = await zonewarden(cluster, 'export', '-o', 'yaml');
    expect(stderr).toMatch(/^DNSRecord shop\/api.apps would be refused, so it is commented out: .*\n$/);
    expect(code).toBe(1);
    const manifests = parseAllDocuments(stdout).map((document) => document.toJS());
    expect(manifests).toContainEqual(teamRecord('shop', 'www.shop', '192.0.2.10'));
    expect(manifests.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata)).toEqual([
      { name: 'blog', labels: { team: 'blog' } },
      { name: 'shop', labels: { team: 'shop' } },
    ]);
    const file = join(cluster.folder, 'dns.yaml');
    writeFileSync(file, stdout);
    expect((await zonewarden(cluster, 'check', file)).stdout).toContain('Checked 9 objects: 0 errors');
    await cluster.apply(stdout, ['--dry-run=server']);
  });
});

test('a kind that no zone asks for is no longer watched', async () => {
  const watches = async () =>
    Number(
      /^apiserver_longrunning_requests{.*resource="ingresses".*verb="WATCH".* (\d+)$/m.exec(
        await cluster.api.request('GET', '/metrics'),
      )[1],
    );
  const before = await watches();
  for (const { metadata } of await cluster.api.list(pathOf('DNSZone')))
    await cluster.api.patch(pathOf('DNSZone', metadata.name), { spec: { sources: null } });
  // Only the wildcard is left to answer.
  await answers('front.shop', ['192.0.2.70']);
  await cluster.until('our watch has ended', async () => (await watches()) === before - 1);
});

test('none of it restarted CoreDNS', expectNoRestart);
