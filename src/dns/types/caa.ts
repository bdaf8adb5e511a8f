import { quoteOctets, withLength } from '../octets.ts';
import { fail, ok, quote } from '../parsed.ts';
import type { Field, RecordType } from './definition.ts';
import { integer, trailingString } from './fields.ts';

const KNOWN_TAGS = ['issue', 'issuewild', 'iodef', 'issuemail', 'issuevmc', 'contactemail', 'contactphone'];
/** RFC 8659 section 4.2: a domain or nothing, before any parameters. */
const ISSUER = /^[ \t]*(?:[a-z\d][a-z\d-]*(?:\.[a-z\d][a-z\d-]*)*[ \t]*)?(?:;|$)/i;

const tag: Field = {
  label: 'tag',
  read([{ text }], context) {
    if (!/^[a-z\d]{1,255}$/i.test(text))
      return fail(`the tag ${quote(text)} is not letters and digits. The usual ones are issue, issuewild and iodef`);
    const name = text.toLowerCase();
    if (!KNOWN_TAGS.includes(name))
      context.warn(`the tag ${quote(text)} is not a known one. The usual ones are issue, issuewild and iodef`);
    return ok({ text: name, wire: withLength(name) });
  },
  unpack: (wire) => quoteOctets(wire.counted()),
};

/** RFC 8659 section 4.1. */
export const CAA: RecordType = {
  name: 'CAA',
  example: '0 issue "ca.example"',
  fields: [integer('flags', 1), tag, trailingString('value', 'CAA')],
  refusesComment: (tokens) => tokens.at(-1)?.quoted === false,
  check([flags, name, content], remarks) {
    if (flags && flags.text !== '0' && flags.text !== '128')
      remarks.warn(`the flags ${flags.text} set reserved bits. Write 0, or 128 for a critical tag`);
    if ((name?.text === 'issue' || name?.text === 'issuewild') && content && !ISSUER.test(content.wire))
      remarks.warn(
        'the value names no certificate authority, so it allows none. Write a bare domain in straight double quotes, such as "ca.example"',
      );
    if (name?.text === 'iodef' && content && !/^(mailto:|https?:\/\/)/i.test(content.wire))
      remarks.warn('the value of iodef is a URL that starts with mailto:, http:// or https://');
  },
};
