// What a kind must say to give records.
import type { Verdict } from '../api/finding.ts';
import type { LabelSelector, Metadata } from '../coredns/objects.ts';

/** The paths that messages name: of the whole, and of each part. */
export type FieldPaths = Record<'set' | 'name' | 'type' | 'value' | 'ttl', string>;

/** A part that is undefined is missing or misshapen, and the contribution has a problem that says so. */
export interface RecordValue {
  type: string | undefined;
  value: string | undefined;
  /** Where that is not the set's `value` path. */
  field?: string;
}

/** The records of one name, as typed. Sets may share their `values`: nothing is multiplied until a zone has room. */
export interface RecordSet {
  name: string | undefined;
  ttl?: string | number;
  values: readonly RecordValue[];
  fields: FieldPaths;
  /** Why it cannot be served. `name` then only says which zone should report that. */
  problem?: string;
  /** The name is one label, which goes under the domain of each zone that takes the kind. */
  relative?: boolean;
  /** Records for names one label below, such as a headless Service's pods. Sets may share these too. */
  children?: readonly ChildSet[];
}

export interface ChildSet {
  label: string;
  values: readonly RecordValue[];
}

/** All that one object wants served. */
export interface Contribution extends Verdict {
  sets: RecordSet[];
  /** Keys of the objects that it takes over from. */
  replaces?: string[];
}

export interface Owner {
  kind: string;
  metadata: Metadata;
}

export interface WatchedKind<T extends Owner> {
  kind: T['kind'];
  /** Its kind in the API, where `kind` differs because two projects use that name. */
  apiKind?: string;
  apiVersion: string;
  /** Tried in order if the cluster does not serve `apiVersion`. */
  olderVersions?: readonly string[];
  plural: string;
  clusterScoped?: boolean;
  /** Cuts a full object down to what is read. A second cut changes nothing. */
  trim(object: T): T;
  /** The values by which `Lookup.list` finds the object. */
  indexBy?(object: T): string[];
}

/** Finds other objects. The one that asks is read again whenever the answer changes. */
export interface Lookup {
  get<T extends Owner>(kind: WatchedKind<T>, namespace: string, name: string): T | undefined;
  list<T extends Owner>(kind: WatchedKind<T>, indexValue: string): T[];
  /** Nothing if they are not known, as offline with no Namespace manifest. */
  labelsOf(namespace: string): Record<string, string> | undefined;
}

/** A zone's `sourceFilter`. An empty list counts as not set. */
export interface SourceFilter {
  labelSelector?: LabelSelector;
  ingressClasses?: readonly string[];
  gatewayClasses?: readonly string[];
  controller?: string;
}

/** A value of an object, with its path. */
export type Located<T> = [value: T, field: string];
/** Addresses and host names. With none, the object is still waiting for its load balancer. */
export type Targets = Located<readonly string[]>;

/** What an object is read with. A filter or a target may take names away, but must never add one. */
export interface SourceContext {
  lookup: Lookup;
  filter: SourceFilter;
  /** The addresses of the zone's `sourceTarget`, or why it has none. */
  target?: { targets: Targets; problem?: string };
}

export interface SourceKind<T extends Owner> extends WatchedKind<T> {
  /** The kinds that it looks up. */
  dependsOn: readonly WatchedKind<Owner>[];
  /** The external-dns annotations that it acts on. Any other earns an Event. */
  annotations?: readonly string[];
  contribute(object: T, context: SourceContext): Contribution;
}
