// Writes our server blocks into a Corefile, and takes them out again.
import type { Name } from '../dns/name.ts';
import { fail, type Parsed } from '../dns/parsed.ts';
import { domainClash, MAX_COREFILE_LENGTH, type Config } from './config.ts';
import { keyFor } from './corefile/keys.ts';
import { writeWord } from './corefile/lexer.ts';
import { attempt, requireClosed } from './corefile/parser.ts';
import { digest } from './digest.ts';
import { linesFromMain } from './inherit.ts';
import type { Override } from './overrides.ts';
import {
  BEGIN_MARKER,
  cut,
  END_MARKER,
  oldMarker,
  PROBE_DOMAIN,
  REVISION_PREFIX,
  scan,
  type OwnBlock,
} from './own-blocks.ts';
import { readLine, writeStatement, type Statement } from './plugins/line.ts';
import { zoneFileName } from './slots.ts';
import { blocksOfZone, statement, type ZoneBlock } from './zone-blocks.ts';

export interface BlockSet {
  zones: ZoneBlock[];
  /** As the user typed them, and already checked. */
  plugins: string[];
  mountDir: string;
  /** CoreDNS is known to have `view`. */
  views?: boolean;
  /** The plugins to take from the main block. */
  inherit?: string[];
  /** What each overlay takes, from fewestOverrides. */
  overrides?: ReadonlyMap<Name, readonly Override[]>;
}

const TOO_LARGE =
  'the blocks would take the Corefile past the 1 MiB that a ConfigMap holds. Use fewer zones or plugin lines';
const CACHE_COMMENT = '# cache: the zone is answered from memory, and the zone file has the TTL caps';

/** How often CoreDNS looks at each zone file. Looking costs it CPU for every zone. */
export function reloadIntervalMs(zoneCount: number): number {
  if (zoneCount <= 20) return 100;
  return zoneCount <= 200 ? 250 : 1000;
}

const reloadInterval = (zoneCount: number) => `${reloadIntervalMs(zoneCount)}ms`.replace(/000ms$/, 's');

/** The others answer queries themselves, or change them. */
const BESIDE_FORWARD = ['acl', 'bufsize', 'cancel', 'dnstap', 'errors', 'loadbalance', 'log', 'metadata', 'prometheus'];

const statementsOf = (plugins: readonly string[]): Statement[] =>
  plugins.map(readLine).flatMap((read) => (read.ok ? (read.value ?? []) : []));

const pluginLines = (plugins: readonly string[]): string[] =>
  statementsOf(plugins).flatMap((line) => (line.words[0] === 'cache' ? [CACHE_COMMENT] : writeStatement(line)));

/** The connector's own line for a plugin comes before the main block's. */
export function inheritedLines(
  { plugins, inherit = [] }: Pick<BlockSet, 'plugins' | 'inherit'>,
  config: Config,
): string[] {
  const own = statementsOf(plugins).map(({ words }) => words[0]);
  return linesFromMain(
    config.mainLines,
    inherit.filter((plugin) => !own.includes(plugin)),
  );
}

/** The first `acl` rule that matches decides, so the main block's stand first. */
const forwardLinesOf = (set: BlockSet, config: Config): string[] => [
  ...linesFromMain(config.mainLines, ['acl', 'cache']),
  ...statementsOf(set.plugins)
    .filter(({ words: [name = ''] }) => BESIDE_FORWARD.includes(name))
    .flatMap(writeStatement),
  ...inheritedLines(set, config),
];

/** Each domain once, in a fixed order. A second block for a zone would keep CoreDNS from starting, so ours yields. */
function zonesToWrite({ zones }: BlockSet, config: Config): BlockSet['zones'] {
  const taken = new Set(config.elsewhere);
  return [...new Map(zones.map((zone) => [zone.domain, zone])).values()]
    .filter(({ domain }) => !taken.has(domain) && domainClash(domain, config) === undefined)
    .sort((a, b) => (a.domain < b.domain ? -1 : 1));
}

export function revisionOf(set: BlockSet, config: Config): string {
  const zones = zonesToWrite(set, config).map(({ domain, transferTo = [], overlay, forward }) =>
    overlay || forward
      ? [domain, forward?.to, forward?.options, overlay && (set.overrides?.get(domain) ?? [])]
      : [domain, transferTo],
  );
  const lines = [...pluginLines(set.plugins), ...(zones.length > 0 ? inheritedLines(set, config) : [])];
  const listener = [config.port, config.bind, config.bindExcept ?? []];
  const ours = [zones, lines, set.mountDir, reloadInterval(zones.length), listener];
  const extras = [
    set.views && set.zones.some(({ transferTo }) => transferTo?.length),
    config.multisocket,
    config.stacktrace,
  ];
  return REVISION_PREFIX + digest([ours, config.fingerprint, ...(extras.some(Boolean) ? extras.map(Boolean) : [])]);
}

