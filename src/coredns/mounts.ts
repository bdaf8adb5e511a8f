// Which ConfigMap keys a container sees, and at which paths.
import { dirname, join, relative, resolve } from 'node:path/posix';
import type { ConfigMaps } from './launch.ts';
import type { ConfigMapSource, Container, PodSpec, VolumeMount } from './objects.ts';

export interface KeyRef {
  configMap: string;
  key: string;
}

export interface Mount {
  path: string;
  subPath: string;
  sources: ConfigMapSource[];
  /** It holds nothing but ConfigMaps, so a file that we do not see is not there. */
  transparent: boolean;
}

export const pathOf = ({ mountPath }: VolumeMount): string => resolve('/', mountPath);

export const isWithin = (path: string, dir: string): boolean =>
  path === dir || path.startsWith(dir === '/' ? dir : `${dir}/`);

/** The deepest first, since a mount hides whatever is under it. */
export function mountsOf(spec: PodSpec, container: Container): Mount[] {
  const mounts = (container.volumeMounts ?? []).map((mount) => {
    const volume = spec.volumes?.find(({ name }) => name === mount.name);
    const all = volume?.projected?.sources?.map(({ configMap }) => configMap) ?? [volume?.configMap];
    const sources = all.filter((source): source is ConfigMapSource => source?.name !== undefined);
    return { path: pathOf(mount), subPath: mount.subPath ?? '', sources, transparent: sources.length === all.length };
  });
  return mounts.sort((a, b) => b.path.length - a.path.length);
}

export const mountAt = (mounts: readonly Mount[], path: string): Mount | undefined =>
  mounts.find((mount) => isWithin(path, mount.path));

/** The key that a path shows, as far as the pod's spec alone can tell. */
export function keyAt(mounts: readonly Mount[], path: string): KeyRef | undefined {
  const mount = mountAt(mounts, path);
  if (!mount) return undefined;
  const inside = join(mount.subPath, relative(mount.path, path));
  for (const { name, items } of mount.sources.toReversed()) {
    const item = items?.find((candidate) => join(candidate.path) === inside);
    if (item) return { configMap: name, key: item.key };
  }
  const whole = mount.sources.filter(({ items }) => !items?.length);
  const source = whole.find(({ optional }) => !optional) ?? whole[0];
  return source && inside !== '.' && !inside.includes('/') ? { configMap: source.name, key: inside } : undefined;
}

/** Every file that comes from a ConfigMap, by path. */
export function mountedFiles(mounts: readonly Mount[], configMaps: ConfigMaps): Map<string, KeyRef & { text: string }> {
  const files = new Map<string, KeyRef & { text: string }>();
  for (const mount of mounts) {
    for (const { name, items } of mount.sources) {
      const data = new Map(Object.entries(configMaps(name)?.data ?? {}));
      const shown = items?.length ? items : [...data.keys()].map((key) => ({ key, path: key }));
      for (const { key, path: inside } of shown) {
        const path = resolve(mount.path, relative(resolve('/', mount.subPath), resolve('/', inside)));
        const text = data.get(key);
        const visible = isWithin(resolve('/', inside), resolve('/', mount.subPath)) && mountAt(mounts, path) === mount;
        if (text !== undefined && visible) files.set(path, { configMap: name, key, text });
      }
    }
  }
  return files;
}

/** The ConfigMap in which a new key would appear at this path, in running pods too. */
export function configMapBehind(mounts: readonly Mount[], path: string): string | undefined {
  const mount = mountAt(mounts, path);
  if (mount?.path !== dirname(path) || mount.subPath) return undefined;
  const whole = mount.sources.filter(({ items }) => !items?.length);
  return whole.length === 1 ? whole[0]?.name : undefined;
}

/** The ConfigMaps behind a pod's volumes. */
export const configMapsOf = ({ volumes = [] }: PodSpec): string[] =>
  volumes
    .flatMap((volume) => [volume, ...(volume.projected?.sources ?? [])])
    .flatMap(({ configMap }) => configMap?.name ?? []);
