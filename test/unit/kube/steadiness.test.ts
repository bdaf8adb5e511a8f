// What counts as the API server failing, which holds Corefile changes back.
import { expect, test } from 'vitest';
import { clientOf } from './api-server.ts';

const HOUR_MS = 3_600_000;
const object = { kind: 'ConfigMap', metadata: { namespace: 'a', name: 'b' } } as const;

test.each([
  [500, 'etcdserver: request timed out', false],
  [503, 'shutting down', false],
  [500, 'failed calling webhook "zones.example"', true],
  [502, 'no route to /deployments/zonewarden-webhook', false],
  [403, 'forbidden', true],
  [409, 'conflict', true],
])('after a %i "%s", steady is %s', async (status, message, steady) => {
  const client = await clientOf(({ url }, response) =>
    response.writeHead(url === '/readyz' ? 200 : status).end(JSON.stringify({ message })),
  );
  expect(await client.isSteady(HOUR_MS)).toBe(true);
  await expect(client.get(object)).rejects.toThrow(message);
  expect(await client.isSteady(HOUR_MS)).toBe(steady);
});

test('a server that says that it is not ready is not steady', async () => {
  const report = '[+]ping ok\n[-]etcd failed\nreadyz check failed';
  const client = await clientOf((_, response) => response.writeHead(500).end(report));
  expect(await client.isSteady(HOUR_MS)).toBe(false);
});

test('a server that drops the connection is not steady', async () => {
  const client = await clientOf(({ socket }) => socket.destroy());
  expect(await client.isSteady(HOUR_MS)).toBe(false);
});
