// A copy of the user's Corefile, for people. We restore by removing our blocks, so nothing of ours depends on it.
import { backupName, ownLabels } from '../../api/names.ts';
import { withoutBlocks } from '../../coredns/blocks.ts';
import type { ConfigMap } from '../../coredns/objects.ts';
import type { Target } from '../../coredns/target.ts';
import type { Parsed } from '../../dns/parsed.ts';
import { difference } from '../config-maps.ts';
import { backupAdoption, isBackup } from '../migration/config-maps.ts';
import { inheritedFiles } from '../migration/volumes.ts';
import type { Io } from '../work.ts';
import { isImported } from './blocks.ts';
import type { Facts } from './facts.ts';
import { othersAttachments } from './undo.ts';

// Every record change makes a pass, and a Corefile of 1,000 blocks is slow to parse.
const usersTexts = new WeakMap<ConfigMap, Map<string, Parsed<string>>>();

function usersText(corefile: ConfigMap, { key, workload }: Target): string | undefined {
  const byKey = usersTexts.get(corefile) ?? new Map<string, Parsed<string>>();
  const text = byKey.get(key) ?? withoutBlocks(corefile.data?.[key] ?? '', inheritedFiles(workload));
  usersTexts.set(corefile, byKey.set(key, text));
  return text.ok ? text.value : undefined;
}

/** `works`: CoreDNS has loaded the user's text as it is now. Until then the backup keeps what worked before. */
export async function keepBackup({ inventory, configMaps }: Io, facts: Facts, works: boolean): Promise<void> {
  const { namespace, target } = facts;
  const name = backupName(target.configMap);
  const corefile = inventory.configMap(namespace, target.configMap);
  const backup = inventory.configMap(namespace, name);
  const text = corefile && usersText(corefile, target);
  if (text === undefined) return;
  const data = { [target.key]: text };
  if (!backup) {
    if (!isImported(facts))
      await configMaps.create({ kind: 'ConfigMap', metadata: { namespace, name, labels: ownLabels('backup') }, data });
    return;
  }
  // Another connector may have another key of the same ConfigMap.
  const keys = othersAttachments(inventory, facts.connector).flatMap(({ configMap, key }) =>
    configMap === target.configMap ? key : [],
  );
  const theirs = Object.fromEntries(Object.entries(backup.data ?? {}).filter(([key]) => keys.includes(key)));
  const patch = { metadata: backupAdoption(backup), data: difference(backup.data, { ...theirs, ...data }, true) };
  const due = works || backup.data?.[target.key] === undefined;
  if (patch.metadata ?? (due && isBackup(backup) && patch.data)) await configMaps.patch(backup, patch);
}
