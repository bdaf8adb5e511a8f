import { Command, InvalidArgumentError, Option } from 'commander';
import { parseTtl } from '../../dns/ttl.ts';
import { namespaceName, withClusterFlags } from '../cluster-flags.ts';
import type { ProcessRole, RunFlags } from './role.ts';

const DAY = 86400;

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('It must be a port number.');
  return Number(text);
}

const duration = (shortest: number) => (text: string) => {
  const seconds = parseTtl(text);
  if (!seconds.ok || seconds.value < shortest)
    throw new InvalidArgumentError(`It must be a time such as 30s, 12h or 90d, and at least ${shortest}s.`);
  return seconds.value;
};

const namespaces = (text: string, earlier: string[] = []): string[] => [
  ...new Set([...earlier, ...text.split(',').map((name) => namespaceName(name.trim()))]),
];

function processCommand(name: string, description: string, roles: ProcessRole[]): Command {
  const command = withClusterFlags(
    new Command(name).description(description),
    "Zonewarden's own namespace (default: the pod's, else kube-system)",
  )
    .option('--watch-namespaces <a,b>', 'where zones and connectors may be (default: its own namespace)', namespaces)
    .option('--cluster-wide', 'also take DNSRecords, and the sources that zones list, from every namespace')
    .option('--health-port <port>', 'the port of /healthz, /readyz and /metrics', port, 8080)
    .addOption(
      new Option('--log-level <level>', 'the least level to log')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    );
  if (roles.includes('webhook')) {
    command
      .option('--port <port>', 'the TLS port of /validate and /mutate', port, 9443)
      .option('--tls-dir <dir>', 'use tls.crt, tls.key and, if present, ca.crt from here, and make no CA')
      .addOption(
        new Option('--ca-lifetime <time>', 'how long a CA of ours lasts')
          .argParser(duration(5))
          .default(3650 * DAY, '3650d'),
      )
      .addOption(
        new Option('--cert-lifetime <time>', 'how long a serving certificate lasts')
          .argParser(duration(3))
          .default(90 * DAY, '90d'),
      )
      .option(
        '--shutdown-delay <time>',
        'how long to keep answering after SIGTERM (default: 5s in a pod, else 0s)',
        duration(0),
      );
  }
  return command.action(async (flags: RunFlags) => {
    const { runProcess } = await import('./process.ts');
    await runProcess(roles, flags);
  });
}

export const commands = [
  processCommand('webhook', 'refuse malformed resources, and give CoreDNS pods the zone volume', ['webhook']),
  processCommand('agent', 'keep zone files and the Corefile in step with the resources', ['agent']),
  processCommand('serve', 'run the webhook and the agent in one process', ['webhook', 'agent']),
];
