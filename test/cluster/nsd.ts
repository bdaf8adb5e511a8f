// A real secondary server, on an address of the Sandbox's own range.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Endpoint } from '../support/dns-client.ts';
import { systemTool } from '../support/tools.ts';

/** Runs until the test ends. A concurrent test has to pass its own `onFinished`. */
export function startNsd(
  parent: string,
  { host, port }: Endpoint,
  domain: string,
  primary: Endpoint,
  onFinished = onTestFinished,
): void {
  const folder = mkdtempSync(join(parent, 'nsd-'));
  const config = `server:
  ip-address: ${host}@${port}
  username: ""
  database: ""
  pidfile: ""
  zonesdir: "${folder}"
  xfrdir: "${folder}"
  xfrdfile: "${folder}/xfrd.state"
  zonelistfile: "${folder}/zone.list"
  xfrd-reload-timeout: 0
remote-control:
  control-enable: no
zone:
  name: ${domain}
  allow-notify: 127.0.0.0/8 NOKEY
  request-xfr: AXFR ${primary.host}@${primary.port} NOKEY
  outgoing-interface: ${host}
`;
  writeFileSync(join(folder, 'nsd.conf'), config);
  const child = spawn(systemTool('nsd'), ['-d', '-c', join(folder, 'nsd.conf')]);
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  onFinished(async ({ task }) => {
    child.kill();
    await closed;
    if (task.result?.state === 'fail') console.error(log);
  });
}
