// What a kind must say to give records.
import type { Verdict } from '../api/finding.ts';
import type { Metadata } from '../coredns/objects.ts';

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
  apiVersion: string;
  plural: string;
  /** Cuts a full object down to what is read. */
  trim(object: T): T;
}

/** Finds another object. The one that asks is read again whenever that one comes, goes or changes. */
export type Lookup = <T extends Owner>(kind: WatchedKind<T>, namespace: string, name: string) => T | undefined;

export interface SourceKind<T extends Owner> extends WatchedKind<T> {
  /** The kinds that it looks up. */
  dependsOn: readonly WatchedKind<Owner>[];
  contribute(object: T, lookup: Lookup): Contribution;
}
