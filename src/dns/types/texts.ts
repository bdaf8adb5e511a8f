import { tokenize } from '../lexer.ts';
import { quoteOctets, unescapeText } from '../octets.ts';
import { ok, quote } from '../parsed.ts';
import type { Datum, Field, RecordType } from './definition.ts';
import { characterString, MAX_STRING_BYTES, sizeOf, stringDatum } from './fields.ts';

const strings: Field = {
  label: 'text',
  takes: 'rest',
  read(tokens, context) {
    const parts: Datum[] = [];
    for (const { text } of tokens) {
      const octets = unescapeText(text);
      if (!octets.ok) return octets;
      for (let at = 0; at === 0 || at < octets.value.length; at += MAX_STRING_BYTES)
        parts.push(stringDatum(octets.value.slice(at, at + MAX_STRING_BYTES)));
    }
    const bare = tokens.find(({ quoted }) => !quoted);
    if (bare)
      context.warn(`${quote(bare.text)} is outside the quotes, so it is a string of its own, and no space is kept`);
    if (tokens[0].text.includes('\n'))
      context.warn('the text has a line break, which is served as part of it. If it only wraps, put it on one line');
    return ok({
      text: parts.map(({ text }) => text).join(' '),
      wire: parts.map(({ wire }) => wire).join(''),
      size: sizeOf(parts),
      misread: parts.some(({ misread }) => misread),
    });
  },
  unpack(wire) {
    const parts = [];
    while (!wire.done) parts.push(quoteOctets(wire.counted()));
    return parts.join(' ');
  },
};

/** How DKIM tools print a key: ( "v=DKIM1; " "p=..." ) */
function isBracketedStrings(value: string): boolean {
  if (!/^\(\s*"/.test(value)) return false;
  const { tokens, problem } = tokenize(value);
  return problem === undefined && tokens.every(({ quoted }) => quoted);
}

/** What is left of another syntax when a value is pasted from dig, a web page or a shell. */
function leftovers(value: string): string | undefined {
  if (/^(?:'[^]*'|[\u201c\u201e][^]*[\u201c\u201d])$/.test(value))
    return 'the quotes around the text are served as part of it. Remove them, or use straight double quotes';
  if (/^v=/i.test(value) && /\\;|"\s+"/.test(value))
    return 'the text does not start with a quote, so its backslashes and quotes are served as part of it. Remove them, or put it all in double quotes';
  return undefined;
}

/** RFC 1035 section 3.3.14. */
export const TXT: RecordType = {
  name: 'TXT',
  example: 'v=spf1 mx -all',
  fields: [strings],
  literal(value, remarks) {
    if (value.startsWith('"') || isBracketedStrings(value)) return undefined;
    const warning = leftovers(value);
    if (warning) remarks.warn(warning);
    return [{ text: value.replaceAll('\\', '\\\\'), quoted: true, attached: false }];
  },
};

/** RFC 4408 section 3.1.1. RFC 7208 section 3.1 retired it, and older zones still hold it. */
export const SPF: RecordType = {
  ...TXT,
  name: 'SPF',
  check(_data, remarks) {
    remarks.warn('mail servers ignore the type SPF. Publish the policy as a TXT record, if there is none yet');
  },
};

/** RFC 1035 section 3.3.2. */
export const HINFO: RecordType = {
  name: 'HINFO',
  example: '"x86-64" "Linux"',
  fields: [characterString('CPU'), characterString('operating system')],
};
