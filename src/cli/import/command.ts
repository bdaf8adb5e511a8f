import { Command } from 'commander';
import type { ImportOptions } from './convert.ts';

export const command = new Command('import')
  .description('Turn a BIND zone file, or the output of dig axfr, into a DNSZone and its DNSRecords.')
  .argument('<zonefile>', 'the file, or - for standard input')
  .option('--connector <name>', 'the DNSConnector that serves the zone')
  .option('-n, --namespace <name>', 'the namespace of the objects')
  .option('--origin <domain>', 'the domain of the zone, for a file that does not name it')
  .option('--inline', "write one DNSZone that holds the records, with the file's comments")
  .addHelpText(
    'after',
    `
The manifests go to standard output. What cannot be carried is listed, with its line, on standard error.
Exit status: 0 if every record was carried, 1 if not, 2 for misuse.

Example:
  zonewarden import db.lab.example --origin lab.example --connector coredns -n kube-system > lab.yaml`,
  )
  .action(async (path: string, options: ImportOptions) => {
    const { runImport } = await import('./run.ts');
    process.exitCode = await runImport(path, options);
  });
