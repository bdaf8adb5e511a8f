import type { ClusterFlags } from '../cluster-flags.ts';
import { isRenewed, looksFresh, readInstallation } from '../cluster/installation.ts';
import { withSession, type Session } from '../cluster/session.ts';
import { readSnapshot } from '../cluster/snapshot.ts';
import { printable } from '../cluster/terminal.ts';
import { reportOf, type StatusReport } from './report.ts';
import { formatReport } from './text.ts';

export interface StatusOptions extends ClusterFlags {
  output: 'text' | 'json';
}

async function readReport(session: Session): Promise<StatusReport> {
  const snapshot = await readSnapshot(session);
  const installation = await readInstallation(session);
  const lease = installation.leases?.[0];
  // A Lease that looks expired may only show that this machine's clock is off.
  const leading = lease !== undefined && (looksFresh(lease, Date.now()) || (await isRenewed(session, lease)));
  return reportOf(snapshot, installation, leading);
}

/** Gives the exit status. */
export async function runStatus(options: StatusOptions): Promise<number> {
  const report = await withSession(options, readReport);
  const json = options.output === 'json';
  process.stdout.write(json ? `${printable(JSON.stringify(report, undefined, 2))}\n` : formatReport(report));
  return report.healthy ? 0 : 1;
}
