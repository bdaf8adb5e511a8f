import { Command, Option } from 'commander';
import { withClusterFlags } from '../cluster-flags.ts';

/** A command that works on one namespace of a cluster, through the API server alone. */
export const clusterCommand = (name: string): Command =>
  withClusterFlags(new Command(name), 'the namespace of the connectors and zones (default: kube-system)');

export const outputOption = (): Option =>
  new Option('-o, --output <format>', 'the form of the report').choices(['text', 'json']).default('text');

export const filesOption = (purpose: string): Option =>
  new Option(
    '-f, --filename <path>',
    `${purpose}: a file, a folder, or - for standard input. May be repeated`,
  ).argParser((path, earlier: string[] | undefined) => [...(earlier ?? []), path]);
