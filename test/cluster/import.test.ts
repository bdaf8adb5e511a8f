// A zone file that is kept in Git: import, apply, change, and apply again.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { kubeadmCorefile, type Sandbox, startSandbox } from '../support/cluster.ts';
import { commandsOf, shell } from '../support/manual.ts';
import { connector } from '../support/resources.ts';
import { zonewarden } from './zonewarden.ts';

const HEAD = '$TTL 300\n@ SOA ns1 admin 7 2h 1h 2w 60\n@ NS ns1\nns1 A 192.0.2.53\n';

let cluster: Sandbox;

beforeAll(async () => {
  cluster = await startSandbox({ coredns: { corefile: kubeadmCorefile({ reload: '2s 1s' }) } });
  await cluster.install();
  await cluster.apply(connector());
});

/** With the commands of the manual. */
async function importAndApply(records: string, words = 'import db.lab.example') {
  writeFileSync(join(cluster.folder, 'db.lab.example'), HEAD + records);
  const commands = [words, '--prune -l'].map((part) => commandsOf('import.md', part));
  const { code, stderr } = await shell(cluster, [`cd '${cluster.folder}'`, ...commands].join('\n'));
  expect(code, stderr).toBe(0);
}

const answers = (name: string, ...addresses: string[]) =>
  cluster.until(`${name} has ${addresses.join() || 'no address'}`, async () => {
    const { values } = await cluster.query(`${name}.lab.example`);
    return values.toSorted().join() === addresses.join();
  });

const dnsRecords = async () => (await cluster.kubectl(['get', 'dnsrecords', '-A', '-o', 'name'])).match(/.+/g) ?? [];

test('a changed address and a removed name stop being served', async () => {
  await importAndApply('www A 192.0.2.1\nold A 192.0.2.2\nmail A 192.0.2.3\n');
  await answers('old', '192.0.2.2');
  await answers('www', '192.0.2.1');

  await importAndApply('www A 192.0.2.9\nmail A 192.0.2.3\n');
  await answers('old');
  await answers('www', '192.0.2.9');
  await answers('mail', '192.0.2.3');
  expect(await dnsRecords()).toHaveLength(2);
});

test('export --inline folds the records into a zone that the cluster takes', async () => {
  const { code, stdout } = await zonewarden(cluster, 'export', '--inline', 'lab.example');
  expect([code, stdout]).toEqual([0, expect.stringContaining('    - { name: www, type: A, value: 192.0.2.9 }\n')]);
  expect(await cluster.apply(stdout, ['--dry-run=server'])).not.toContain('dnsrecord');
  expect(await zonewarden(cluster, 'export', '--inline', '-o', 'bind')).toMatchObject({ code: 2, stdout: '' });
});

test('the inline form takes over from the DNSRecords, and kubectl reads its words as text', async () => {
  const odd = ['no', 'y', 'e3', '010', '0x1f', '1_000', '2026-01-01', '*.a'].map((name) => `${name} TXT ${name}\n`);
  await importAndApply(
    `www A 192.0.2.9 ; a\u2028b: \u0085\u007f\uffff\nwww A 192.0.2.10\n${odd.join('')}`,
    'import --inline',
  );
  await answers('mail');
  await answers('www', '192.0.2.10', '192.0.2.9');
  expect(await dnsRecords()).toEqual([]);
  const { spec } = JSON.parse(await cluster.kubectl(['-n', 'kube-system', 'get', 'dnszone/lab.example', '-o', 'json']));
  expect(spec.records.slice(1).map(({ name }) => `${name} TXT ${name}\n`)).toEqual(odd);
});

test('--server-side is advised for the zones that need it', async () => {
  const file = join(cluster.folder, 'large');
  for (const [count, large] of [
    [1000, false],
    [1025, true],
  ] as const) {
    writeFileSync(file, `${HEAD}$GENERATE 1-${count} \${0,4} TXT ${'a'.repeat(208)}&&\n`);
    const args = ['--inline', '--origin', 'large.example', '-n', 'kube-system'];
    const { stdout, stderr } = await zonewarden(cluster, 'import', file, ...args);
    writeFileSync(`${file}.yaml`, stdout);
    const checked = await zonewarden(cluster, 'check', `${file}.yaml`);
    const applied = await cluster.tryApply(stdout, ['--dry-run=server']);
    expect([stderr, checked.stdout].map((text) => text.includes('Use kubectl apply --server-side'))).toEqual([
      large,
      large,
    ]);
    expect(applied.stderr.includes('Too long'), applied.stderr).toBe(large);
    await cluster.apply(stdout, ['--dry-run=server', '--server-side']);
  }
});
