// What the demo shows, step by step.
import { type Cluster, pathOf } from '../support/cluster.ts';
import { remove, serve, zone } from '../support/resources.ts';
import type { Narrator } from './narrator.ts';
import { answerEverything } from './other-server.ts';

export const EXAMPLES = ['connector', 'zone', 'records'].flatMap((name) => ['-f', `deploy/examples/${name}.yaml`]);

const MOUNT_DIR = '/opt/coredns';

export const waitUntilReady = (say: Narrator) =>
  say.kubectl('wait', '--for=condition=Ready', '--timeout=90s', 'dnsconnector/coredns', 'dnsrecord/www');

async function showOverlays(cluster: Cluster, say: Narrator, hasViews: boolean): Promise<void> {
  say.step('Forward a domain to another server');
  const server = await answerEverything('203.0.113.1');
  try {
    const spec = { domain: 'corp.example', connectorName: 'coredns', forwardTo: [server.address] };
    say.show(`A DNSZone with the spec ${JSON.stringify(spec)}`);
    await serve(cluster, { ...zone('corp'), spec });
    say.check("that server's answer comes back", await say.lookUp('dc.corp.example'), ['203.0.113.1']);
  } finally {
    await remove(cluster, zone('corp')).finally(server.close);
  }

  say.step('Override one public name');
  if (!hasViews) return say.show('This needs a newer CoreDNS. Run `COREDNS=1.14.7 npm run demo`, which compiles one.');
  await say.kubectl('apply', '-f', 'test/demo/overlay.yaml');
  await say.kubectl('wait', '--for=condition=Ready', '--timeout=90s', 'dnsrecord/wiki');
  say.check('the name has our address', await say.lookUp('wiki.example.com'), ['192.0.2.20']);
  const isOurs = async (type: string) => Boolean((await cluster.query('wiki.example.com', type, { nsid: true })).nsid);
  say.check('its MX query still goes to your own block', [await isOurs('A'), await isOurs('MX')], [true, false]);
}

export async function tellStory(cluster: Cluster, say: Narrator, hasViews: boolean): Promise<void> {
  const corefile = async () => (await cluster.api.get(pathOf('ConfigMap', 'coredns'))).data.Corefile;
  const processes = async () =>
    (await cluster.pods()).map(({ metadata, status }) => [metadata.uid, status.containerStatuses[0].restartCount]);
  const zoneMount = ({ containers }) => containers[0].volumeMounts.find(({ mountPath }) => mountPath === MOUNT_DIR);
  const original = await corefile();
  const stream = await cluster.streamQueries();

  say.step('Install Zonewarden');
  say.command('kubectl', 'apply', '-k', 'deploy');
  await cluster.install();
  await say.kubectl('get', 'pods');

  say.step('Attach to CoreDNS, and add a zone with its records');
  await say.kubectl('apply', ...EXAMPLES);
  await waitUntilReady(say);
  await say.kubectl('get', 'dnsconnectors,dnszones');
  say.check('real CoreDNS answers the record', await say.lookUp('www.lab.example'), ['192.0.2.10']);

  say.step('The zone volume was injected as the pods were admitted');
  const pods = await cluster.rolledOut();
  for (const { metadata, spec } of pods) say.show(`${metadata.name} mounts ${JSON.stringify(zoneMount(spec))}`);
  say.check('both pods have it', pods.filter(({ spec }) => zoneMount(spec)).length, 2);
  const { template } = (await cluster.api.get(pathOf('Deployment', 'coredns'))).spec;
  say.check("the Deployment's template does not", zoneMount(template.spec), undefined);
  const attached = await corefile();
  say.show(`\nAfter your own text, the Corefile now has:\n${attached.slice(original.length)}`);
  say.check('your own text is as it was', attached.slice(0, original.length), original);
  const running = await processes();

  say.step('A mistake is refused at kubectl apply');
  const mistake = ['apply', '-f', 'test/demo/mistake.yaml'];
  say.command('kubectl', ...mistake);
  const { stderr } = await cluster.tryKubectl(mistake);
  say.show(stderr);
  const fields = ['spec.record.name', 'spec.record.value'];
  const named = fields.filter((field) => stderr.includes(field));
  say.check('both problems are named', named, fields);
  say.check('nothing was stored', await cluster.api.find(pathOf('DNSRecord', 'shop')), undefined);

  say.step('Change a record');
  const began = Date.now();
  await say.kubectl('patch', 'dnsrecord/www', '--type=merge', '-p', '{"spec":{"record":{"value":"192.0.2.11"}}}');
  await say.kubectl('wait', '--for=condition=Ready', 'dnsrecord/www');
  const answer = await say.lookUp('www.lab.example');
  say.check(`the first query, ${((Date.now() - began) / 1000).toFixed(1)} s later, gets it`, answer, ['192.0.2.11']);
  say.check('no CoreDNS pod restarted', await processes(), running);

  say.step('Add a reverse zone that fills itself');
  await say.kubectl('apply', '-f', 'test/demo/reverse.yaml');
  await say.kubectl('wait', '--for=condition=Ready', '--timeout=90s', 'dnszone/reverse');
  say.check('the address has its name', await say.lookUp('11.2.0.192.in-addr.arpa', 'PTR'), ['www.lab.example']);
  say.check('no CoreDNS pod restarted', await processes(), running);

  await showOverlays(cluster, say, hasViews);

  say.step('Delete the connector');
  await say.kubectl('delete', 'dnsconnector/coredns', '--timeout=90s');
  say.check('the Corefile is back, byte for byte', await corefile(), original);
  say.check('no CoreDNS pod restarted', await processes(), running);
  const { sent, losses } = await stream.stop();
  say.check(`all ${sent} queries for a cluster name, sent since step 1, were answered`, losses, []);
}
