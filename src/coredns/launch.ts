// How a container starts CoreDNS: its flags and its environment.
import { resolve } from 'node:path/posix';
import type { ConfigMap, Container } from './objects.ts';

export type ConfigMaps = (name: string) => ConfigMap | undefined;

/** The value of a variable: empty if it is not set, undefined if only the running pod can know. */
export type Environment = (name: string) => string | undefined;

export function environmentOf(container: Container, configMaps: ConfigMaps): Environment {
  const read = (configMap: string | undefined, key: string) => {
    const data = configMaps(configMap ?? '')?.data ?? {};
    return Object.hasOwn(data, key) ? data[key] : undefined;
  };
  return (name) => {
    const variable = container.env?.findLast((candidate) => candidate.name === name);
    if (variable) {
      const reference = variable.valueFrom?.configMapKeyRef;
      if (reference) return read(reference.name, reference.key);
      return variable.value?.includes('$(') ? undefined : variable.value;
    }
    for (const { prefix = '', configMapRef } of container.envFrom?.toReversed() ?? []) {
      if (!name.startsWith(prefix)) continue;
      if (!configMapRef) return undefined;
      const value = read(configMapRef.name, name.slice(prefix.length));
      if (value !== undefined) return value;
    }
    return name === 'HOSTNAME' ? undefined : '';
  };
}

/** The command line as words, also where it is one `sh -c` script. */
export function commandWords({ command = [], args = [], env }: Container): string[] {
  const expand = (reference: string, name: string) => env?.findLast((each) => each.name === name)?.value ?? reference;
  return [...command, ...args].flatMap((text) => text.replace(/\$\((\w+)\)/g, expand).match(/[^\s"';&]+/g) ?? []);
}

/** As Go reads flags: one dash or two, `=` or a space, and the last one wins. */
function flag(container: Container, names: string[]): string | undefined {
  const words = commandWords(container);
  const program = words.findLastIndex((word, index) => /(^|\/)coredns$/.test(word) && words[index + 1]?.[0] === '-');
  let value: string | undefined;
  for (let index = program + 1; index < words.length; index++) {
    const [, name = '', inline] = /^--?([^=]+)(?:=(.*))?$/.exec(words[index] ?? '') ?? [];
    if (names.includes(name)) value = inline ?? words[index + 1];
  }
  return value;
}

export const corefilePath = (container: Container): string =>
  resolve('/', container.workingDir ?? '', flag(container, ['conf']) || 'Corefile');

/** The port of a server block that names none, as it was typed. */
export const defaultPort = (container: Container): string => flag(container, ['dns.port', 'p']) ?? '53';
