// A seeded random mix of operations and faults. After each round the cluster must agree with the model.
import fc from 'fast-check';
import { AGENT, type Sandbox, startSandbox } from '../support/cluster.ts';
import { answers } from '../support/faults.ts';
import * as resources from '../support/resources.ts';
import { HOSTS, Model, type ZoneName, ZONES } from './model.ts';

const { conditionOf, connector, corefileOf, pathTo, processesOf, reaches, record, remove, serve, setCorefile } =
  resources;

const OPERATIONS = { record: 8, unrecord: 2, zone: 3, mode: 2, corefile: 2, connector: 1, kill: 1, freeze: 1, api: 1 };
const step = fc.record({
  does: fc.constantFrom(...Object.entries(OPERATIONS).flatMap(([name, weight]) => Array(weight).fill(name))),
  zone: fc.constantFrom(...(Object.keys(ZONES) as ZoneName[])),
  host: fc.constantFrom(...HOSTS),
  number: fc.integer({ min: 1, max: 254 }),
});
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

/** The same seed always gives the same rounds. */
export const roundsOf = (seed: number, count: number): Step[][] =>
  fc.sample(fc.array(step, { minLength: 6, maxLength: 6 }), { seed, numRuns: count, unbiased: true });

const zoneObject = (name: ZoneName, overlay = false) =>
  resources.zone(name, { domain: ZONES[name], mode: overlay ? 'Overlay' : 'Authoritative' });
const recordObject = (host: string, zone: string, address = '') =>
  record(`${host}.${zone}`, zone, address, { name: host });

export class Mix {
  readonly cluster: Sandbox;
  readonly #model: Model;
  #thaw?: () => void;
  #processes: string[];

  private constructor(cluster: Sandbox, model: Model) {
    this.cluster = cluster;
    this.#model = model;
  }

  static async start(): Promise<Mix> {
    const model = new Model();
    const mix = new Mix(await startSandbox({ coredns: { corefile: model.corefile } }), model);
    await mix.cluster.install();
    await serve(mix.cluster, connector(), zoneObject('lab'));
    mix.#processes = processesOf(await mix.cluster.rolledOut());
    return mix;
  }

  /** Throws if the cluster does not come to agree with the model, a cluster query is lost, or CoreDNS restarts. */
  async play(round: Step[]): Promise<void> {
    const stream = await this.cluster.streamQueries(undefined, { perSecond: 20 });
    for (const one of round) await this.#take(one);
    await this.#agree();
    const { losses } = await stream.stop();
    if (losses.length > 0) throw new Error(`Cluster queries were lost:\n${losses.join('\n')}`);
    if (String(processesOf(await this.cluster.pods())) !== String(this.#processes))
      throw new Error('A CoreDNS pod was restarted.');
  }

  async #take({ does, zone, host, number }: Step): Promise<void> {
    const { cluster } = this;
    const model = this.#model;
    // A webhook that has just lost the API server refuses for a moment.
    const apply = (object) => cluster.until(`${object.kind} is admitted`, () => cluster.api.apply(object));
    if (does === 'record') {
      model.records.set(`${host} ${zone}`, `192.0.2.${number}`);
      await apply(recordObject(host, zone, `192.0.2.${number}`));
    } else if (does === 'unrecord') {
      const key = [...model.records.keys()][number % model.records.size] ?? `${host} ${zone}`;
      model.records.delete(key);
      await remove(cluster, recordObject(...(key.split(' ') as [string, string])));
    } else if (does === 'zone') {
      if (model.zones.delete(zone)) await remove(cluster, zoneObject(zone));
      else await apply(zoneObject(zone, model.overlays.has(zone))).then(() => model.zones.add(zone));
    } else if (does === 'mode') {
      if (!model.overlays.delete(zone)) model.overlays.add(zone);
      model.zones.add(zone);
      await apply(zoneObject(zone, model.overlays.has(zone)));
    } else if (does === 'corefile') {
      // Either an edit beside our blocks, or an upgrade that overwrites them.
      const before = model.corefile;
      Object.assign(model, { edits: model.edits + 1, ownBlock: !model.ownBlock });
      const edited = (await corefileOf(cluster)).replace(before, () => model.corefile);
      await setCorefile(cluster, number % 2 ? edited : model.corefile);
    } else if (does === 'connector') {
      this.#thaw?.();
      model.connector = !model.connector;
      await (model.connector ? apply(connector()) : remove(cluster, connector()));
    } else if (does === 'api') {
      // CoreDNS itself loses cluster names if the API server goes during a reload.
      await this.#agree();
      await cluster.restartApiServer();
    } else {
      const [pod] = await cluster.pods(AGENT);
      if (does === 'kill') return void (await cluster.killPod(pod));
      cluster.signalPod(pod, 'SIGSTOP');
      this.#thaw = () => cluster.signalPod(pod, 'SIGCONT');
    }
  }

  async #agree(): Promise<void> {
    const { cluster } = this;
    const model = this.#model;
    this.#thaw?.();
    const same = (what: string, got: string[], wanted: string[]) => {
      if (got.some((one) => !wanted.includes(one))) throw new Error(`${what} is ${got}, and should be ${wanted}`);
    };
    const agrees = async () => {
      for (const pod of await cluster.readyPods()) {
        same(
          'the latest edit',
          (await cluster.query(`edit-${model.edits}.test`, 'A', { pod })).values.length ? [] : ['not loaded'],
          [],
        );
      }
      for (const name of model.names) same(name, await answers(cluster, name), [model.answer(name)]);
      for (const key of model.records.keys()) {
        const [host, zone] = key.split(' ') as [string, ZoneName];
        const stored = await cluster.api.get(pathTo(recordObject(host, zone)));
        same(`the state of ${key}`, [conditionOf(stored)?.reason], model.state(host, zone));
      }
      for (const zone of model.zones) {
        const stored = await cluster.api.get(pathTo(zoneObject(zone)));
        same(`the state of ${zone}`, [conditionOf(stored)?.reason], [model.connector ? 'Active' : 'Pending']);
      }
      if (!model.connector) same('the Corefile', [await corefileOf(cluster)], [model.corefile]);
      return true;
    };
    // With no connector nobody nudges the pods, and a kubelet takes a minute by itself.
    for (const pod of model.connector ? [] : await cluster.pods())
      await cluster.api.patch(pathTo({ ...pod, kind: 'Pod' }), {
        metadata: { annotations: { edit: `${model.edits}` } },
      });
    await cluster.until('the cluster agrees with the model', agrees, { timeoutMs: 90_000, intervalMs: 300 });
    if (model.connector) await reaches(cluster, connector(), 'Active');
  }
}
