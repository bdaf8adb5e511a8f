// Questions to one CoreDNS pod, by its own address.
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { get } from 'node:http';
import { connect, isIPv6 } from 'node:net';
import { decode, encode, streamEncode, type Packet } from 'dns-packet';
import { PROBE_DOMAIN } from '../../coredns/own-blocks.ts';
import type { Name } from '../../dns/name.ts';

const TIMEOUT_MS = 1000;
const NSID = 3;
const LARGEST_METRICS = 8 * 2 ** 20;

export interface Answer {
  rcode: string;
  nsid?: string;
  /** Of the zone that was asked for. */
  serial?: number;
}

/** 'silent': the port took a connection and said nothing, as it does while it forwards to a dead resolver. */
export type Reply = Answer | 'silent' | 'unreachable';

function question(domain: Name): Packet {
  const options = [{ code: NSID, data: Buffer.alloc(0) }];
  const opt = { type: 'OPT', name: '.', udpPayloadSize: 1232, options } as NonNullable<Packet['additionals']>[number];
  return { type: 'query', id: randomInt(2 ** 16), questions: [{ type: 'SOA', name: domain }], additionals: [opt] };
}

function read(message: Buffer, asked: Packet): Answer | undefined {
  try {
    const {
      id,
      rcode = '',
      answers = [],
      authorities = [],
      additionals = [],
    } = decode(message) as Packet & { rcode?: string };
    if (id !== asked.id) return undefined;
    const soa =
      answers.find((answer) => `${answer.name.toLowerCase()}.` === asked.questions?.[0]?.name) ??
      // An overlay's, and no other server's.
      authorities.find((one) => one.type === 'SOA' && `${one.data.mname}.` === PROBE_DOMAIN);
    const options = additionals.flatMap((one) =>
      one.type === 'OPT' ? (one.options as { code: number; data?: Buffer }[]) : [],
    );
    return {
      rcode,
      nsid: options.find(({ code }) => code === NSID)?.data?.toString(),
      serial: soa?.type === 'SOA' ? soa.data.serial : undefined,
    };
  } catch {
    return undefined;
  }
}

function askOverUdp(address: string, port: number, domain: Name, timeoutMs = TIMEOUT_MS): Promise<Reply> {
  return new Promise((resolve) => {
    const asked = question(domain);
    const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4');
    const finish = (reply: Reply) => {
      clearTimeout(timer);
      socket
        .removeAllListeners()
        .on('error', () => undefined)
        .close();
      resolve(reply);
    };
    const timer = setTimeout(finish, timeoutMs, 'unreachable');
    socket.on('error', () => finish('unreachable'));
    socket.on('connect', () => socket.send(encode(asked)));
    socket.on('message', (message) => {
      const answer = read(message, asked);
      if (answer) finish(answer);
    });
    socket.connect(port, address);
  });
}

function askOverTcp(address: string, port: number, domain: Name): Promise<Reply> {
  return new Promise((resolve) => {
    const asked = question(domain);
    let reply: Reply = 'unreachable';
    let received = Buffer.alloc(0);
    const socket = connect({ host: address, port }, () => {
      reply = 'silent';
      socket.write(streamEncode(asked));
    });
    const timer = setTimeout(() => socket.destroy(), TIMEOUT_MS);
    socket.on('data', (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.length < 2 || received.length < 2 + received.readUInt16BE()) return;
      reply = read(received.subarray(2), asked) ?? reply;
      socket.destroy();
    });
    socket.on('error', () => (reply = 'unreachable'));
    socket.on('close', () => {
      clearTimeout(timer);
      resolve(reply);
    });
  });
}

/** How often the pod has failed to reload its Corefile, if its metrics can be read. */
function failedReloads(address: string, port: number): Promise<number | undefined> {
  return new Promise((resolve) => {
    const request = get(
      { host: address, port, path: '/metrics', agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) },
      (response) => {
        let text = '';
        response.setEncoding('utf8').on('data', (chunk: string) => {
          text += chunk;
          if (text.length > LARGEST_METRICS) request.destroy();
        });
        response.on('close', () => {
          const count = /^coredns_reload_failed_total (\d+)$/m.exec(text)?.[1];
          resolve(count === undefined ? undefined : Number(count));
        });
      },
    );
    request.on('error', () => resolve(undefined));
  });
}

export const PROBER = { askOverUdp, askOverTcp, failedReloads };
export type Prober = typeof PROBER;
