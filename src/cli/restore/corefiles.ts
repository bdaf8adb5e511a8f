// Finds our blocks with or without a connector to say where they are, and plans their removal.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { isBackup, isInherited } from '../../agent/migration/config-maps.ts';
import { backupName, hasRole, MANAGED_BY, ROLE_LABEL } from '../../api/names.ts';
import { withoutBlocks } from '../../coredns/blocks.ts';
import { IMPORT_KEY, PLACEHOLDER_KEY } from '../../coredns/config.ts';
import { configMapsOf } from '../../coredns/mounts.ts';
import type { ConfigMap } from '../../coredns/objects.ts';
import { oldOperatorFiles } from '../../coredns/old-volumes.ts';
import { isCoreDNS } from '../../coredns/target.ts';
import type { Inventory } from '../../store/inventory.ts';
import { titleOf, type Plan, type Step } from './step.ts';

/** In a text that does not parse, the sign that it may hold a block to remove. */
const TRACES = /zonewarden\.invalid|nsid\s+zonewarden-|# BEGIN Zonewarden|# COREDNS CONTROLLER MANAGED BLOCK/;

/** The ConfigMaps that we may have written to. Our blocks in any other are someone's copy. */
function candidatesOf(inventory: Inventory, namespace: string): (configMap: ConfigMap) => boolean {
  const attached = inventory.connectors(namespace).flatMap(({ spec, status }) => {
    const { configMap, blocksConfigMap } = status?.attachment ?? {};
    return [configMap, blocksConfigMap, spec.corednsCM?.name];
  });
  const mounted = inventory
    .workloads(namespace)
    .filter(isCoreDNS)
    .flatMap(({ spec }) => configMapsOf(spec.template.spec));
  const known = new Set([...attached, ...mounted]);
  return ({ metadata, data }) => {
    const backup = inventory.configMap(namespace, backupName(metadata.name));
    return known.has(metadata.name) || data?.[IMPORT_KEY] !== undefined || (backup !== undefined && isBackup(backup));
  };
}

/** `texts`: the keys that change, with null for one that goes. */
function editOf(object: ConfigMap, texts: Record<string, string | null>): Step {
  const { metadata, data = {}, binaryData } = object as ConfigMap & { binaryData?: object };
  const diffs = Object.entries(texts).map(([key, text]) => {
    const path = `${metadata.namespace}/${metadata.name}/${key}`;
    const after = text === null ? '/dev/null' : path;
    return createTwoFilesPatch(path, after, data[key] ?? '', text ?? '', undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  const step = { does: 'edit', object, diff: diffs.join('') } as const;
  const madeByUs = hasRole(metadata, 'import');
  if (madeByUs && !binaryData && Object.keys(data).every((key) => texts[key] === null))
    return { ...step, says: `delete ${titleOf(object)}, which held only our server blocks` };
  const labels = madeByUs ? { [MANAGED_BY]: null, [ROLE_LABEL]: null } : undefined;
  const what = diffs.length > 0 ? 'server blocks' : 'labels';
  return { ...step, patch: { metadata: { labels }, data: texts }, says: `remove our ${what} from ${titleOf(object)}` };
}

export function planCorefiles(inventory: Inventory, namespace: string): Plan {
  const plan: Plan = { steps: [], gaps: [], notes: [] };
  const isCandidate = candidatesOf(inventory, namespace);
  const templates = inventory.workloads(namespace).map(({ spec }) => spec.template.spec);
  for (const configMap of inventory.configMaps(namespace)) {
    const { metadata, data = {} } = configMap;
    if (hasRole(metadata, 'slot') || hasRole(metadata, 'zone') || isBackup(configMap) || isInherited(configMap))
      continue;
    const oldFiles = templates.filter((spec) => configMapsOf(spec).includes(metadata.name)).flatMap(oldOperatorFiles);
    const suspects = Object.entries(data).filter(
      ([, text]) => TRACES.test(text) || oldFiles.some((file) => text.includes(file)),
    );
    if (!isCandidate(configMap) && !hasRole(metadata, 'import')) {
      if (suspects.length > 0)
        plan.notes.push(`${titleOf(configMap)} seems to hold a copy of our blocks. No CoreDNS mounts it, so it stays.`);
      continue;
    }
    const texts = new Map<string, string | null>();
    for (const [key, before] of suspects) {
      const after = withoutBlocks(before, oldFiles);
      if (!after.ok) {
        const where = `Key ${key} of ${titleOf(configMap)}`;
        plan.gaps.push(`${where} does not parse: ${after.problems.join('; ')}. Mend it, then run this again.`);
      } else if (after.value !== before) {
        texts.set(key, after.value === '' && key === IMPORT_KEY ? null : after.value);
      }
    }
    const unreadable = suspects.length > texts.size;
    if (data[PLACEHOLDER_KEY] !== undefined) texts.set(PLACEHOLDER_KEY, null);
    if (texts.size > 0 || (hasRole(metadata, 'import') && !unreadable))
      plan.steps.push(editOf(configMap, Object.fromEntries(texts)));
  }
  return plan;
}
