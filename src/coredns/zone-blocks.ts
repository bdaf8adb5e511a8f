// What stands in the server blocks of one zone.
import type { Name } from '../dns/name.ts';
import { viewExpression, type Override } from './overrides.ts';
import type { Statement } from './plugins/line.ts';
import { splitHostPort } from './plugins/syntax.ts';

/** The arguments of the forward plugin, already checked. */
export interface Forward {
  to: string[];
  options: string[];
}

/** With `forward` and no `overlay`, the zone is a plain stub domain, and its file is not read. */
export interface ZoneBlock {
  domain: Name;
  transferTo?: string[];
  overlay?: boolean;
  forward?: Forward;
}

export interface BlockContext {
  /** The `file` directive for the zone. */
  file: Statement;
  overrides: readonly Override[];
  /** CoreDNS is known to have `view`. */
  views: boolean;
  /** The lines that follow, in a block that reads the file and in one that forwards. */
  fileLines: readonly string[];
  forwardLines: readonly string[];
}

/** A query that another server sends back to us would go round for ever. This ends it, where `loop` would end CoreDNS. */
const MAX_CONCURRENT = 256;

export const statement = (words: string[], ...body: string[][]): Statement => ({
  words,
  body: body.map((row) => statement(row)),
});

const view = (name: string, expression: string) => statement(['view', name], ['expr', expression]);

function forwarding({ to, options }: Forward): Statement {
  return statement(['forward', '.', ...to], ...options.map((option) => option.split(' ')), [
    'max_concurrent',
    String(MAX_CONCURRENT),
  ]);
}

/** In the order in which CoreDNS tries them. One with no view takes every query, so it comes last. */
export function blocksOfZone(
  { domain, transferTo = [], overlay, forward }: ZoneBlock,
  { file, overrides, views, fileLines, forwardLines }: BlockContext,
): [Statement[], readonly string[]][] {
  if (overlay || forward) {
    const blocks: [Statement[], readonly string[]][] = [];
    if (overlay) blocks.push([[view('zonewarden', viewExpression(domain, overrides)), file], fileLines]);
    if (forward) blocks.push([[forwarding(forward)], forwardLines]);
    return blocks;
  }
  if (transferTo.length === 0) return [[[file], fileLines]];
  const transfer = statement(['transfer'], ['to', ...transferTo]);
  if (!views) return [[[file, transfer], fileLines]];
  // CoreDNS waits for each NOTIFY before it reads the file again, so the secondaries get a copy of their own.
  const hosts = transferTo.map((server) => `'${splitHostPort(server)?.host ?? server}'`);
  const secondaries = view('secondaries', `type() in ['SOA','AXFR','IXFR'] && client_ip() in [${hosts.join()}]`);
  return [
    [[secondaries, file, transfer], fileLines],
    [[file], fileLines],
  ];
}
