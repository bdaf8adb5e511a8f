import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ClusterFlags } from '../cluster-flags.ts';
import { withSession } from '../cluster/session.ts';
import { readSnapshot } from '../cluster/snapshot.ts';
import { asLines } from '../cluster/terminal.ts';
import { withFile } from '../manifests/files.ts';
import { UsageError } from '../usage.ts';
import { exportManifests } from './manifests.ts';
import { selectZones } from './selection.ts';
import { exportZoneFiles } from './zone-files.ts';

export interface ExportOptions extends ClusterFlags {
  output: 'bind' | 'yaml';
  outDir?: string;
  inline?: boolean;
}

async function save(file: string, text: string): Promise<void> {
  await withFile(`write ${file}`, () => mkdir(dirname(file), { recursive: true }).then(() => writeFile(file, text)));
  process.stdout.write(asLines([file]));
}

/** Gives the exit status. */
export async function runExport(wanted: string[], options: ExportOptions): Promise<number> {
  if (options.outDir === '') throw new UsageError('--out-dir is empty. Name a folder');
  const { inline } = options;
  if (inline && options.output === 'bind') throw new UsageError('--inline writes manifests. Leave out -o bind');
  const snapshot = await withSession(options, readSnapshot);
  const zones = selectZones(snapshot, wanted);
  const { files, gaps, notes } =
    options.output === 'bind'
      ? exportZoneFiles(zones, snapshot.inventory)
      : exportManifests(snapshot, zones, { everything: wanted.length === 0, unixSeconds: Date.now() / 1000, inline });
  if (files.length + gaps.length === 0)
    notes.push(`Namespace ${snapshot.namespace} has nothing to export. Choose another with -n.`);
  process.stderr.write(asLines([...notes, ...gaps]));
  for (const { path, text } of files) {
    if (options.outDir !== undefined) await save(join(options.outDir, path), text);
    else process.stdout.write(options.output === 'bind' && files.length > 1 ? `; ==> ${path} <==\n${text}` : text);
  }
  return gaps.length > 0 ? 1 : 0;
}
