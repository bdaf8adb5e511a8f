// A client, and a server on loopback that answers as the test says.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { KubeClient } from '../../../src/kube/client.ts';
import { Transport } from '../../../src/kube/transport.ts';

export async function clientOf(answer: RequestListener): Promise<KubeClient> {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const transport = new Transport(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, () => ({}));
  onTestFinished(() => {
    transport.close();
    server.close().closeAllConnections();
  });
  return new KubeClient(transport);
}
