// Few names and values, so that random objects collide often.
import fc from 'fast-check';
import { connector, coredns, HOME, metadataOf, record, zone } from '../../scenarios/objects.ts';

const oneOf = (...values) => fc.constantFrom(...values);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const name = oneOf('a', 'b', 'c', 'x.a', 'y.x.a', 'x.b', '*.a', 'ns1', '@', 'A.lab.example.');
const objectName = oneOf(...'klmnopqr');
const data = fc.oneof(
  fc.tuple(oneOf('A'), oneOf('192.0.2.1', '192.0.2.2', '192.0.2.53', 'bad')),
  fc.tuple(oneOf('CNAME'), oneOf('a', 'b', 'c')),
  fc.tuple(oneOf('CNAME', 'DNAME', 'MX'), name).map(([type, host]) => [type, type === 'MX' ? `10 ${host}` : host]),
  oneOf(['TXT', 'a; "b"\\'], ['AAAA', '2001:db8::1'], ['NS', 'ns.example.com.'], ['DNAME', 'example.com.']),
);

export const recordIn = (...namespaces) =>
  fc
    .tuple(oneOf(...namespaces), objectName, name, data, maybe(oneOf(60, '1h')), maybe(objectName))
    .map(([namespace, key, owner, [type, value], ttl, replaces]) =>
      record(`${namespace}/${key}`, [owner, type, value, ttl], `${HOME}/lab`, {
        annotations: replaces && { 'zonewarden/replaces': replaces },
      }),
    );

const access = [
  { namespaceSelector: { matchLabels: { team: 'one' } }, subdomains: ['a'], maxRecords: 3 },
  { namespaceSelector: { matchLabels: { team: 'two' } } },
];

export const labZone = fc
  .record({ domain: oneOf('lab.example', 'new.example'), hostname: oneOf('ns1', 'x.a', 'b', 'ns.example.com.') })
  .map(({ domain, hostname }) => zone('lab', { domain, primaryNS: { hostname, ipAddress: '192.0.2.53' }, access }));

export const team = (namespace, label) => ({
  kind: 'Namespace',
  metadata: { name: namespace, labels: { team: label } },
});

export const start = [team('shop', 'one'), team('blog', 'two'), zone('lab', { access })];

const anyZone = fc
  .record({
    key: oneOf('lab', 'lab', 'other', 'shop/lab'),
    domain: oneOf('lab.example', 'lab.example', 'a.lab.example', 'a..b'),
    connectorName: oneOf('coredns', 'coredns', 'second', undefined),
    access: maybe(fc.constant(access)),
    sources: maybe(oneOf(['Service'], ['Service', 'HTTPRoute'])),
  })
  .map(({ key, ...spec }) => zone(key, spec));

const host = oneOf('a.lab.example', 'x.a.lab.example', 'b.lab.example');
const address = oneOf('192.0.2.7', '192.0.2.8', 'lb.example.com');
const parentRef = { name: 'edge', namespace: HOME };
const source = fc.tuple(oneOf(`${HOME}/web`, 'shop/web', 'blog/web'), host, address).chain(([key, hostname, ip]) =>
  oneOf(
    {
      kind: 'Service',
      metadata: metadataOf(key, { annotations: { 'external-dns.kubernetes.io/hostname': hostname } }),
      spec: { clusterIP: ip },
    },
    {
      kind: 'HTTPRoute',
      metadata: metadataOf(key),
      spec: { hostnames: [hostname], parentRefs: [parentRef] },
      status: { parents: [{ parentRef, conditions: [{ type: 'Accepted', status: 'True' }] }] },
    },
    {
      kind: 'Gateway',
      metadata: metadataOf('edge'),
      spec: { listeners: [{ protocol: 'HTTP' }] },
      status: { addresses: [{ value: ip }] },
    },
  ),
);

const server = oneOf(
  ...coredns('coredns'),
  ...coredns('coredns', { corefile: '. {\n  kubernetes a.lab.example\n}\n' }),
  connector('coredns'),
  connector('coredns', { corednsZoneEnaledPlugins: ['cache 30'] }),
);

export const anyObject = fc.oneof(
  { weight: 5, arbitrary: recordIn(HOME, 'shop', 'blog') },
  { weight: 2, arbitrary: anyZone },
  { weight: 3, arbitrary: source },
  server,
  fc.tuple(oneOf('shop', 'blog'), oneOf('one', 'two', 'none')).map(([namespace, label]) => team(namespace, label)),
);

/** Writes, with a deletion now and then. */
export const changesOf = (object) =>
  fc.array(fc.record({ object, deletes: oneOf(false, false, false, false, true) }), { maxLength: 40, size: 'max' });
