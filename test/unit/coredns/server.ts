// A bare CoreDNS on a loopback address of its own.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tool } from '../../support/tools.ts';
import { until } from '../../support/until.ts';

export class Server {
  host = `127.${randomInt(100, 200)}.${randomInt(256)}.${randomInt(1, 255)}`;
  port = randomInt(20_000, 30_000);
  dir = mkdtempSync(join(tmpdir(), 'zonewarden-coredns-'));
  output = '';
  private stop;

  constructor(atEnd: (cleanUp: () => Promise<void>) => unknown = onTestFinished) {
    atEnd(async () => {
      await this.stop?.();
      rmSync(this.dir, { recursive: true });
    });
  }

  write(name: string, text: string) {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(join(this.dir, '.new'), text);
    renameSync(join(this.dir, '.new'), path);
  }

  /** Whether it came up. */
  async start(corefile: string, env = {}): Promise<boolean> {
    this.write('Corefile', corefile);
    const args = ['-conf', join(this.dir, 'Corefile'), '-dns.port', String(this.port)];
    const child = spawn(await tool('coredns'), args, { env });
    let ended = false;
    const closed = once(child, 'close').then(() => (ended = true));
    this.stop = () => (child.kill('SIGKILL'), closed);
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (this.output += chunk));
    await until('CoreDNS starts or exits', () => ended || /^CoreDNS-\d/m.test(this.output), { intervalMs: 5 });
    return !ended;
  }

  /** The zones that it says it serves on its port. */
  zones(): string[] {
    return [...this.output.matchAll(new RegExp(`^(\\S+):${this.port} on `, 'gm'))].map(([, zone]) =>
      zone.toLowerCase(),
    );
  }
}
