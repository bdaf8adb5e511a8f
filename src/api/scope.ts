import type { Resource } from './kinds.ts';
import { quote } from '../dns/parsed.ts';

export interface Scope {
  /** The namespaces that we watch. Offline there is no such list, and anything goes. */
  namespaces?: readonly string[];
  /** DNSRecords and sources may be in any namespace. */
  clusterWide?: boolean;
  /** The namespace of our own Deployments. */
  home?: string;
}

export const seesAllNamespaces = (scope: Scope): boolean => !scope.namespaces || scope.clusterWide === true;

export function scopeProblem({ kind, metadata }: Resource, { namespaces, clusterWide }: Scope): string | undefined {
  if (!namespaces || namespaces.includes(metadata.namespace) || (clusterWide && kind === 'DNSRecord')) return undefined;
  return `Zonewarden does not watch ${quote(metadata.namespace)} for a ${kind}. Use ${namespaces.join(' or ')}, or add it to --watch-namespaces`;
}
