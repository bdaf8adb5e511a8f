import { parseAddress } from '../dns/address.ts';
import { fail, ok, quote, type Parsed } from '../dns/parsed.ts';
import type { Findings } from '../api/finding.ts';
import { MAX_SECONDARIES } from './limits.ts';
import { itemsOf } from '../api/shape.ts';

function parseSecondary(text: string): Parsed<string> {
  const typed = text.trim();
  const [, host = typed, port = '53'] = /^\[([^\]]+)\](?::(\d+))?$/.exec(typed) ?? /^([^:]+):(\d+)$/.exec(typed) ?? [];
  const address = parseAddress(host);
  if (!address.ok || address.value.text === '0.0.0.0' || address.value.text === '::')
    return fail(
      `${quote(text)} is not the address of one server. Write 192.0.2.53, 192.0.2.53:5353 or [2001:db8::53]:5353`,
    );
  const number = Number(port);
  if (number < 1 || number > 65535) return fail(`the port of ${quote(text)} must be from 1 to 65535`);
  const { family, text: ip } = address.value;
  return ok(number === 53 ? ip : `${family === 6 ? `[${ip}]` : ip}:${number}`);
}

/** A zone's `transferTo`: canonical, sorted, and each address once. */
export function readSecondaries(list: (string | undefined)[] | undefined, findings: Findings): string[] {
  const items = itemsOf('spec.transferTo', list);
  if (items.length > MAX_SECONDARIES) {
    findings.refuse('spec.transferTo', `has ${items.length} addresses, and the limit is ${MAX_SECONDARIES}`);
    return [];
  }
  return [...new Set(items.flatMap(([field, text]) => findings.take(field, parseSecondary(text)) ?? []))].sort();
}
