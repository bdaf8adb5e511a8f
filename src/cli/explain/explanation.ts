// All that `explain` says. This is also its JSON.
import type { ReplicaStatus } from '../../api/connector.ts';
import { bareDomain } from '../../api/names.ts';
import { isAddress, parseAddress, reverseName } from '../../dns/address.ts';
import { parseName, ROOT, type Name } from '../../dns/name.ts';
import { quote } from '../../dns/parsed.ts';
import { RECORD_TYPES } from '../../dns/record.ts';
import { typeCode, typeName } from '../../dns/types/codes.ts';
import type { Inventory } from '../../store/inventory.ts';
import { didYouMean, nearest } from '../../text/wording.ts';
import { ancestorsOf } from '../../zone/name-tree.ts';
import { UsageError } from '../usage.ts';
import { adviceFor, nearMisses, type Advice } from './advice.ts';
import { predict, type AnswerRecord, type Hop, type Prediction, type QueryResult } from './predict.ts';
import { formatRecord, servedDns, subjectOf, type ServedDns, type Stage } from './served.ts';
import { unservedAt, zoneFault, zonesAround, type UnservedRecord } from './unserved.ts';

export interface DnsQuestion {
  name: Name;
  type: string;
}

export interface Explanation extends DnsQuestion, Partial<Advice> {
  result: QueryResult;
  connector?: string;
  answers: AnswerRecord[];
  steps: Hop[];
  unserved: UnservedRecord[];
  nearMisses: Name[];
  /** On a cluster: the answer that the objects ask for, where the agent has not published it. */
  pending?: { result: QueryResult; answers: AnswerRecord[] };
  replicas?: { current: number; ready: number; behind: ReplicaStatus[] };
  notes: string[];
}

export interface ExplainContext {
  inventory: Inventory;
  namespace: string;
  connector?: string;
  stage: Stage;
  /** Some objects could not be read, so what the rest ask for is not the whole. */
  incomplete?: boolean;
}

/** An address stands for its reverse name, as with `dig -x`. */
export function readQuestion(typed: string, typedType?: string): DnsQuestion {
  if (/^[a-z]+:\/\/|:\d+$/i.test(typed) && !isAddress(typed))
    throw new UsageError(`${quote(typed)} has a scheme or a port. Give the host name alone`);
  if (['', '@'].includes(typed.trim())) throw new UsageError('give the whole name, such as www.lab.example');
  const address = isAddress(typed) ? parseAddress(typed) : undefined;
  const name = parseName(address?.ok ? reverseName(address.value.text) : typed, ROOT);
  if (!name.ok) throw new UsageError(name.problems.join());
  const wanted = typedType ?? (/\.(in-addr|ip6)\.arpa\.$/.test(name.value) ? 'PTR' : 'A');
  const code = typeCode(wanted);
  if (code !== undefined && (code < 249 || code > 255)) return { name: name.value, type: typeName(code) };
  const fix =
    didYouMean(nearest(wanted, RECORD_TYPES, 1)) ?? 'Give the name first, and then one type such as AAAA or MX';
  throw new UsageError(`${quote(wanted)} is not a record type. ${fix}`);
}

/** The connector of the most specific zone for the name, unless one is asked for. */
function connectorFor(name: Name, { inventory, namespace, connector, stage }: ExplainContext): string {
  const { index } = inventory.zoneData;
  const named = (states: Iterable<ReturnType<typeof index.enclosing>[number]>) =>
    [...states].flatMap(
      ({ zone, settings }) => (zone.metadata.namespace === namespace && settings.connectorName) || [],
    );
  const stored = inventory.connectors(namespace).map(({ metadata }) => metadata.name);
  // Files often hold zones without their connector.
  const known = stage === 'desired' ? [...new Set([...stored, ...named(index.all())])] : stored;
  if (connector === undefined) return named(index.enclosing(name)).find((one) => known.includes(one)) ?? known[0] ?? '';
  if (known.includes(connector)) return connector;
  throw new UsageError(
    `there is no DNSConnector ${quote(connector)} in ${namespace} (it has: ${known.join(', ') || 'none'})`,
  );
}

