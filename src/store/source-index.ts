import { isAtOrUnder, parentOf, ROOT, type Name } from '../dns/name.ts';
import type { Lookup, Owner, RecordSet, SourceKind } from '../sources/kind.ts';
import { SOURCES, watchOf, type SourceObject } from '../sources/registry.ts';
import { NOT_STORED } from '../zone/claim.ts';
import type { ZoneContent } from '../zone/content.ts';
import { Groups } from '../zone/groups.ts';
import { ancestorsOf, NameTree } from '../zone/name-tree.ts';
import { Allowances } from './allowances.ts';
import type { IndexedZone, ZoneIndex } from './zone-index.ts';

interface Indexed {
  key: string;
  object: SourceObject;
  kind: SourceKind<Owner>;
  /** The deepest name that all its hosts are at or under. Its hosts are read again when needed, and not kept. */
  top?: Name;
  /** Keys of the objects that it looked up. */
  lookedUp: string[];
  /** The zones in which it has claims. */
  zones: IndexedZone[];
}

const keyFor = (kind: string, namespace: string, name: string) => `${kind}/${namespace}/${name}`;

function commonAncestor(sets: readonly RecordSet[]): Name | undefined {
  let top = sets[0]?.name;
  for (const { name = ROOT } of sets) while (top !== undefined && !isAtOrUnder(name, top)) top = parentOf(top);
  return top;
}

/** The objects of the kinds that zones take names from. It keeps their claims on every zone up to date. */
export class SourceIndex {
  private readonly objects = new Map<string, SourceObject>();
  private readonly indexed = new Map<string, Indexed>();
  private readonly byTop = new NameTree<Indexed>();
  private readonly dependants = new Groups<Indexed>();
  /** By namespace. */
  private readonly allowances = new WeakMap<ZoneContent, Map<string, Allowances>>();
  /** Sources whose allowance has changed since they were read. */
  private readonly stale = new Set<string>();

  constructor(private readonly zones: ZoneIndex) {}

  /** Gives the zones whose claims it touched. */
  set(given: SourceObject, present: boolean): IndexedZone[] {
    const object = watchOf(given.kind)?.trim(given) ?? given;
    const key = keyFor(object.kind, object.metadata.namespace, object.metadata.name);
    if (present) this.objects.set(key, object);
    else this.objects.delete(key);
    return this.refreshAll([key, ...[...this.dependants.get(key)].map((one) => one.key)]);
  }

  /** After a zone of this domain came, went or changed. */
  refreshUnder(domain: Name): void {
    const above = [domain, ...ancestorsOf(domain)].flatMap((name) => this.byTop.at(name));
    this.refreshAll([...above, ...this.byTop.under(domain)].map(({ key }) => key));
  }

  /** After the grants of a namespace changed. */
  refreshNamespace(namespace: string): void {
    const own = [...this.indexed.values()].filter(({ object }) => object.metadata.namespace === namespace);
    for (const { content } of own.flatMap(({ zones }) => zones))
      if (content) this.allowances.get(content)?.delete(namespace);
    this.refreshAll(own.map(({ key }) => key));
  }

  private refreshAll(keys: readonly string[]): IndexedZone[] {
    const touched = new Set<IndexedZone>();
    for (const key of keys) this.stale.add(key);
    for (const key of this.stale) {
      this.stale.delete(key);
      const before = this.indexed.get(key);
      if (before) this.forget(before);
      const object = this.objects.get(key);
      const kind = object && SOURCES.get(object.kind);
      const zones = object && kind ? this.place({ key, object, kind, lookedUp: [], zones: [] }) : [];
      for (const { content } of before?.zones.filter((zone) => !zones.includes(zone)) ?? [])
        if (before && content) this.demand(content, before, 0);
      for (const zone of [...(before?.zones ?? []), ...zones]) touched.add(zone);
    }
    return [...touched];
  }

  /** Gives the source's allowance. */
  private demand(content: ZoneContent, { key, object: { metadata } }: Indexed, wanted: number): number {
    const byNamespace = this.allowances.get(content) ?? new Map<string, Allowances>();
    const allowances = byNamespace.get(metadata.namespace) ?? new Allowances(content.budgetOf(metadata.namespace));
    this.allowances.set(content, byNamespace.set(metadata.namespace, allowances));
    for (const other of allowances.set(key, metadata.creationTimestamp ?? NOT_STORED, wanted)) this.stale.add(other);
    return allowances.of(key);
  }

  private forget(indexed: Indexed): void {
    if (indexed.top !== undefined) this.byTop.delete(indexed.top, indexed);
    for (const other of indexed.lookedUp) this.dependants.delete(other, indexed);
    for (const { content } of indexed.zones) content?.putSource(indexed.key, undefined);
    this.indexed.delete(indexed.key);
  }

  private place(indexed: Indexed): IndexedZone[] {
    const { key, object, lookedUp } = indexed;
    const lookup = (({ kind }, namespace, name) => {
      const other = keyFor(kind, namespace, name);
      lookedUp.push(other);
      return this.objects.get(other);
    }) as Lookup;
    const contribution = indexed.kind.contribute(object, lookup);
    indexed.top = commonAncestor(contribution.sets);
    if (indexed.top === undefined && lookedUp.length === 0) return [];
    this.indexed.set(key, indexed);
    if (indexed.top !== undefined) this.byTop.add(indexed.top, indexed);
    for (const other of lookedUp) this.dependants.add(other, indexed);

    for (const [zone, sets] of this.setsByZone(object.kind, contribution.sets)) {
      const { content } = zone;
      if (!content) continue;
      const allowed = this.demand(content, indexed, content.wantedBy(object.metadata.namespace, sets));
      // In a fixed order, so that what is left out does not depend on how the object lists its hosts.
      sets.sort((a, b) => ((a.name ?? '') < (b.name ?? '') ? -1 : 1));
      content.putSource(key, content.readSource(key, object, { ...contribution, sets }, allowed));
      indexed.zones.push(zone);
    }
    return indexed.zones;
  }

  /** The most specific zone takes a name. */
  private setsByZone(kind: string, sets: readonly RecordSet[]): Map<IndexedZone, RecordSet[]> {
    const byZone = new Map<IndexedZone, RecordSet[]>();
    for (const set of this.zones.withSource(kind).size > 0 ? sets : []) {
      const { name = ROOT } = set;
      for (const zone of this.zones.enclosing(name).filter(({ settings }) => settings.sources.includes(kind))) {
        const nearer = this.zones.moreSpecific(name, zone);
        if (nearer?.settings.sources.includes(kind)) continue;
        const problem =
          nearer &&
          `${name} belongs to DNSZone "${nearer.zone.metadata.name}", which does not have ${kind} in spec.sources`;
        const taken = byZone.get(zone) ?? [];
        taken.push(problem ? { ...set, problem } : set);
        byZone.set(zone, taken);
      }
    }
    return byZone;
  }
}
