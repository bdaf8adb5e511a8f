// The zone volume of a CoreDNS pod.
import { relative } from 'node:path/posix';
import { fail, ok, quote, type Parsed } from '../dns/parsed.ts';
import { collisionIn, mountDirProblem, overlaps } from './mount-dir.ts';
import { isWithin, pathOf } from './mounts.ts';
import type { Container, PodSpec, Volume } from './objects.ts';
import { oldOperatorVolumes } from './old-volumes.ts';
import { containerOf, type Target } from './target.ts';

export const VOLUME_NAME = 'zonewarden-zones';

export type JsonPatchOp = { op: 'add'; path: string; value: unknown } | { op: 'remove'; path: string };

const ourVolume = (spec: PodSpec) => spec.volumes?.find(({ name }) => name === VOLUME_NAME);
const sourcesOf = (volume?: Volume) => volume?.projected?.sources?.map(({ configMap }) => configMap?.name) ?? [];

function hasSlots(spec: PodSpec, target: Target): boolean {
  const sources = sourcesOf(ourVolume(spec));
  return sources.length > 0 && target.slotNames.every((slot) => sources.includes(slot));
}

const ourDirs = (container?: Container) =>
  (container?.volumeMounts ?? []).filter(({ name, subPath }) => name === VOLUME_NAME && !subPath).map(pathOf);

export function hasVolume({ spec }: { spec: PodSpec }, target: Target): boolean {
  return hasSlots(spec, target) && ourDirs(containerOf(spec, target)).includes(target.mountDir);
}

export function mountCollision(target: Target): string | undefined {
  const { spec } = target.workload.spec.template;
  const container = containerOf(spec, target);
  return container && collisionIn(container, target.mountDir, new Set([VOLUME_NAME, ...oldOperatorVolumes(spec)]));
}

/** The old operator's volumes that must go for ours to be mounted at `dir`, or why it cannot be. */
function makeWay(spec: PodSpec, container: Container, dir: string, slotFiles: ReadonlySet<string>): Parsed<string[]> {
  const old = new Set(oldOperatorVolumes(spec));
  const inside = (container.volumeMounts ?? []).filter((mount) => old.has(mount.name) && isWithin(pathOf(mount), dir));
  const replaced = inside.map(({ name }) => name);
  const problem = mountDirProblem(dir) ?? collisionIn(container, dir, new Set([VOLUME_NAME, ...replaced]));
  if (problem) return fail(problem);
  const lost = inside.map(pathOf).find((path) => !slotFiles.has(relative(dir, path)));
  return lost
    ? fail(`it would replace the old operator's ${quote(lost)}, and does not hold that file yet`)
    : ok(replaced);
}

/** Edits a list item by item, which leaves alone the fields that our types do not know. */
function editList(path: string, list: { name: string }[] | undefined, gone: ReadonlySet<string>, added: object[]) {
  // Appending to an absent list is an error that would block the pod.
  if (!list?.length) return added.length > 0 ? [{ op: 'add', path, value: added } satisfies JsonPatchOp] : [];
  const indexes = list.flatMap(({ name }, index) => (gone.has(name) ? [index] : [])).reverse();
  return [
    ...indexes.map((index): JsonPatchOp => ({ op: 'remove', path: `${path}/${index}` })),
    ...added.map((value): JsonPatchOp => ({ op: 'add', path: `${path}/-`, value })),
  ];
}

function patchFor(spec: PodSpec, target: Target, dirs: string[], replaced: string[]): JsonPatchOp[] {
  const gone = new Set([VOLUME_NAME, ...replaced]);
  const sources = target.slotNames.map((name) => ({ configMap: { name, optional: true } }));
  const mounts = dirs.map((mountPath) => ({ name: VOLUME_NAME, mountPath, readOnly: true }));
  return [
    ...editList('/spec/volumes', spec.volumes, gone, [{ name: VOLUME_NAME, projected: { sources } }]),
    ...spec.containers.flatMap(({ name, volumeMounts }, index) =>
      editList(`/spec/containers/${index}/volumeMounts`, volumeMounts, gone, name === target.container ? mounts : []),
    ),
    ...(spec.initContainers ?? []).flatMap(({ volumeMounts }, index) =>
      editList(`/spec/initContainers/${index}/volumeMounts`, volumeMounts, gone, []),
    ),
  ];
}

/** `formerDir` gets the volume too where it can, since blocks still read from there while the directory changes. */
export function inject(
  { spec }: { spec: PodSpec },
  target: Target,
  { formerDir, slotFiles }: { formerDir?: string; slotFiles: ReadonlySet<string> },
): { patch: JsonPatchOp[]; warning?: string } {
  const refuse = (reason: string) => ({ patch: [], warning: `The zone volume was not added: ${reason}` });
  const container = containerOf(spec, target);
  if (!container) return refuse(`the pod has no container ${quote(target.container)}`);
  if (target.slotNames.length === 0) return refuse('the connector has no slots');
  const present = ourVolume(spec);
  if (present && !sourcesOf(present)[0]?.startsWith('zonewarden-')) {
    return refuse(`the pod has another volume named ${quote(VOLUME_NAME)}`);
  }
  const main = makeWay(spec, container, target.mountDir, slotFiles);
  if (!main.ok) return refuse(main.problems.join('. '));

  const dirs = [target.mountDir];
  const replaced = main.value;
  if (formerDir !== undefined && !overlaps(formerDir, target.mountDir)) {
    const former = makeWay(spec, container, formerDir, slotFiles);
    if (former.ok) {
      dirs.push(formerDir);
      replaced.push(...former.value);
    }
  }
  const done = replaced.length === 0 && hasSlots(spec, target) && dirs.every((dir) => ourDirs(container).includes(dir));
  return { patch: done ? [] : patchFor(spec, target, dirs, replaced) };
}
