import type { ClusterFlags } from '../cluster-flags.ts';
import { withSession } from '../cluster/session.ts';
import { asJson } from '../cluster/terminal.ts';
import { readInputs } from '../manifests/files.ts';
import { readManifests } from '../manifests/read.ts';
import { UsageError } from '../usage.ts';
import { readCluster } from './cluster.ts';
import { previewOf } from './preview.ts';
import { parseSelector } from './selector.ts';
import { formatPreview } from './text.ts';

export interface DiffOptions extends ClusterFlags {
  filename: string[];
  selector?: string;
  output: 'text' | 'json';
}

/** Gives the exit status, which is that of `kubectl diff`. */
export async function runDiff(options: DiffOptions): Promise<number> {
  const selector = options.selector === undefined ? undefined : parseSelector(options.selector);
  const files = readManifests(await readInputs(options.filename), options.namespace ?? 'kube-system');
  if (files.manifests.length + files.notices.length === 0)
    throw new UsageError('the files hold no object that Zonewarden reads');
  const wanted = files.manifests.filter(({ storable }) => storable).map(({ object }) => object);
  const cluster = await withSession(options, (session) => readCluster(session, wanted));
  const preview = previewOf(files, cluster, selector);
  preview.notes.push(...cluster.notes);
  process.stdout.write(options.output === 'json' ? asJson(preview) : formatPreview(preview));
  return preview.refused.length > 0 ? 2 : Number(preview.changed);
}
