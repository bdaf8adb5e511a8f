import { isAtOrUnder, parentOf, ROOT, type Name } from '../dns/name.ts';
import type { Contribution, Owner, RecordSet, SourceKind } from '../sources/kind.ts';
import { contributionOf } from '../sources/read.ts';
import { SOURCES, type SourceObject } from '../sources/registry.ts';
import { count } from '../text/wording.ts';
import { NOT_STORED } from '../zone/claim.ts';
import type { ZoneContent } from '../zone/content.ts';
import { Groups } from '../zone/groups.ts';
import { ancestorsOf, NameTree } from '../zone/name-tree.ts';
import { total } from '../zone/usage.ts';
import { Allowances } from './allowances.ts';
import { countChildren, expandChildren } from './child-sets.ts';
import { SourceObjects } from './source-objects.ts';
import type { IndexedZone, ZoneIndex } from './zone-index.ts';

interface Indexed {
  key: string;
  object: SourceObject;
  kind: SourceKind<Owner>;
  /** The deepest name that all its hosts are at or under. Its hosts are read again when needed, and not kept. */
  top?: Name;
  /** Keys of what it looked up. */
  lookedUp: string[];
  /** The zones in which it has claims. */
  zones: IndexedZone[];
}

/** An object with no namespace, such as a Node, counts as one of the zone's own. */
const namespaceIn = (content: ZoneContent, { metadata }: Owner) => metadata.namespace || content.zone.namespace;

function commonAncestor(sets: readonly RecordSet[]): Name | undefined {
  if (sets.some(({ relative }) => relative)) return ROOT;
  let top = sets[0]?.name;
  for (const { name = ROOT } of sets) while (top !== undefined && !isAtOrUnder(name, top)) top = parentOf(top);
  return top;
}

/** The objects of the kinds that zones take names from. It keeps their claims on every zone up to date. */
export class SourceIndex {
  private readonly objects = new SourceObjects();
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
    const changed = this.objects.set(given, present);
    return this.refreshAll([...changed.slice(0, 1), ...this.dependantsOf(changed)]);
  }

  /** A listener may choose its routes by the labels of their namespace. Gives the zones whose claims it touched. */
  setLabels(namespace: string, labels: Record<string, string> | undefined): IndexedZone[] {
    return this.refreshAll(this.dependantsOf([this.objects.setLabels(namespace, labels)]));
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

  private dependantsOf(keys: readonly string[]): string[] {
    return keys.flatMap((key) => [...this.dependants.get(key)].map((one) => one.key));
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
  private demand(content: ZoneContent, { key, object }: Indexed, wanted: number): number {
    const namespace = namespaceIn(content, object);
    const byNamespace = this.allowances.get(content) ?? new Map<string, Allowances>();
    const allowances = byNamespace.get(namespace) ?? new Allowances(content.budgetOf(namespace));
    this.allowances.set(content, byNamespace.set(namespace, allowances));
    for (const other of allowances.set(key, object.metadata.creationTimestamp ?? NOT_STORED, wanted))
      this.stale.add(other);
    return allowances.of(key);
  }

  private forget(indexed: Indexed): void {
    if (indexed.top !== undefined) this.byTop.delete(indexed.top, indexed);
    for (const other of indexed.lookedUp) this.dependants.delete(other, indexed);
    for (const { content } of indexed.zones) content?.putSource(indexed.key, undefined);
    this.indexed.delete(indexed.key);
  }

  private place(indexed: Indexed): IndexedZone[] {
    const { key, object, kind } = indexed;
    const asked = new Set<string>();
    const lookup = this.objects.lookup(asked);
    const unfiltered = contributionOf(object, kind, lookup);
    indexed.top = commonAncestor(unfiltered.sets);
    if (indexed.top === undefined && asked.size === 0) return [];

    // Only the zones that its names fall in read it again, with their own filter and target.
    for (const [zone, all] of this.setsByZone(object.kind, unfiltered.sets)) {
      const { content, settings } = zone;
      const own = settings.sourceOptions && contributionOf(object, kind, lookup, settings.sourceOptions);
      const sets = own ? this.setsByZone(object.kind, own.sets).get(zone) : all;
      if (!content || !sets) continue;
      this.claim(indexed, content, { ...(own ?? unfiltered), sets });
      indexed.zones.push(zone);
    }

    indexed.lookedUp = [...asked];
    this.indexed.set(key, indexed);
    if (indexed.top !== undefined) this.byTop.add(indexed.top, indexed);
    for (const other of asked) this.dependants.add(other, indexed);
    return indexed.zones;
  }

  private claim(indexed: Indexed, content: ZoneContent, { sets, problems, warnings }: Contribution): void {
    const { key, object } = indexed;
    const namespace = namespaceIn(content, object);
    // In a fixed order, so that what is left out does not depend on how the object lists its hosts.
    sets.sort((a, b) => ((a.name ?? '') < (b.name ?? '') ? -1 : 1));
    const parents = sets.filter((set) => set.children?.length && content.wantedBy(namespace, [set]) > 0);
    const [wanted, wantedBelow] = [content.wantedBy(namespace, sets), countChildren(parents)];
    const allowed = this.demand(content, indexed, wanted + wantedBelow);
    const children = expandChildren(parents, allowed - wanted);
    const left = wantedBelow - total(children, ({ values }) => values.length);
    const message = `${count(left)} records of its pods are skipped, because namespace "${namespace}" asks for far more than it may have in this zone`;
    const contribution = {
      sets: [...sets, ...children],
      problems: left > 0 ? [...problems, { field: 'spec', message }] : problems,
      warnings,
    };
    const owner = { ...object, metadata: { ...object.metadata, namespace } };
    content.putSource(key, { ...content.readSource(key, owner, contribution, allowed), source: object });
  }

  private qualified(kind: string, set: RecordSet): RecordSet[] {
    if (!set.relative) return [set];
    const domains = new Set([...this.zones.withSource(kind)].flatMap(({ content }) => content?.domain ?? []));
    return [...domains].map((domain) => ({ ...set, name: `${set.name ?? ''}${domain}` }));
  }

  /** The most specific zone takes a name. */
  private setsByZone(kind: string, sets: readonly RecordSet[]): Map<IndexedZone, RecordSet[]> {
    const byZone = new Map<IndexedZone, RecordSet[]>();
    for (const set of this.zones.withSource(kind).size > 0 ? sets.flatMap((one) => this.qualified(kind, one)) : []) {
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
