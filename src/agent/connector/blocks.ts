// Reads our server blocks from the ConfigMaps that hold them, and takes them out.
import { hasRole, MANAGED_BY, ROLE_LABEL } from '../../api/names.ts';
import { findBlocks, withoutBlocks, type FoundBlocks } from '../../coredns/blocks.ts';
import { IMPORT_KEY, PLACEHOLDER_KEY, readConfig } from '../../coredns/config.ts';
import type { KeyRef } from '../../coredns/mounts.ts';
import type { ConfigMap, Workload } from '../../coredns/objects.ts';
import { hasStatus } from '../../kube/transport.ts';
import type { Inventory } from '../../store/inventory.ts';
import { inheritedFiles } from '../migration/volumes.ts';
import type { Io } from '../work.ts';
import { withFreshConfig, type Facts } from './facts.ts';

const PLACEHOLDER = '# Zonewarden: keeps CoreDNS from logging that no file matches its import\n';
const NONE: FoundBlocks = { zones: [] };
// Every record change makes a pass, and a Corefile of 1,000 blocks is slow to parse.
const parsed = new WeakMap<ConfigMap, Map<string, FoundBlocks>>();

function blocksIn(configMap: ConfigMap | undefined, key: string, workload: Workload): FoundBlocks {
  const text = configMap?.data?.[key];
  if (!configMap || text === undefined) return NONE;
  const byKey = parsed.get(configMap) ?? new Map<string, FoundBlocks>();
  parsed.set(configMap, byKey);
  let blocks = byKey.get(key);
  if (!blocks) {
    const found = findBlocks(text, inheritedFiles(workload));
    blocks = found.ok ? found.value : NONE;
    byKey.set(key, blocks);
  }
  return blocks;
}

/** Whether our blocks go into a file that the Corefile imports. */
export const isImported = ({ target, config: { home } }: Facts): boolean =>
  home.configMap !== target.configMap || home.key !== target.key;

/** The blocks that the cluster holds now, ours and those that we took over. */
export function observedBlocks(inventory: Inventory, facts: Facts): FoundBlocks {
  const read = ({ configMap, key }: KeyRef) =>
    blocksIn(inventory.configMap(facts.namespace, configMap), key, facts.target.workload);
  const atHome = read(facts.config.home);
  return isImported(facts) ? { ...atHome, zones: [...atHome.zones, ...read(facts.target).zones] } : atHome;
}

/** Where the other placement would have put the blocks, unless another connector keeps its own there. */
function otherPlace(inventory: Inventory, facts: Facts): KeyRef | undefined {
  const { connector, namespace, target } = facts;
  if (isImported(facts)) return target;
  const read = readConfig({ ...target, placement: 'Import' }, (name) => inventory.configMap(namespace, name));
  if (!read.ok) return undefined;
  const { home } = read.value;
  const others = inventory.connectors(namespace).filter(({ metadata }) => metadata.uid !== connector.metadata.uid);
  return others.some(({ status }) => status?.attachment?.blocksConfigMap === home.configMap) ? undefined : home;
}

/** Blocks in the other place go first: two for one zone would stop a pod from starting. Gives the facts as they then are. */
export async function removeStrays(io: Io, facts: Facts): Promise<Facts> {
  const place = facts.config.elsewhere?.length ? otherPlace(io.inventory, facts) : undefined;
  if (!place) return facts;
  await removeBlocks(
    io,
    io.inventory.configMap(facts.namespace, place.configMap),
    place.key,
    inheritedFiles(facts.target.workload),
  );
  return withFreshConfig(facts, io.inventory);
}

/** Our empty file is there for as long as a glob would match nothing without it. It causes no reload. */
export async function keepPlaceholder(io: Io, { namespace, config }: Facts): Promise<void> {
  const home = io.inventory.configMap(namespace, config.home.configMap);
  if (!home || (home.data?.[PLACEHOLDER_KEY] !== undefined) === Boolean(config.needsPlaceholder)) return;
  await io.configMaps.patch(home, { data: { [PLACEHOLDER_KEY]: config.needsPlaceholder ? PLACEHOLDER : null } });
}

/** Deletes an import ConfigMap that we made and nobody has added to, and says whether it did. */
async function deleteUnshared({ client }: Io, configMap: ConfigMap): Promise<boolean> {
  const { labels = {}, annotations = {} } = configMap.metadata;
  const added = Object.keys({ ...labels, ...annotations }).filter((key) => key !== MANAGED_BY && key !== ROLE_LABEL);
  if (!hasRole(configMap.metadata, 'import') || added.length > 0 || Object.keys(configMap.data ?? {}).length > 1)
    return false;
  try {
    await client.delete(configMap);
    return true;
  } catch (error) {
    // The admission policy also sees binaryData, which the cache drops.
    if (hasStatus(error, 403)) return false;
    throw error;
  }
}

/** Takes the blocks out of a key. An imported file that held nothing else goes with them. */
export async function removeBlocks(
  io: Io,
  configMap: ConfigMap | undefined,
  key: string,
  inherited?: string[],
): Promise<'removed' | 'none' | 'unreadable'> {
  if (configMap?.data?.[PLACEHOLDER_KEY] !== undefined && key === IMPORT_KEY) {
    await io.configMaps.patch(configMap, { data: { [PLACEHOLDER_KEY]: null } });
    configMap = io.inventory.configMap(configMap.metadata.namespace, configMap.metadata.name);
  }
  const before = configMap?.data?.[key];
  if (!configMap || before === undefined) return 'none';
  const text = withoutBlocks(before, inherited);
  if (!text.ok) return 'unreadable';
  if (text.value === before) return 'none';
  const emptied = text.value === '' && key.endsWith('.server');
  if (emptied && (await deleteUnshared(io, configMap))) return 'removed';
  const givenUp = emptied && hasRole(configMap.metadata, 'import');
  await io.configMaps.patch(configMap, {
    metadata: givenUp ? { labels: { [MANAGED_BY]: null, [ROLE_LABEL]: null } } : undefined,
    data: { [key]: emptied ? null : text.value },
  });
  return 'removed';
}
