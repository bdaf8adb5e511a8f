import { quote } from '../dns/parsed.ts';

const LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

/** Why no Kubernetes object can have this name. */
export function objectNameProblem(name: string | undefined, kind: string): string | undefined {
  if (name === undefined || (name.length <= 253 && name.split('.').every((label) => LABEL.test(label))))
    return undefined;
  return `${quote(name)} cannot be the name of a ${kind}. Use up to 253 lower-case letters, digits, "-" and "."`;
}
