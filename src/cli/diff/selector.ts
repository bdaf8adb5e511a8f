import type { LabelSelector } from '../../coredns/objects.ts';
import { quote } from '../../dns/parsed.ts';
import { UsageError } from '../usage.ts';

const KEY = String.raw`(?<key>\w[\w./-]*)`;
const FORMS = [
  [new RegExp(String.raw`^${KEY}\s*==?\s*(?<values>[\w.-]*)$`), 'In'],
  [new RegExp(String.raw`^${KEY}\s*!=\s*(?<values>[\w.-]*)$`), 'NotIn'],
  [new RegExp(String.raw`^${KEY}\s+in\s*\((?<values>[\w.,\s-]*)\)$`), 'In'],
  [new RegExp(String.raw`^${KEY}\s+notin\s*\((?<values>[\w.,\s-]*)\)$`), 'NotIn'],
  [new RegExp(`^${KEY}$`), 'Exists'],
  [new RegExp(String.raw`^!\s*${KEY}$`), 'DoesNotExist'],
] as const;

/** Reads the text of kubectl's --selector. */
export function parseSelector(text: string): LabelSelector {
  const matchExpressions = text.split(/,(?![^(]*\))/).map((term) => {
    for (const [form, operator] of FORMS) {
      const { key, values } = form.exec(term.trim())?.groups ?? {};
      if (key) return { key, operator, values: values?.split(',').map((value) => value.trim()) };
    }
    throw new UsageError(`--selector: cannot read ${quote(term)}. Write one such as zonewarden/import=lab`);
  });
  return { matchExpressions };
}
