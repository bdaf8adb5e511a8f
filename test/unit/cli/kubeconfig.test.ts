// Who the API server takes a command for.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../../src/cli/connect.ts';

/** The headers of one request, made with this user of a kubeconfig that has these files beside it. */
async function headersFor(user: object, files: Record<string, string> = {}, { userName = 'me', trusted = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'zonewarden-kubeconfig-'));
  let headers;
  const server = createServer((request, response) => ((headers = request.headersDistinct), response.end('{}')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), vi.unstubAllEnvs(), rmSync(folder, { recursive: true })));
  const config = {
    clusters: [
      {
        name: 'it',
        cluster: { server: `http://127.0.0.1:${server.address()['port']}`, 'insecure-skip-tls-verify': trusted },
      },
    ],
    users: [{ name: 'me', user }],
    contexts: [
      { name: 'unused', context: {} },
      { name: 'it', context: { cluster: 'it', user: userName } },
    ],
    'current-context': 'it',
  };
  for (const [name, text] of Object.entries({ ...files, empty: '', config: JSON.stringify(config) }))
    writeFileSync(join(folder, name), text, { mode: 0o700 });
  vi.stubEnv('KUBECONFIG', ['empty', 'config'].map((name) => join(folder, name)).join(delimiter));
  const { transport } = await connect({});
  await transport.send({ method: 'GET', path: '/version', timeoutMs: 10_000 }).finally(() => transport.close());
  return headers;
}

test('tokenFile and every part of an impersonation are sent', async () => {
  const user = {
    tokenFile: 'token',
    as: 'ops',
    'as-uid': '7',
    'as-groups': ['a', 'b'],
    'as-user-extra': { 'x/y': ['z'] },
  };
  expect(await headersFor(user, { token: 'secret\n' })).toMatchObject({
    authorization: ['Bearer secret'],
    'impersonate-user': ['ops'],
    'impersonate-uid': ['7'],
    'impersonate-group': ['a', 'b'],
    'impersonate-extra-x%2fy': ['z'],
  });
});

test('an exec plugin is found beside the file, is told of the request, and can prompt', async () => {
  const plugin = `#!${process.execPath}
    console.error('Enter the code');
    console.log(JSON.stringify({ status: { token: JSON.parse(process.env.KUBERNETES_EXEC_INFO).apiVersion } }));`;
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  const { authorization } = await headersFor(
    { exec: { apiVersion: 'v1', command: './plugin', args: null, env: null } },
    { plugin },
  );
  expect([authorization, written.mock.calls.map(([text]) => text).join('')]).toEqual([
    ['Bearer v1'],
    'Enter the code\n',
  ]);
});

test('a user or a token file that is missing is an error, and never an anonymous request', async () => {
  await expect(headersFor({}, {}, { userName: 'other' })).rejects.toThrow('names the user "other"');
  await expect(headersFor({ tokenFile: 'gone' })).rejects.toThrow('gone');
});

test('a plain http:// server is reached, and gets no token', async () => {
  const headers = await headersFor({ token: 'secret', as: 'ops' }, {}, { trusted: false });
  expect([headers.authorization, headers['impersonate-user']]).toEqual([undefined, ['ops']]);
});
