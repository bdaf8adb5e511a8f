import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { KUBECTL_COMPLETER } from '../../../src/cli/completion/command.ts';
import { checkout, version } from '../../support/checkout.ts';
import { run, runOrThrow } from '../../support/program.ts';

const folder = mkdtempSync(join(tmpdir(), 'zonewarden-'));
beforeAll(async () => {
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  writeFileSync(join(folder, 'empty'), 'kind: Config\n');
  writeFileSync(join(folder, 'broken'), '{');
  const names = ['here', 'there'];
  const clusters = names.map((name, index) => ({ name, cluster: { server: `https://127.0.0.1:${index + 1}` } }));
  const contexts = names.map((name) => ({ name, context: { cluster: name } }));
  writeFileSync(join(folder, 'two'), JSON.stringify({ clusters, contexts, 'current-context': 'here' }));
  await runOrThrow(process.execPath, [join(checkout, 'deploy/build.mjs'), join(folder, 'dist')]);
  symlinkSync('dist/main.js', join(folder, KUBECTL_COMPLETER));
});
afterAll(() => rmSync(folder, { recursive: true }));

const zonewarden = (args) =>
  run(process.execPath, ['dist/main.js', ...args], {
    cwd: folder,
    env: { HOME: folder, KUBECONFIG: '', KUBERNETES_SERVICE_HOST: '' },
  });

test('--version and --help', async () => {
  expect(await zonewarden(['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await zonewarden(['--help'])).toMatchObject({ code: 0, stdout: expect.stringMatching(/webhook[^]*agent/) });
});

test.each([
  [['agent'], /^zonewarden: found no cluster: this is not a pod .* Pass --kubeconfig or set KUBECONFIG.\n$/],
  [['webhook', '--kubeconfig', 'absent'], /^zonewarden: cannot read the kubeconfig absent: ENOENT/],
  [['webhook', '--kubeconfig', 'broken'], /^zonewarden: cannot read the kubeconfig broken: /],
  [['agent', '--kubeconfig', 'empty'], /^zonewarden: empty has no current context/],
  [['status', '--kubeconfig', 'two'], /127.0.0.1:1\b/],
  [['status', '--kubeconfig', 'two', '--context', 'there'], /127.0.0.1:2\b/],
  [['status', '--kubeconfig', 'two', '--context', 'typo'], /no usable context "typo".*it has: here, there/],
  [['agent', '--watch-namespaces', 'a,B'], /"B" is not a namespace name/],
  [['explain', 'a..b'], /has an empty label/],
  [['explain', 'https://www.lab.example'], /Give the host name alone/],
  [['explain', 'www.lab.example', 'AAA'], /"AAA" is not a record type. Did you mean "AAAA"/],
  [['explain', 'www.lab.example', '-f', 'broken'], /cannot be read, so any answer could be wrong/],
  [['explain', 'www.lab.example', '-f', 'empty'], /the files hold no DNSZone/],
  [['explain', 'www.lab.example', '--corefile', 'empty'], /--corefile needs -f/],
  [['diff'], /required option '-f/],
  [['diff', '-f', 'empty'], /the files hold no object/],
  [['diff', '-f', 'empty', '-l', 'a=b=c'], /--selector: cannot read "a=b=c"/],
  [['webhook', '--port', '70000'], /It must be a port number/],
])('%j says what is wrong', async (args, stderr) => {
  expect(await zonewarden(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(stderr) });
});

test.each([
  [['ex'], ['explain', 'export', ':4']],
  [
    ['status', '--all'],
    ['--all-namespaces', ':4'],
  ],
  [
    ['diff', '-o', ''],
    ['text', 'json', ':4'],
  ],
  [
    ['completion', 'z'],
    ['zsh', ':4'],
  ],
  [['explain', 'www', '-f', ''], [':0']],
  [['check', 'dn'], [':0']],
])('completes %j, also for kubectl', async (words, choices) => {
  const direct = await zonewarden(['complete', '--', ...words]);
  expect(direct.stdout.match(/^\S+/gm)).toEqual(choices);
  expect(await run(process.execPath, [join(folder, KUBECTL_COMPLETER), ...words])).toEqual(direct);
});

test('bash completes a command with the script', async () => {
  const script = `zonewarden() { "${process.execPath}" dist/main.js "$@"; }
    _get_comp_words_by_ref() { words=(zonewarden expl); cur=expl; }
    source <(zonewarden completion bash); complete -p zonewarden; __zonewarden_complete; echo "\${COMPREPLY[@]}"`;
  expect((await run('bash', ['-c', script], { cwd: folder })).stdout).toBe(
    'complete -o default -F __zonewarden_complete zonewarden\nexplain\n',
  );
});

test('explain reads files, and its exit status tells whether the name resolves', async () => {
  const explain = (...args) => zonewarden(['explain', ...args, '-f', join(checkout, 'deploy/examples')]);
  const found = await explain('www.lab.example', '-o', 'json');
  expect([found.code, JSON.parse(found.stdout).answers[0].data]).toEqual([0, '192.0.2.10']);
  expect(await explain('wwww.lab.example')).toMatchObject({ code: 1, stdout: expect.stringContaining('NXDOMAIN') });
});

test('explain fails for a name that goes upstream only because its zone is invalid', async () => {
  const spec = { domain: 'lab.example', connectorName: 'coredns', ttl: '300' };
  const zone = { apiVersion: 'monkale.monkale.io/v1alpha1', kind: 'DNSZone', metadata: { name: 'lab' }, spec };
  writeFileSync(join(folder, 'invalid'), JSON.stringify(zone));
  expect(await zonewarden(['explain', 'www.lab.example', '-f', 'invalid'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Cause: DNSZone .* is invalid.*spec.ttl/),
  });
});
