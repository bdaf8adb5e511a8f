import { clusterCommand, outputOption } from '../cluster/command.ts';
import type { StatusOptions } from './run.ts';

export const command = clusterCommand('status')
  .description('Show connectors, replicas and zones, and for whatever is wrong the cause and the next step.')
  .option('-A, --all-namespaces', 'report on every namespace that has a connector or a zone')
  .addOption(outputOption())
  .addHelpText('after', '\nExit status: 0 if all is healthy, 1 if not, 2 if the cluster cannot be read.')
  .action(async (options: StatusOptions) => {
    const { runStatus } = await import('./run.ts');
    process.exitCode = await runStatus(options);
  });
