// Which blocks to write, given what has loaded and what has not. Pure.
import { dirname } from 'node:path/posix';
import type { CorefileState } from '../../api/connector.ts';
import { revisionOf, type BlockSet, type FoundBlocks } from '../../coredns/blocks.ts';
import type { Config } from '../../coredns/config.ts';
import { digest } from '../../coredns/digest.ts';
import { oldestVersion } from '../../coredns/version.ts';
import { inheritedDomains, ownBlocks } from '../migration/config-maps.ts';
import type { Artifacts } from './artifacts.ts';
import { lacksVolume, type Facts } from './facts.ts';

const MOST_REJECTIONS = 8;

export interface Inputs {
  config: Config;
  /** Counts as an input, so that raising it tries again. */
  timeoutSeconds: number;
  memory: CorefileState;
}

export interface Choice {
  set: BlockSet;
  revision: string;
  /** What to reject if it fails. */
  blame: string;
  /** It is not what was wanted. */
  fallback: boolean;
  /** It has failed too, and there is nothing older to go back to. */
  failed: boolean;
}

/** The blocks of these zones. While a pod lacks the volume, only zones that have had a block keep one, where it was. */
export function wantedBlocks(
  facts: Facts,
  artifacts: Artifacts,
  found: FoundBlocks,
  { live, mountDir }: CorefileState,
): BlockSet {
  const frozen = lacksVolume(facts);
  const ours = ownBlocks(found);
  const established = new Set([...(live?.zones ?? []), ...ours].map(({ domain }) => domain));
  for (const domain of inheritedDomains(found)) established.delete(domain);
  const zones = [...artifacts.values()]
    .filter(({ domain }) => !frozen || established.has(domain))
    .flatMap(({ domain, blocks }) => blocks ?? live?.zones.find((block) => block.domain === domain) ?? { domain });
  const file = ours.find((block) => block.file)?.file;
  const formerDir = file ? dirname(file) : mountDir;
  return {
    zones: zones.sort((a, b) => (a.domain < b.domain ? -1 : 1)),
    plugins: facts.plugins,
    views:
      oldestVersion(facts.target, facts.pods).hasViews && zones.some(({ transferTo }) => transferTo) ? true : undefined,
    mountDir: frozen && zones.length > 0 && formerDir ? formerDir : facts.target.mountDir,
  };
}

/** Plugin lines stand only in zone blocks, so with no zones they are not put to the test. */
const trimmed = (set: BlockSet): BlockSet => (set.zones.length > 0 ? set : { ...set, plugins: [] });

export const hasNewPlugins = (set: BlockSet, { live }: CorefileState): boolean =>
  set.plugins.length > 0 && JSON.stringify(set.plugins) !== JSON.stringify(live?.plugins);

/**
 * The wanted blocks, unless they were rejected. Then the wanted zones with the plugins that last loaded, so that a bad
 * plugin line holds up no new zone. Then the zones that last loaded, less those that must go.
 */
export function chooseBlocks(wanted: BlockSet, { config, timeoutSeconds, memory }: Inputs): Choice {
  const { live, rejected } = memory;
  const choiceOf = (candidate: BlockSet, fallback: boolean): Choice => {
    const set = trimmed(candidate);
    const revision = revisionOf(set, config);
    const culprit = hasNewPlugins(set, memory) ? [set.plugins, config.fingerprint] : revision;
    const blame = digest([culprit, timeoutSeconds]);
    return { set, revision, blame, fallback, failed: rejected?.inputs.includes(blame) ?? false };
  };
  const first = choiceOf(wanted, false);
  if (!first.failed) return first;

  const plugins = live?.plugins ?? [];
  // Never zones with no plugins at all: the line that failed may be the `acl` that guards them.
  const second = live?.zones.length ? choiceOf({ ...wanted, plugins }, true) : first;
  if (!second.failed) return second;

  const domains = new Set(wanted.zones.map(({ domain }) => domain));
  const last = choiceOf(
    {
      ...wanted,
      plugins,
      views: wanted.views && live?.views,
      zones: live?.zones.filter(({ domain }) => domains.has(domain)) ?? [],
    },
    true,
  );
  return last.revision === first.revision ? first : last;
}

export function afterSuccess(memory: CorefileState, { set, revision, blame, fallback }: Choice): CorefileState {
  const live = { revision, plugins: set.plugins, zones: set.zones, views: set.views };
  const rejected =
    fallback && memory.rejected
      ? { ...memory.rejected, inputs: memory.rejected.inputs.filter((one) => one !== blame) }
      : undefined;
  return { ...memory, live, rejected };
}

export function afterFailure(memory: CorefileState, { blame }: Choice, message: string): CorefileState {
  return {
    ...memory,
    rejected: { inputs: [...(memory.rejected?.inputs ?? []), blame].slice(-MOST_REJECTIONS), message },
  };
}
