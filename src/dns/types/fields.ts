// The fields that several record types share.
import { probableAddress } from '../address.ts';
import { formatLabel, isAbsolute, isAtOrUnder, packName, parseName, relativeTo, ROOT, type Name } from '../name.ts';
import { decode, encode, packInteger, quoteOctets, unescapeText, withLength, type Octets } from '../octets.ts';
import { fail, ok, quote, type Parsed } from '../parsed.ts';
import type { Context, Datum, Field } from './definition.ts';

export const MAX_STRING_BYTES = 255;

export function integer(label: string, size: 1 | 2 | 4, mnemonics?: ReadonlyMap<string, number>): Field {
  const max = 256 ** size - 1;
  return {
    label,
    read([{ text }]) {
      const value = /^\d+$/.test(text) ? Number(text) : mnemonics?.get(text.toUpperCase());
      if (value === undefined || value > max)
        return fail(`the ${label} ${quote(text)} is not a number from 0 to ${max}`);
      return ok({ text: String(value), wire: packInteger(value, size) });
    },
    unpack: (wire) => String(wire.integer(size)),
  };
}

function warnOfRelative(text: string, name: Name, context: Context): void {
  const { origin } = context;
  if (origin === undefined || origin === ROOT || !text.includes('.') || isAbsolute(text)) return;
  const absolute = parseName(text, ROOT);
  if (!absolute.ok) return;
  const short = isAtOrUnder(absolute.value, origin) ? `${quote(relativeTo(absolute.value, origin))} or ` : '';
  context.warn(
    `${quote(text)} has no final dot, so it means ${name} If that is wrong, write ${short}${quote(`${text}.`)}`,
  );
}

export function domainName(label: string): Field {
  return {
    label,
    isName: true,
    read([{ text }], context) {
      const name = parseName(text, context.origin ?? ROOT);
      if (!name.ok) return name;
      warnOfRelative(text, name.value, context);
      return ok({ text: name.value, wire: packName(name.value) });
    },
    unpack(wire) {
      let name = '';
      for (let part = wire.counted(); part !== ''; part = wire.counted()) name += `${formatLabel(part)}.`;
      return name || ROOT;
    },
  };
}

/** A name that the record points at. `instead` is the fix for an address in its place. */
export function host(
  label: string,
  instead = 'Give the address a name with an A or AAAA record, and write that name',
): Field {
  const name = domainName(label);
  return {
    ...name,
    read(tokens, context) {
      const [{ text }] = tokens;
      if (probableAddress(text.replace(/\.$/, '')))
        return fail(`${quote(text)} is an address, not a host name. ${instead}`);
      const [, inUrl, beforePort] = /^(?:[a-z]+:\/\/([^/:]+)|([\w.-]+):\d+$)/i.exec(text) ?? [];
      const meant = (inUrl ?? beforePort)?.replace(/\.?$/, '.');
      if (meant) return fail(`${quote(text)} is not a host name: it has a scheme or a port. Write ${quote(meant)}`);
      const datum = name.read(tokens, context);
      if (!datum.ok || datum.value.text === ROOT) return datum;
      warnOfOddCharacter(text, (message) => context.warn(message));
      return ok({ ...datum.value, target: datum.value.text });
    },
  };
}

/** Such names are legal, but far more often a slip, such as a list or a template that was not filled in. */
export function warnOfOddCharacter(text: string, warn: (message: string) => void): void {
  if (text === '@') return;
  const odd = /[^\w./\s\u0080-\uffff-]/.exec(text.replace(/^\*(\.|$)|\\[^]/g, ''))?.[0];
  if (odd === '*')
    warn(`the "*" in ${quote(text)} matches only itself. A wildcard is a whole first label, as in "*.apps"`);
  else if (odd) warn(`${quote(text)} contains ${quote(odd)}, which host names do not have`);
}

/** CoreDNS measures a string as written, escapes included, and 1.8.4 cuts it after 255 such characters. */
export function stringDatum(octets: Octets): Datum {
  const text = quoteOctets(octets);
  return { text, wire: withLength(octets), size: text.length - 1, misread: text.length - 2 > MAX_STRING_BYTES };
}

export function characterString(label: string, problemOf?: (octets: Octets) => string | undefined): Field {
  return {
    label,
    read([{ text }]) {
      const octets = unescapeText(text);
      if (!octets.ok) return octets;
      const { length } = octets.value;
      if (length > MAX_STRING_BYTES)
        return fail(`the ${label} is ${length} bytes long, and the limit is ${MAX_STRING_BYTES}`);
      const problem = problemOf?.(octets.value);
      return problem ? fail(`the ${label} ${quote(text)} ${problem}`) : ok(stringDatum(octets.value));
    },
    unpack: (wire) => quoteOctets(wire.counted()),
  };
}

const MAX_TRAILING_BYTES = 1025;

/** A string that fills the rest of a record of this type, and so has no length before it. */
export const trailingString = (label: string, type: string): Field => ({
  label,
  read([{ text }]) {
    const octets = unescapeText(text);
    if (!octets.ok) return octets;
    const datum = { ...stringDatum(octets.value), wire: octets.value };
    // Only the generic form carries a long value, and from that CoreDNS takes a backslash as an escape.
    const limit = datum.misread && datum.wire.includes('\\') ? 'over 255 characters that has a backslash' : undefined;
    if (limit === undefined && datum.wire.length <= MAX_TRAILING_BYTES) return ok(datum);
    return fail(
      `CoreDNS cannot serve a ${type} ${label} of ${limit ?? `over ${MAX_TRAILING_BYTES} bytes`}. Shorten it`,
    );
  },
  unpack: (wire) => quoteOctets(wire.rest()),
});

/** CoreDNS 1.8.4 drops the rest of a zone at a word of 2,048 characters. */
export const MAX_WORD_LENGTH = 1024;
const WORD = new RegExp(`.{1,${MAX_WORD_LENGTH}}`, 'g');
export const inWords = (digits: string): string =>
  digits.length > MAX_WORD_LENGTH ? (digits.match(WORD) ?? []).join(' ') : digits;

export const sizeOf = (data: readonly Datum[]): number =>
  data.reduce((sum, { size, wire }) => sum + (size ?? wire.length), 0);

export function parseBinary(label: string, text: string, encoding: 'hex' | 'base64'): Parsed<Datum> {
  const wire = decode(text, encoding);
  const canonical = encode(wire, encoding);
  if (wire !== '' && canonical === (encoding === 'hex' ? text.toLowerCase() : text))
    return ok({ text: inWords(encoding === 'hex' ? canonical.toUpperCase() : canonical), wire });
  if (encoding === 'base64') return fail(`the ${label} ${quote(text)} is not base64. Check that it was copied whole`);
  const fix = /^(0x|\w\w:)/.test(text) ? '. Leave out any "0x" and colons' : '';
  return fail(`the ${label} ${quote(text)} is not an even number of hexadecimal digits${fix}`);
}

/** The last field of a record, which may have spaces anywhere. */
export const binary = (label: string, encoding: 'hex' | 'base64'): Field => ({
  label,
  takes: 'rest',
  read: (tokens) => parseBinary(label, tokens.map(({ text }) => text).join(''), encoding),
  unpack: (wire) => encode(wire.rest(), encoding),
});
