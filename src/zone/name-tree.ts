import { parentOf, type Name } from '../dns/name.ts';
import { Groups } from './groups.ts';

const NONE: readonly never[] = [];

/** The names above this one, nearest first, up to and including `top`. */
export function* ancestorsOf(name: Name, top: Name = '.'): Generator<Name> {
  for (let at: Name | undefined = name; at !== top;) {
    at = parentOf(at);
    if (at === undefined) return;
    yield at;
  }
}

/** Values by DNS name, with the way down to those under a name. */
export class NameTree<T> {
  private readonly values = new Map<Name, T[]>();
  /** Not of the top: most names are right under it, and all are below it. */
  private readonly children = new Groups<Name>();

  constructor(private readonly top: Name = '.') {}

  at(name: Name): readonly T[] {
    return this.values.get(name) ?? NONE;
  }

  /** Whether the name has values, or names under it do. */
  has(name: Name): boolean {
    return this.values.has(name) || this.hasUnder(name);
  }

  hasUnder(name: Name): boolean {
    return name === this.top || this.children.get(name).size > 0;
  }

  *under(name: Name): Generator<T> {
    if (name === this.top) for (const [at, values] of this.values) if (at !== name) yield* values;
    for (const child of this.children.get(name)) {
      yield* this.at(child);
      yield* this.under(child);
    }
  }

  *all(): Generator<T> {
    for (const values of this.values.values()) yield* values;
  }

  add(name: Name, value: T): void {
    const values = this.values.get(name);
    if (values) return void values.push(value);
    this.values.set(name, [value]);
    let child = name;
    for (const parent of ancestorsOf(name, this.top)) {
      if (parent === this.top || this.children.get(parent).has(child)) break;
      this.children.add(parent, child);
      child = parent;
    }
  }

  delete(name: Name, value: T): void {
    const rest = this.at(name).filter((other) => other !== value);
    if (rest.length > 0) return void this.values.set(name, rest);
    this.values.delete(name);
    let child = name;
    for (const parent of ancestorsOf(name, this.top)) {
      if (this.has(child)) break;
      this.children.delete(parent, child);
      child = parent;
    }
  }
}
