import { clusterCommand, filesOption, outputOption } from '../cluster/command.ts';
import type { ExplainOptions } from './run.ts';

export const command = clusterCommand('explain')
  .description('Say what a pod gets for a name, and why.')
  .argument('<name>', 'a whole DNS name, or an address for its reverse name')
  .argument('[type]', 'the record type (default: A, or PTR for a reverse name)')
  .addOption(filesOption('read these manifests in place of a cluster'))
  .option('--corefile <file>', "with -f: the connectors' Corefile")
  .option('--connector <name>', "whose CoreDNS to ask (default: that of the name's zone)")
  .addOption(outputOption())
  .addHelpText(
    'after',
    `
Exit status: 0 if the name is answered or passed on, 1 if it does not resolve, 2 for misuse.

Examples:
  zonewarden explain www.lab.example
  zonewarden explain lab.example MX -f dns/`,
  )
  .action(async (name: string, type: string | undefined, options: ExplainOptions) => {
    const { runExplain } = await import('./run.ts');
    process.exitCode = await runExplain(name, type, options);
  });
