import type { Lookup, Owner, WatchedKind } from '../sources/kind.ts';
import { watchOf, type SourceObject } from '../sources/registry.ts';
import { Groups } from '../zone/groups.ts';

export const sourceKey = ({ kind, metadata }: Owner): string => keyFor(kind, metadata.namespace, metadata.name);

const keyFor = (kind: string, namespace: string, name: string) => [kind, namespace, name].join('/');
const indexKey = (kind: string, value: string) => `${kind} ${value}`;
const labelsKey = (namespace: string) => `Namespace ${namespace}`;

const indexKeysOf = (object: SourceObject | undefined): string[] =>
  (object &&
    watchOf(object.kind)
      ?.indexBy?.(object)
      .map((value) => indexKey(object.kind, value))) ??
  [];

const contentOf = (object: SourceObject | undefined) =>
  object && JSON.stringify({ ...object, metadata: { ...object.metadata, resourceVersion: undefined } });

/** What sources are made of and look up. Each answer has a key, and a change gives the keys whose answers it alters. */
export class SourceObjects {
  private readonly objects = new Map<string, SourceObject>();
  /** Keys of objects, by the values that their kind is indexed by. */
  private readonly indexed = new Groups<string>();
  private readonly labels = new Map<string, Record<string, string>>();

  get(key: string): SourceObject | undefined {
    return this.objects.get(key);
  }

  /** The object's own key comes first. A change in nothing that we read gives no keys. */
  set(given: SourceObject, present: boolean): string[] {
    const trimmed = watchOf(given.kind)?.trim(given) ?? given;
    const [key, content] = [sourceKey(trimmed), contentOf(trimmed)];
    const before = this.objects.get(key);
    // A watch has trimmed it already, and holds it too, so a copy would double the memory.
    const after = present ? (content === contentOf(given) ? given : trimmed) : undefined;
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    if (contentOf(before) === (after && content)) return [];
    const [left, joined] = [indexKeysOf(before), indexKeysOf(after)];
    for (const value of left) this.indexed.delete(value, key);
    for (const value of joined) this.indexed.add(value, key);
    return [key, ...left, ...joined];
  }

  setLabels(namespace: string, labels: Record<string, string> | undefined): string {
    if (labels) this.labels.set(namespace, labels);
    else this.labels.delete(namespace);
    return labelsKey(namespace);
  }

  /** A lookup that adds the key of each answer to `asked`. */
  lookup(asked: Set<string>): Lookup {
    const noted = (key: string) => (asked.add(key), key);
    return {
      get: <T extends Owner>({ kind }: WatchedKind<T>, namespace: string, name: string) =>
        this.objects.get(noted(keyFor(kind, namespace, name))) as T | undefined,
      list: <T extends Owner>({ kind }: WatchedKind<T>, value: string) =>
        [...this.indexed.get(noted(indexKey(kind, value)))].flatMap(
          (key) => (this.objects.get(key) as T | undefined) ?? [],
        ),
      labelsOf: (namespace) => {
        asked.add(labelsKey(namespace));
        return this.labels.get(namespace);
      },
    };
  }
}
