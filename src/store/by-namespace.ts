/** Objects by namespace and name. */
export class ByNamespace<T> {
  private readonly namespaces = new Map<string, Map<string, T>>();

  get(namespace: string, name: string): T | undefined {
    return this.namespaces.get(namespace)?.get(name);
  }

  list(namespace?: string): T[] {
    if (namespace !== undefined) return [...(this.namespaces.get(namespace)?.values() ?? [])];
    return [...this.namespaces.values()].flatMap((objects) => [...objects.values()]);
  }

  /** Setting nothing deletes. */
  set(namespace: string, name: string, object: T | undefined): void {
    const objects = this.namespaces.get(namespace) ?? new Map<string, T>();
    if (object === undefined) objects.delete(name);
    else objects.set(name, object);
    if (objects.size === 0) this.namespaces.delete(namespace);
    else this.namespaces.set(namespace, objects);
  }
}
