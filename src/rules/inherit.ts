import type { DNSConnector } from '../api/connector.ts';
import { inheritedLines, type BlockSet } from '../coredns/blocks.ts';
import type { Config } from '../coredns/config.ts';
import { INHERITED_PLUGINS } from '../coredns/inherit.ts';
import { MAX_BLOCK_BYTES } from '../zone/limits.ts';
import { total } from '../zone/usage.ts';
import { BLOCK_BYTES, bytesOfLines } from './capacity.ts';

/** Each zone that is asked for has 60 series, which cost CoreDNS about 45 kB. */
const MOST_ZONES_WITH_METRICS = 200;

/** The plugins that the blocks take from the main block. They give way to zones where the Corefile has no room for both. */
export function pluginsToInherit(
  { spec }: DNSConnector,
  { zones, plugins }: Pick<BlockSet, 'zones' | 'plugins'>,
  config: Config,
): string[] | undefined {
  const isUsual = (plugin: string) => plugin !== 'prometheus' || zones.length <= MOST_ZONES_WITH_METRICS;
  const inherit = INHERITED_PLUGINS.filter(
    (plugin) => (spec.inheritPlugins?.includes(plugin) ?? isUsual(plugin)) && config.mainLines?.[plugin]?.length,
  );
  const shared =
    BLOCK_BYTES +
    bytesOfLines([...plugins.flatMap((line) => line.split('\n')), ...inheritedLines({ plugins, inherit }, config)]);
  const bytes = total(zones, ({ domain, transferTo }) => (transferTo ? 2 : 1) * (shared + 2 * domain.length));
  return inherit.length > 0 && bytes <= MAX_BLOCK_BYTES ? inherit : undefined;
}
