// `npm run demo`: Zonewarden's main job on the Sandbox. It exits 0 only if every step held.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { type Sandbox, startSandbox } from '../support/cluster.ts';
import { builtCoredns, CURRENT_COREDNS, OLDEST_COREDNS, tool } from '../support/tools.ts';
import { Narrator, shellWord } from './narrator.ts';
import { EXAMPLES, tellStory, waitUntilReady } from './story.ts';

const USAGE = `Usage: npm run demo [-- --keep]

  --keep   leave the cluster up afterwards, until Ctrl-C`;

function readFlags() {
  try {
    const { values } = parseArgs({ options: { keep: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } } });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    // `npm run demo --keep`, with no `--`, gives the flag to npm, which passes it on like this.
    return { keep: values.keep ?? process.env.npm_config_keep === 'true' };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function invite(cluster: Sandbox, narrator: Narrator): Promise<void> {
  narrator.step('Attach again, for you to play with');
  await narrator.kubectl('apply', ...EXAMPLES);
  await waitUntilReady(narrator);
  const { host, port } = await cluster.backend.route(await cluster.dnsAddress(), 53);
  console.log(`
The cluster stays up until Ctrl-C. In another terminal:

  export KUBECONFIG=${shellWord(cluster.kubeconfig)}
  alias kubectl=${shellWord(await tool('kubectl'))}
  kubectl get dnsconnectors,dnszones,dnsrecords
  dig @${host} -p ${port} www.lab.example
`);
}

const { keep } = readFlags();
let cluster: Sandbox | undefined;
let staying = false;
let leaving = false;

async function leave(code: number): Promise<void> {
  if (leaving) return;
  leaving = true;
  // A Sandbox that is still starting removes itself when this process ends.
  await cluster?.stop();
  process.exit(code);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void leave(staying ? 0 : 130));

try {
  if (!process.env.COREDNS && !existsSync(builtCoredns(CURRENT_COREDNS))) {
    process.env.COREDNS = OLDEST_COREDNS;
    console.log(
      `Using CoreDNS ${OLDEST_COREDNS}. COREDNS=${CURRENT_COREDNS} builds the current one, in a few minutes.`,
    );
  }
  for (const name of ['etcd', 'kube-apiserver', 'kubectl', 'coredns']) await tool(name);
  console.log('\nStarting a cluster on loopback: real etcd, kube-apiserver, controllers and two CoreDNS replicas.');
  cluster = await startSandbox();
  const narrator = new Narrator(cluster);
  await tellStory(cluster, narrator, process.env.COREDNS !== OLDEST_COREDNS);
  if (keep) await invite(cluster, narrator);
  else console.log('\nEvery step held. `npm run demo -- --keep` leaves the cluster up to play with.');
  staying = keep;
  if (!keep) await leave(0);
} catch (error) {
  const state = !leaving && (await cluster?.diagnostics());
  if (!leaving) console.error(`${state ?? ''}\n\nThe demo failed: ${error.message}`);
  await leave(1);
}
