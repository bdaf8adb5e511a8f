// Names as DNS providers export them, where BIND would refuse them or read something else.
import { isAbsolute, parseName, ROOT, type Name } from './name.ts';
import { isAscii } from './octets.ts';
import { quote } from './parsed.ts';

type Warn = (message: string) => void;

/** The name in BIND's syntax. Each difference from what BIND would serve gets a warning. */
export function mendName(typed: string, warn: Warn): string {
  const text = typed.replace(/(?<=[^\\.])\.@$/, '');
  if (text !== typed)
    warn(`${quote(typed)} ends in ".@", as GoDaddy writes a relative name. It is read as ${quote(text)}`);
  const name = isAscii(text) ? undefined : parseName(text, ROOT);
  if (name?.ok)
    warn(
      `${quote(text)} becomes ${quote(isAbsolute(text) ? name.value : name.value.slice(0, -1))}, which is what browsers ask for. BIND would serve its bytes unchanged`,
    );
  return text;
}

/** Cloudflare leaves the final dot off the name of the SOA record. */
export function mendZoneName(text: string, origin: Name | undefined, warn: Warn): string {
  if (text === '@' || isAbsolute(text)) return text;
  const name = parseName(text, ROOT);
  if (!name.ok || (origin !== undefined && origin !== name.value)) return text;
  warn(`the name of the SOA record has no final dot. It is read as ${name.value}`);
  return `${text}.`;
}
