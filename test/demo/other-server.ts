// A DNS server on loopback, for the demo to forward to.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import packet from 'dns-packet';

export async function answerEverything(data: string) {
  const socket = createSocket('udp4').on('message', (query, { port, address }) => {
    const { id, questions } = packet.decode(query);
    const answers = questions.flatMap(({ name, type }) => (type === 'A' ? { name, type, data } : []));
    socket.send(packet.encode({ type: 'response', id, questions, answers }), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return { address: `127.0.0.1:${socket.address().port}`, close: () => void socket.close() };
}