function blockLines(set: BlockSet, config: Config, leftOut: ReadonlySet<Name>): string[] {
  const { bind, bindExcept = [], port } = config;
  const except = bindExcept.length > 0 ? [['except', ...bindExcept]] : [];
  const common = [
    ...(bind.length > 0 ? [statement(['bind', ...bind], ...except)] : []),
    ...(config.multisocket ? [statement(['multisocket', ...config.multisocket])] : []),
    statement(['nsid', revisionOf(set, config)]),
  ];
  const block = (domain: Name, statements: Statement[], more: readonly string[] = []) => [
    `${writeWord(keyFor(domain, port))} {`,
    ...[...[...statements, ...common].flatMap(writeStatement), ...more].map((line) => `    ${line}`),
    '}',
  ];

  const zones = zonesToWrite(set, config);
  const shared = {
    views: set.views ?? false,
    fileLines: [...pluginLines(set.plugins), ...inheritedLines(set, config)],
    forwardLines: forwardLinesOf(set, config),
  };
  const zoneBlock = (zone: ZoneBlock) => {
    const { domain } = zone;
    const file = statement(
      ['file', `${set.mountDir}/${zoneFileName(domain)}`],
      ['reload', reloadInterval(zones.length)],
    );
    const blocks = blocksOfZone(zone, { ...shared, file, overrides: set.overrides?.get(domain) ?? [] });
    return blocks.flatMap(([statements, lines]) => block(domain, statements, lines));
  };
  // The base block needs no volume and no plugin of the user's. It comes last because the last `reload` wins.
  const base = [statement(['template', 'ANY', 'ANY'], ['rcode', 'NXDOMAIN']), statement(['reload', '2s', '1s'])];
  if (config.stacktrace) base.push(statement(['errors'], ['stacktrace']));
  const hasBase = config.served.includes(PROBE_DOMAIN) || config.elsewhere?.includes(PROBE_DOMAIN);
  return [
    ...zones.filter(({ domain }) => !leftOut.has(domain)).flatMap(zoneBlock),
    ...(hasBase ? [] : block(PROBE_DOMAIN, base)),
  ];
}

/** Gives old blocks their comments back, so that they stay known once the old operator's mounts are gone. */
function markOld(text: string, own: readonly OwnBlock[], eol: string): string {
  let result = '';
  let done = 0;
  for (const { start, end, file = '' } of own.filter(({ bare }) => bare)) {
    const domain = file.slice(file.lastIndexOf('/') + 1, -'.zone'.length);
    const stop = text[end - 1] === '\r' ? end - 1 : end;
    const marked = [oldMarker('BEGINNING', domain), text.slice(start, stop), oldMarker('END', domain)].join(eol);
    result += text.slice(done, start) + marked + (/^\r?(\n|$)/.test(text.slice(stop, stop + 2)) ? '' : eol);
    done = stop;
  }
  return result + text.slice(done);
}

const lineEndOf = (text: string) => (text.includes('\r\n') ? '\r\n' : '\n');

/**
 * Replaces our blocks, after the user's text. With `keepOld` the old operator's blocks stay, and we write none for
 * their domains. The revision does not show that, so leave those domains out of the set to tell the two apart.
 */
export function withBlocks(text: string, set: BlockSet, config: Config, { keepOld = false } = {}): Parsed<string> {
  const problems = set.plugins.map(readLine).flatMap((read) => (read.ok ? [] : read.problems));
  if (problems.length > 0) return fail(...problems.map((problem) => `a plugin line cannot be written: ${problem}`));
  if (set.zones.length * pluginLines(set.plugins).join().length > MAX_COREFILE_LENGTH) return fail(TOO_LARGE);
  const written = attempt(() => {
    const oldFiles = config.oldFiles ?? [];
    const { blocks, own, markers } = scan(text, oldFiles);
    requireClosed(blocks);
    const stays = ({ old }: { old: boolean }) => old && keepOld;
    let theirs = cut(
      text,
      [...own, ...markers].filter((span) => !stays(span)),
    );
    const eol = lineEndOf(theirs);
    if (own.some((block) => stays(block) && block.bare)) theirs = markOld(theirs, scan(theirs, oldFiles).own, eol);

    const lines = blockLines(set, config, new Set(own.filter(stays).map(({ domain }) => domain)));
    const ours = [BEGIN_MARKER, ...lines, END_MARKER].join(eol);
    return theirs === '' || theirs.endsWith('\n') ? theirs + ours + eol : theirs + eol + ours;
  });
  return written.ok && Buffer.byteLength(written.value) > MAX_COREFILE_LENGTH ? fail(TOO_LARGE) : written;
}

/** Removes our blocks and the old operator's. Its blocks that have lost their comments are known only by `oldFiles`. */
export function withoutBlocks(text: string, oldFiles: readonly string[] = []): Parsed<string> {
  return attempt(() => {
    const { own, markers } = scan(text, oldFiles);
    return cut(text, [...own, ...markers]);
  });
}

export interface FoundBlocks {
  revision?: string;
  zones: { domain: Name; file?: string; old: boolean }[];
}

export function findBlocks(text: string, oldFiles: readonly string[] = []): Parsed<FoundBlocks> {
  return attempt(() => {
    const { own } = scan(text, oldFiles);
    return {
      revision: own.findLast(({ revision }) => revision)?.revision,
      zones: own.flatMap(({ domain, file, old }) => (domain === PROBE_DOMAIN ? [] : [{ domain, file, old }])),
    };
  });
}
