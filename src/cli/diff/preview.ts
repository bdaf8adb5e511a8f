// What an apply would do to a cluster. Pure. This is also the JSON of `diff`.
import { Findings } from '../../api/finding.ts';
import { isOurKind, type Resource } from '../../api/kinds.ts';
import { IMPORT_LABEL } from '../../api/names.ts';
import type { Scope } from '../../api/scope.ts';
import type { LabelSelector } from '../../coredns/objects.ts';
import { matchesSelector } from '../../coredns/selector.ts';
import { planZone } from '../../rules/plan.ts';
import { review } from '../../rules/review.ts';
import type { Stored } from '../../store/affected.ts';
import { Inventory } from '../../store/inventory.ts';
import { isInline } from '../../zone/claim.ts';
import { subjectOf } from '../explain/served.ts';
import type { Notice } from '../manifests/notice.ts';
import { noticeOf, type Manifest, type Manifests } from '../manifests/read.ts';
import { compareServed, type AnswerChange, type RoutingChange } from './answers.ts';
import { applied, isSameContent, isSameSpec, LAST_APPLIED } from './merge.ts';

export interface ClusterState {
  objects: readonly Stored[];
  scope: Scope;
  /** What the webhook looks up for reverse and forwarded zones. The Services are by namespace. */
  addresses?: Inventory['clusterAddresses'];
  services?: ReadonlyMap<string, Inventory['services']>;
}

export interface Preview {
  changed: boolean;
  objects: { action: 'create' | 'update' | 'prune'; object: string }[];
  routing: RoutingChange[];
  answers: AnswerChange[];
  refused: Notice[];
  warnings: Notice[];
  /** What would newly be skipped or hidden. */
  displaced: { object: string; cause: string }[];
  /** Objects that the files no longer hold, and that would stay. */
  leftovers: { object: string; selector?: string }[];
  notes: string[];
}

function inventoryOf({ objects, scope, addresses = [] }: ClusterState): Inventory {
  const inventory = new Inventory(scope);
  inventory.clusterAddresses = addresses;
  for (const object of objects) inventory.put(object);
  return inventory;
}

/** As kubectl does it: one at a time, each judged against what came before it. */
function applyAll(manifests: readonly Manifest[], cluster: ClusterState, inventory: Inventory) {
  const live = new Map(cluster.objects.map((object) => [subjectOf(object), object]));
  const objects: Preview['objects'] = [];
  const notices: Notice[] = [];
  for (const manifest of manifests.filter(({ storable }) => storable)) {
    const stored = live.get(subjectOf(manifest.object));
    const object = applied(manifest.object, stored);
    if (stored && isSameContent(object, stored)) continue;
    if (isOurKind(object.kind)) {
      inventory.services = cluster.services?.get(object.metadata.namespace) ?? [];
      // The API server calls the webhook only for a change of the spec.
      const { problems, warnings } =
        stored && isSameSpec(object, stored) ? new Findings() : review(object as Resource, inventory);
      for (const problem of problems) notices.push(noticeOf(manifest, 'error', problem));
      for (const warning of warnings) notices.push(noticeOf(manifest, 'warning', warning));
      if (problems.length > 0) continue;
      objects.push({ action: stored ? 'update' : 'create', object: subjectOf(object) });
    }
    inventory.put(object);
  }
  return { objects, notices };
}

/** Each record, entry and host that is not answered, with the cause. */
function unanswered(inventory: Inventory): Map<string, Preview['displaced'][number]> {
  const found = new Map<string, Preview['displaced'][number]>();
  // An item that only moves in its list is the same.
  const note = (object: string, cause: string) =>
    found.set(`${object} ${cause.replace(/\[\d+\]/g, '')}`, { object, cause });
  for (const zone of inventory.zones()) {
    const plan = planZone(zone, inventory);
    if (!plan.ok) continue;
    for (const [key, outcome] of plan.outcomes) {
      const object = isInline(key) ? subjectOf(zone) : `DNSRecord ${key}`;
      if (outcome.state !== 'served') note(object, outcome.message);
    }
    for (const { object, message } of plan.skippedHosts) note(subjectOf(object), message);
  }
  return found;
}

function unattached(manifests: readonly Manifest[], inventory: Inventory): string[] {
  const zones = manifests.flatMap(({ object }) => {
    if (object.kind === 'DNSRecord') return inventory.zoneOf(object) ?? [];
    return (object.kind === 'DNSZone' && inventory.zone(object.metadata.namespace, object.metadata.name)) || [];
  });
  return [...new Set(zones)]
    .filter(({ metadata, spec }) => !inventory.servers.live(metadata.namespace, spec.connectorName))
    .map((zone) => `${subjectOf(zone)} has no DNSConnector, so none of its records would be answered.`);
}

function leftoversOf(absent: readonly Stored[], manifests: readonly Manifest[], selector?: LabelSelector) {
  const importOf = ({ metadata }: Stored) => metadata.labels?.[IMPORT_LABEL];
  const imports = new Set(manifests.map(({ object }) => importOf(object)));
  return absent.flatMap((one): Preview['leftovers'] => {
    if (selector) return matchesSelector(selector, one.metadata.labels) ? [{ object: subjectOf(one) }] : [];
    const name = importOf(one);
    return name !== undefined && imports.has(name)
      ? [{ object: subjectOf(one), selector: `${IMPORT_LABEL}=${name}` }]
      : [];
  });
}

export function previewOf(files: Manifests, cluster: ClusterState, selector?: LabelSelector): Preview {
  const isSelected = ({ metadata }: Stored) => !selector || matchesSelector(selector, metadata.labels);
  const manifests = files.manifests.filter(({ object }) => isSelected(object));
  const [before, after] = [inventoryOf(cluster), inventoryOf(cluster)];
  const { objects, notices } = applyAll(manifests, cluster, after);
  const all = [...files.notices, ...notices];
  const refused = all.filter(({ severity }) => severity === 'error');

  const held = new Set(manifests.map(({ object }) => subjectOf(object)));
  const namespaces = new Set(manifests.map(({ subject }) => subject.namespace));
  const absent = cluster.objects.filter(
    (one) =>
      isOurKind(one.kind) &&
      namespaces.has(one.metadata.namespace) &&
      !held.has(subjectOf(one)) &&
      !one.metadata.deletionTimestamp,
  );
  // kubectl prunes only what it once applied, and nothing after an error.
  const prunes = selector !== undefined && refused.length === 0;
  const pruned = new Set(absent.filter((one) => prunes && isSelected(one) && one.metadata.annotations?.[LAST_APPLIED]));
  for (const object of pruned) {
    after.remove(object);
    objects.push({ action: 'prune', object: subjectOf(object) });
  }

  const served = compareServed(before, after);
  const known = unanswered(before);
  const unselected = files.manifests.length - manifests.length;
  return {
    changed: objects.length + served.answers.length + served.routing.length > 0,
    objects,
    ...served,
    refused,
    warnings: all.filter(({ severity }) => severity === 'warning'),
    displaced: [...unanswered(after)].flatMap(([key, one]) => (known.has(key) ? [] : one)),
    leftovers: leftoversOf(
      absent.filter((one) => !pruned.has(one)),
      manifests,
      selector,
    ),
    notes: [
      ...unattached(manifests, after),
      ...(unselected > 0 ? [`The selector leaves out ${unselected} of the objects in the files.`] : []),
      ...(selector && !prunes ? ['kubectl prunes nothing when an object is refused.'] : []),
    ],
  };
}