function replicasOf({ steps }: Prediction, dns: ServedDns): Explanation['replicas'] {
  const { status } = dns.inventory.connector(dns.namespace, dns.connectorName) ?? {};
  if (status?.readyReplicas === undefined) return undefined;
  const asked = [...dns.zones.values()].filter(({ zone }) => steps.some((step) => step.zone === subjectOf(zone)));
  const domains = asked.map(({ block }) => bareDomain(block.domain));
  // A replica that lags only in other zones gives this answer all the same.
  const matters = ({ state, revision, behind = [] }: ReplicaStatus) =>
    state !== 'Stale' ||
    revision !== status.corefile?.revision ||
    behind.some(({ domain }) => domains.includes(bareDomain(domain)));
  const behind = (status.replicas ?? []).filter((replica) => replica.state !== 'Current' && matters(replica));
  return { current: status.currentReplicas ?? 0, ready: status.readyReplicas, behind };
}

function notesOn({ name }: DnsQuestion, { steps }: Prediction, dns: ServedDns, advice: Advice | undefined): string[] {
  const around = zonesAround(name, dns);
  const faults = around.flatMap((state) => zoneFault(state, dns) ?? []);
  const zoneWarnings = around.flatMap(({ zone }) =>
    (zone.status?.warnings ?? []).map((warning) => `${subjectOf(zone)}: ${warning}`),
  );
  const elsewhere = dns.inventory.zoneData.index
    .enclosing(name)
    .filter(({ zone }) => zone.metadata.namespace !== dns.namespace)
    .map(({ zone }) => `${subjectOf(zone)} also covers this name. Ask its CoreDNS with -n ${zone.metadata.namespace}`);
  return [
    ...faults.filter((fault) => !advice?.cause.includes(fault.slice(1))),
    ...zoneWarnings,
    ...elsewhere,
    ...(dns.config.autopath && steps[0]?.zone
      ? ['the Corefile has autopath, so a pod that asks without the final dot may get the upstream answer']
      : []),
    ...([...ancestorsOf(name)].length === 1
      ? ['the name is taken as complete. A pod first tries its search domains']
      : []),
  ].map((note) => `${note.charAt(0).toUpperCase()}${note.slice(1)}.`);
}

const summaryOf = ({ result, answers }: Prediction) => [result, ...answers.map(formatRecord)].join('\n');

export function explain(question: DnsQuestion, context: ExplainContext): Explanation {
  const { name, type } = question;
  const { inventory, namespace, stage, incomplete } = context;
  const connectorName = connectorFor(name, context);
  const dns = servedDns(inventory, namespace, connectorName, stage);
  const prediction = predict(dns, name, type);
  const { result, answers, steps, end } = prediction;

  const wildcards = result === 'Answered' ? [] : [...ancestorsOf(end.name)].map((above) => `*.${above}`);
  const names = new Set([...steps.flatMap((step) => [step.name, step.wildcard ?? step.name]), end.name, ...wildcards]);
  const unserved = [...names].flatMap((one) =>
    zonesAround(one, dns).length > 0 || one === name ? unservedAt(one, dns) : [],
  );

  const compares = stage === 'published' && !incomplete;
  const desired = compares
    ? predict(servedDns(inventory, namespace, connectorName, 'desired'), name, type)
    : prediction;
  const pending = summaryOf(desired) === summaryOf(prediction) ? undefined : desired;
  const advice =
    pending?.result === 'Answered' && result !== 'Answered'
      ? { cause: 'The agent has not published the record yet.', next: 'If this lasts, run zonewarden status.' }
      : adviceFor(prediction, type, unserved, dns);
  const isMissing = result === 'NoName' || (result === 'Elsewhere' && steps.at(-1)?.block === 'Upstream');
  return {
    name,
    type,
    result,
    connector: connectorName ? `${namespace}/${connectorName}` : undefined,
    answers,
    steps,
    unserved,
    ...advice,
    nearMisses: isMissing ? nearMisses(end.name, dns) : [],
    pending: pending && { result: pending.result, answers: pending.answers },
    replicas: stage === 'published' ? replicasOf(prediction, dns) : undefined,
    notes: notesOn(question, prediction, dns, advice),
  };
}
