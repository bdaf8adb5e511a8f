// The other DNS servers that a zone names: its secondaries, and those that it forwards to.
import type { Findings } from '../api/finding.ts';
import { bareDomain } from '../api/names.ts';
import { itemsOf, type LooseSpec } from '../api/shape.ts';
import { splitHostPort } from '../coredns/plugins/syntax.ts';
import type { Forward } from '../coredns/zone-blocks.ts';
import { parseAddress } from '../dns/address.ts';
import { parseDomain } from '../dns/name.ts';
import { fail, ok, quote, type Parsed } from '../dns/parsed.ts';
import { some } from '../text/wording.ts';
import { MAX_FORWARD_SERVERS, MAX_SECONDARIES } from './limits.ts';

function parseServer(text: string, usualPort: number): Parsed<string> {
  const typed = text.trim();
  const [, host = typed, port = usualPort] =
    /^\[([^\]]+)\](?::(\d+))?$/.exec(typed) ?? /^([^:]+):(\d+)$/.exec(typed) ?? [];
  const address = parseAddress(host);
  if (!address.ok || address.value.text === '0.0.0.0' || address.value.text === '::')
    return fail(
      `${quote(text)} is not the address of one server. Write 192.0.2.53, 192.0.2.53:5353 or [2001:db8::53]:5353`,
    );
  const number = Number(port);
  if (number < 1 || number > 65535) return fail(`the port of ${quote(text)} must be from 1 to 65535`);
  const { family, text: ip } = address.value;
  return ok(number === usualPort ? ip : `${family === 6 ? `[${ip}]` : ip}:${number}`);
}

/** Canonical, and each address once. */
function readServerList(
  field: string,
  list: (string | undefined)[] | undefined,
  { most, port }: { most: number; port: number },
  findings: Findings,
): string[] {
  const items = itemsOf(field, list);
  if (items.length > most) {
    findings.refuse(field, `has ${items.length} addresses, and the limit is ${most}`);
    return [];
  }
  return [...new Set(items.flatMap(([at, text]) => findings.take(at, parseServer(text, port)) ?? []))];
}

export const readSecondaries = (list: (string | undefined)[] | undefined, findings: Findings): string[] =>
  readServerList('spec.transferTo', list, { most: MAX_SECONDARIES, port: 53 }, findings).sort();

const TLS = 'tls://';

export function readForward(
  { forwardTo, forwardOptions }: LooseSpec<'DNSZone'>,
  findings: Findings,
): Forward | undefined {
  if (!forwardTo?.length) {
    if (forwardOptions) findings.refuse('spec.forwardOptions', 'needs spec.forwardTo. Name the servers there');
    return undefined;
  }
  const { policy, forceTCP, tlsServerName: typed } = forwardOptions ?? {};
  const serverName =
    typed === undefined ? undefined : findings.take('spec.forwardOptions.tlsServerName', parseDomain(typed));
  const servers = readServerList(
    'spec.forwardTo',
    forwardTo,
    { most: MAX_FORWARD_SERVERS, port: serverName ? 853 : 53 },
    findings,
  );
  return {
    to: servers.map((server) => (serverName ? TLS + server : server)),
    options: [
      ...(policy ? [`policy ${policy}`] : []),
      ...(forceTCP ? ['force_tcp'] : []),
      ...(serverName ? [`tls_servername ${bareDomain(serverName)}`] : []),
    ],
  };
}

/** Those of the servers that are this CoreDNS itself, which listens on `port`. */
export function ownServers({ to }: Forward, port: number, isOwn: (host: string) => boolean): string[] {
  return to.filter((server) => {
    const { host = server, port: at = '53' } = splitHostPort(server) ?? {};
    return !server.startsWith(TLS) && isOwn(host) && [port, 53].includes(Number(at));
  });
}

export const loopsBack = (servers: readonly string[]): string | undefined =>
  servers.length > 0
    ? `${some(servers)} is this CoreDNS, so queries would go round in a loop. Name the server that has the zone`
    : undefined;
