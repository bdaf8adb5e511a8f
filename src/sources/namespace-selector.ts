import type { LabelSelector } from '../coredns/objects.ts';
import { matchesSelector } from '../coredns/selector.ts';

export const NAME_LABEL = 'kubernetes.io/metadata.name';

/** With labels unknown, as offline with no Namespace manifest, only what the selector says of the name is held to. */
export function selectsNamespace(
  selector: LabelSelector,
  namespace: string,
  labels: Record<string, string> | undefined,
): boolean {
  if (labels) return matchesSelector(selector, { ...labels, [NAME_LABEL]: namespace });
  const byName = {
    matchLabels: { [NAME_LABEL]: selector.matchLabels?.[NAME_LABEL] ?? namespace },
    matchExpressions: selector.matchExpressions?.filter(({ key }) => key === NAME_LABEL),
  };
  return matchesSelector(byName, { [NAME_LABEL]: namespace });
}
