// Runs one case of a scenario file. README.md describes the format.
import { formatFinding } from '../../src/api/finding.ts';
import { review, reviewStored } from '../../src/rules/review.ts';
import { configMap, connector, coredns, HOME, linesOf, metadataOf, record, Store, zone } from './objects.ts';

function expand(short) {
  const metadata = {
    ...short.metadata,
    ...(short.replaces && { annotations: { 'zonewarden/replaces': short.replaces } }),
    ...(short.deleting && { deletionTimestamp: '2030-01-01T00:00:00Z' }),
  };
  if (short.record) return [record(short.record, short.is, short.in, metadata)];
  if (short.zone) return [zone(short.zone, short.spec, metadata)];
  if (short.connector) return [{ ...connector(short.connector, short.spec, metadata), status: short.status }];
  if (short.coredns) return coredns(short.coredns, short);
  if (short.configMap) return [configMap(short.configMap, short.data, metadata)];
  if (short.namespace) return [{ kind: 'Namespace', metadata: { name: short.namespace, labels: short.labels } }];
  return [{ ...short, metadata: { namespace: HOME, ...metadata } }];
}

const unlessEmpty = (list, shape = (items) => items) => (list.length > 0 ? shape(list) : undefined);

const verdictOf = ({ problems, warnings }) => ({
  problems: unlessEmpty(problems.map(formatFinding)),
  warnings: unlessEmpty(warnings.map(formatFinding)),
});

function planOf(plan, whole) {
  if (!plan.ok) return { problems: plan.problems.map(formatFinding) };
  const lines = linesOf(plan);
  const unserved = [...plan.outcomes].filter(([, { state }]) => state !== 'served');
  return {
    lines: whole ? lines : lines.slice(lines.length - plan.recordCount),
    transferTo: plan.blocks[0].transferTo,
    unserved: unlessEmpty(unserved.map(([key, { state, message }]) => `${key} ${state}: ${message}`).sort()),
    skippedHosts: unlessEmpty(
      plan.skippedHosts.map(({ object: { kind, metadata }, message }) => `${kind} ${metadata.name}: ${message}`),
    ),
  };
}

export function run(file, scenario) {
  const given = [...(scenario.alone ? [] : (file.given ?? [])), ...(scenario.given ?? [])].flatMap(expand);
  const store = new Store(given, scenario.scope ?? file.scope);
  store.clusterAddresses = ['10.96.0.0/12', '10.244.0.0/16'];
  for (const object of (scenario.removed ?? []).flatMap(expand)) store.remove(object);

  if (scenario.plan) return planOf(store.plan(scenario.plan), scenario.whole);
  if (scenario.apply) return verdictOf(review(store.aged(expand(scenario.apply)[0]), store));
  const [[kind, key]] = Object.entries(scenario.stored);
  const { namespace, name } = metadataOf(key);
  return verdictOf(reviewStored(store[kind](namespace, name), store));
}
