// What a parsed Corefile serves, and where.
import type { Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import { parseKey, type Key } from './corefile/keys.ts';
import { CorefileError, startsLine } from './corefile/lexer.ts';
import { argumentsOf, type Block, type Directive } from './corefile/parser.ts';
import { expand, hasPlaceholder } from './corefile/placeholders.ts';
import { digest } from './digest.ts';
import { mainLinesOf, type MainLines } from './inherit.ts';
import type { Environment } from './launch.ts';

export interface Servers {
  /** Where plain DNS is served for the root or the cluster. */
  port: number;
  /** That block's `bind` arguments. Placeholders stay, since each pod has its own values. */
  bind: string[];
  bindExcept?: string[];
  clusterDomains: Name[];
  /** The zones that are served on `port`. */
  served: Name[];
  /** Those of them whose block takes every query under them, also from a zone of ours above. */
  blockZones: Name[];
  hasReload: boolean;
  mainLines?: MainLines;
  autopath?: true;
  /** Settings of the listener that CoreDNS takes from its first block alone, or from its last. One of ours may be that. */
  multisocket?: string[];
  stacktrace?: true;
  /** Where metrics can be read from outside the pod. */
  metricsPort?: number;
  /** Changes with the tokens, and not with comments or spacing. */
  fingerprint: string;
}

interface Listener extends Key {
  port: number;
  block: Block;
}

// A CIDR key stands for up to 128 zones.
const MAX_ZONES = 200_000;
// Plugins that answer for the zones among their arguments, and where those begin.
const ZONE_ARGUMENTS = new Map(Object.entries({ file: 1, auto: 0, secondary: 0, etcd: 0, k8s_external: 0 }));

const NODE_LOCAL_UPSTREAM = '__PILLAR__CLUSTER__DNS__';

const named = (block: Block, name: string) => block.directives.filter((directive) => directive.name === name);
const isReverse = (zone: Name) => /(^|\.)(in-addr|ip6)\.arpa\.$/.test(zone);

class Reader {
  private zoneCount = 0;

  constructor(private readonly environment: Environment) {}

  key(block: Block, text: string): Key | undefined {
    if (hasPlaceholder(text)) {
      throw new CorefileError(block.first, `${quote(text)} uses a variable that has no fixed value in the workload`);
    }
    const key = parseKey(text);
    this.zoneCount += key?.zones.length ?? 0;
    if (this.zoneCount > MAX_ZONES) throw new CorefileError(block.first, `there are more than ${MAX_ZONES} zones`);
    return key;
  }

  listeners(block: Block, defaultPort: number): Listener[] {
    return block.keys.map((text) => {
      const key = this.key(block, text);
      if (!key) throw new CorefileError(block.first, `${quote(text)} is not a zone with an optional scheme and port`);
      return { ...key, port: key.port ?? defaultPort, block };
    });
  }

  words(directive: Directive): string[] {
    return argumentsOf(directive).map((word) => expand(word, this.environment));
  }

  zones(block: Block, words: string[]): Name[] {
    return words.flatMap((word) => this.key(block, word)?.zones ?? []);
  }

  clusterDomains(block: Block): Name[] {
    const zones = named(block, 'kubernetes').flatMap((directive) => {
      const words = this.words(directive);
      return this.zones(block, words.length > 0 ? words : block.keys);
    });
    // With the root as the cluster domain, cluster names end in svc or pod.
    return zones.filter((zone) => !isReverse(zone)).flatMap((zone) => (zone === '.' ? ['svc.', 'pod.'] : zone));
  }

  /** A cache such as NodeLocal DNSCache has no kubernetes line, and forwards the cluster domain from a block of its own. */
  forwardedClusterDomains(blocks: readonly Block[]): Name[] {
    return blocks.flatMap((block, index) => {
      const upstreams = named(block, 'forward').flatMap(argumentsOf);
      const zones = upstreams.length > 0 ? this.zones(block, block.keys) : [];
      // Later blocks with this upstream are the user's stub domains.
      if (index === 0 && upstreams.includes(NODE_LOCAL_UPSTREAM))
        return zones.filter((zone) => zone !== '.' && !isReverse(zone));
      return zones.filter((zone) => zone === 'cluster.local.');
    });
  }

  pluginZones(block: Block): Name[] {
    return block.directives.flatMap((directive) => {
      const from = ZONE_ARGUMENTS.get(directive.name);
      const words = from === undefined ? [] : this.words(directive).slice(from);
      return this.zones(
        block,
        words.filter((word) => !hasPlaceholder(word)),
      );
    });
  }

  metricsPort(blocks: readonly Block[]): number | undefined {
    const addresses = blocks.flatMap((block) => named(block, 'prometheus')).map((each) => this.words(each)[0] ?? '');
    const reachable = addresses.find((address) => /:\d+$/.test(address) && !/^(localhost|127\.|\[::1\])/.test(address));
    return reachable === undefined ? undefined : Number(reachable.slice(reachable.lastIndexOf(':') + 1));
  }
}

function fingerprintOf(blocks: readonly Block[]): string {
  const words = ({ name, tokens }: Directive) => [
    name,
    tokens.map((token, index) => [token.text, startsLine(token, tokens[index - 1])]),
  ];
  return digest(blocks.map(({ keys, directives }) => [keys, directives.map(words)]));
}

/** The listener that pods' queries reach. */
function mainListener(listeners: readonly Listener[], defaultPort: number): Listener | undefined {
  const using = (name: string) =>
    new Set([...new Set(listeners.map(({ block }) => block))].filter((block) => named(block, name).length > 0));
  const [clusterBlocks, views] = [using('kubernetes'), using('view')];
  const rank = ({ block, zones, port }: Listener) => {
    const [root, cluster] = [zones.includes('.'), clusterBlocks.has(block)];
    const merits = [root || cluster, !views.has(block), root && cluster, port === defaultPort || port === 53, cluster];
    return merits.reduce((sum, merit) => sum * 2 + Number(merit), 0);
  };
  return listeners.reduce<Listener | undefined>(
    (best, each) => (best && rank(best) >= rank(each) ? best : each),
    undefined,
  );
}

function bindOf(block: Block | undefined): Pick<Servers, 'bind' | 'bindExcept'> {
  const directives = block ? named(block, 'bind') : [];
  const bind = new Set(directives.flatMap(argumentsOf));
  const except = directives.flatMap((directive) => {
    const words = directive.tokens.map(({ text }) => text);
    const own = new Set(argumentsOf(directive));
    const body = words.includes('except') ? words.slice(words.lastIndexOf('except') + 1, -1) : [];
    return body.filter((word) => own.has(word) || !bind.has(word));
  });
  return { bind: [...bind], ...(except.length > 0 && { bindExcept: except }) };
}

/** Throws a CorefileError. */
export function readServers(all: readonly Block[], environment: Environment, defaultPort: number): Servers {
  const reader = new Reader(environment);
  const blocks = all.filter(({ keys }) => keys.length > 0);
  const listeners = blocks.flatMap((block) => reader.listeners(block, defaultPort)).filter(({ plain }) => plain);
  const main = mainListener(listeners, defaultPort);
  if (!main && blocks[0])
    throw new CorefileError(blocks[0].first, 'no block serves plain DNS. Add one, such as ".:53"');
  const port = main?.port ?? defaultPort;
  const here = listeners.filter((listener) => listener.port === port);
  const served = [
    ...here.flatMap(({ zones }) => zones),
    ...[...new Set(here.map(({ block }) => block))].flatMap((block) => reader.pluginZones(block)),
  ];
  const { bind } = bindOf(main?.block);
  const shared = here.filter(({ block }) => {
    const addresses = bindOf(block).bind;
    return addresses.length + bind.length === 0 || addresses.some((address) => bind.includes(address));
  });
  const [multisocket] = shared.slice(0, 1).flatMap(({ block }) => named(block, 'multisocket').map(argumentsOf));
  const errors = shared.slice(-1).flatMap(({ block }) => named(block, 'errors'));
  const own = blocks.flatMap((block) => reader.clusterDomains(block));
  return {
    port,
    ...bindOf(main?.block),
    clusterDomains: [...new Set(own.length > 0 ? own : reader.forwardedClusterDomains(blocks))],
    served: [...new Set(served)],
    blockZones: [...new Set(shared.flatMap(({ block, zones }) => (named(block, 'view').length > 0 ? [] : zones)))],
    ...(shared.some(({ block }) => named(block, 'autopath').length > 0) && { autopath: true }),
    ...(multisocket && { multisocket }),
    ...(errors.some(({ tokens }) => tokens.some(({ text }) => text === 'stacktrace')) && { stacktrace: true }),
    ...(main && { mainLines: mainLinesOf(main.block) }),
    hasReload: blocks.some((block) => named(block, 'reload').length > 0),
    metricsPort: reader.metricsPort(main ? [main.block, ...blocks] : []),
    fingerprint: fingerprintOf(blocks),
  };
}
