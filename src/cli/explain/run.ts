import type { ClusterFlags } from '../cluster-flags.ts';
import { isLeading, readInstallation } from '../cluster/installation.ts';
import { withSession, type Session } from '../cluster/session.ts';
import { PARTIAL, readSnapshot } from '../cluster/snapshot.ts';
import { readSources } from '../cluster/sources.ts';
import { asJson } from '../cluster/terminal.ts';
import { formatNotice } from '../manifests/notice.ts';
import { surveyPaths } from '../manifests/survey.ts';
import { UsageError } from '../usage.ts';
import { explain, readQuestion, type DnsQuestion, type Explanation } from './explanation.ts';
import { formatExplanation } from './text.ts';

export interface ExplainOptions extends ClusterFlags {
  filename?: string[];
  corefile?: string;
  connector?: string;
  output: 'text' | 'json';
}

async function onFiles(question: DnsQuestion, paths: string[], options: ExplainOptions): Promise<Explanation> {
  const { corefile, connector, kubeconfig, context } = options;
  if (kubeconfig ?? context)
    throw new UsageError('-f reads no cluster. To compare files with one, use zonewarden diff');
  const { inventory, notices } = await surveyPaths(paths, { namespace: options.namespace ?? 'kube-system', corefile });
  const errors = notices.filter(({ severity }) => severity === 'error');
  process.stderr.write(errors.map((notice) => `${formatNotice(notice)}\n`).join(''));
  if (errors.some(({ kind }) => kind === undefined))
    throw new UsageError('some of the input cannot be read, so any answer could be wrong');
  const zone = inventory.zoneData.index.enclosing(question.name)[0]?.zone ?? inventory.zones()[0];
  if (!zone && errors.some(({ kind }) => kind === 'DNSZone')) throw new UsageError('correct the DNSZone first');
  if (!zone) throw new UsageError('the files hold no DNSZone. Add its manifest with another -f');
  const namespace = options.namespace ?? zone.metadata.namespace;
  return explain(question, { inventory, namespace, connector, stage: 'desired' });
}

async function onCluster(question: DnsQuestion, session: Session, connector?: string): Promise<Explanation> {
  const { inventory, namespace, partial } = await readSnapshot(session);
  const [sources, installation] = await Promise.all([
    readSources(session, inventory.zones()),
    readInstallation(session),
  ]);
  for (const object of sources.objects) inventory.put(object);
  const incomplete = partial || sources.notes.length > 0;
  const explanation = explain(question, { inventory, namespace, connector, stage: 'published', incomplete });
  const isDown = installation.leases !== undefined && !(await isLeading(session, installation));
  const notes = [
    inventory.connectors().length === 0 && `Namespace ${namespace} has no DNSConnector. Choose another with -n.`,
    isDown && 'No agent is running, so what is known of the replicas may be out of date. Run zonewarden status.',
    partial && PARTIAL,
  ].filter((note) => note !== false);
  return { ...explanation, notes: [...explanation.notes, ...notes, ...sources.notes] };
}

/** Gives the exit status. */
export async function runExplain(name: string, type: string | undefined, options: ExplainOptions): Promise<number> {
  const question = readQuestion(name, type);
  if (options.corefile !== undefined && !options.filename)
    throw new UsageError("--corefile needs -f. On a cluster, the cluster's own Corefile is read");
  const explanation = options.filename
    ? await onFiles(question, options.filename, options)
    : await withSession(options, (session) => onCluster(question, session, options.connector));
  process.stdout.write(options.output === 'json' ? asJson(explanation) : formatExplanation(explanation));
  // A query that is passed on has a cause only if something of ours was meant to answer it.
  return ['Answered', 'Elsewhere'].includes(explanation.result) && !explanation.cause ? 0 : 1;
}
