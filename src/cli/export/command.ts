import { Option } from 'commander';
import { clusterCommand } from '../cluster/command.ts';
import type { ExportOptions } from './run.ts';

export const command = clusterCommand('export')
  .description("Write a cluster's zones as BIND files, or as manifests for another cluster.")
  .argument('[zones...]', 'DNSZones, by name or domain (default: all)')
  .addOption(new Option('-o, --output <format>', 'zone files or manifests').choices(['bind', 'yaml']).default('bind'))
  .addOption(
    new Option('--inline', "write manifests, with each zone's DNSRecords in its spec.records").implies({
      output: 'yaml',
    }),
  )
  .option('-d, --out-dir <folder>', 'write a file for each zone under this folder, and print the paths')
  .addHelpText(
    'after',
    `
Exit status: 0 if all was exported, 1 if something is missing, 2 if the cluster cannot be read.

Examples:
  zonewarden export lab.example > db.lab.example
  zonewarden export -o yaml --out-dir dns`,
  )
  .action(async (zones: string[], options: ExportOptions) => {
    const { runExport } = await import('./run.ts');
    process.exitCode = await runExport(zones, options);
  });
