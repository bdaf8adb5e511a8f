import { clusterCommand, filesOption, outputOption } from '../cluster/command.ts';
import { UsageError } from '../usage.ts';
import type { DiffOptions } from './run.ts';

export const command = clusterCommand('diff')
  .description('Show which answers an apply would add, change and remove, and what would be refused.')
  .addOption(filesOption('the manifests to apply').makeOptionMandatory())
  .option('-l, --selector <selector>', 'as kubectl apply --prune -l: apply what matches, and prune the rest of it')
  .addOption(outputOption())
  .addHelpText(
    'after',
    `
It writes nothing. Exit status: 0 with no change, 1 with one, 2 for a refusal or any other error.

Example:
  zonewarden diff -f dns/ -l zonewarden/import=lab`,
  )
  .action(async (options: DiffOptions) => {
    const { runDiff } = await import('./run.ts');
    process.exitCode = await runDiff(options).catch((error: unknown) => {
      if (error instanceof UsageError) throw error;
      // Node would exit with 1, which here means that there are changes.
      console.error(error);
      return 2;
    });
  });
