// The types whose data is a host name.
import { reverseNameProblem } from '../address.ts';
import { parseMailbox } from '../mailbox.ts';
import { isAtOrUnder, ROOT } from '../name.ts';
import { fail, quote } from '../parsed.ts';
import type { Field, RecordType } from './definition.ts';
import { domainName, host, integer } from './fields.ts';

/** RFC 1034 section 3.6.2. */
export const CNAME: RecordType = {
  name: 'CNAME',
  example: 'www.example.com.',
  fields: [host('target', 'Use type A or AAAA for it')],
  ownerProblem(owner, origin, content) {
    if (owner === origin)
      return 'a CNAME cannot be at the top of the zone, beside its SOA and NS records. Use A or AAAA records there';
    return owner === content?.target ? `the CNAME at ${owner} points at itself. Point it at another name` : undefined;
  },
};

/** RFC 6672. */
export const DNAME: RecordType = {
  name: 'DNAME',
  example: 'example.com.',
  fields: [host('target')],
  ownerProblem(owner, _origin, content) {
    if (owner.startsWith('*.')) return 'a DNAME cannot be at a wildcard. Remove the "*": it covers all names below it';
    if (content?.target && isAtOrUnder(content.target, owner))
      return `the DNAME at ${owner} points into itself, which is a loop. Point it at a name outside`;
    return undefined;
  },
};

/** RFC 1035 section 3.3.11, and RFC 4592 section 4.2 on wildcards. */
export const NS: RecordType = {
  name: 'NS',
  example: 'ns1.example.com.',
  fields: [host('name server')],
  check([server], remarks) {
    if (server?.text === ROOT) remarks.refuse('"." is not a name server. Write its host name');
  },
  ownerProblem: (owner) =>
    owner.startsWith('*.') ? 'an NS record cannot be at a wildcard. Delegate each name by itself' : undefined,
};

/** RFC 1035 section 3.3.12. */
export const PTR: RecordType = {
  name: 'PTR',
  example: 'www.example.com.',
  fields: [host('target', 'The name of a PTR record stands for the address, and its value is the host')],
  ownerWarning: reverseNameProblem,
};

/** RFC 1035 section 3.3.9, and RFC 7505 for "0 .". */
export const MX: RecordType = {
  name: 'MX',
  example: '10 mail.example.com.',
  fields: [integer('preference', 2), host('mail server')],
  check([preference, server], remarks) {
    if (server?.text === ROOT && preference && preference.text !== '0')
      remarks.warn('to say that the name takes no mail, write "0 ."');
  },
};

/** RFC 2782. */
export const SRV: RecordType = {
  name: 'SRV',
  example: '10 5 5060 sip.example.com.',
  fields: [integer('priority', 2), integer('weight', 2), integer('port', 2), host('target')],
};

const mailboxName = domainName('mailbox');
const mailbox: Field = {
  ...mailboxName,
  read(tokens, context) {
    const [{ text }] = tokens;
    const meant = /^[^\\@]+@./.test(text) ? parseMailbox(text) : undefined;
    if (meant?.ok) return fail(`${quote(text)} is an e-mail address. Write it as a name: ${meant.value}`);
    return mailboxName.read(tokens, context);
  },
};

/** RFC 1183 section 2.2. Either name may be ".", for none. */
export const RP: RecordType = {
  name: 'RP',
  example: 'admin.example.com. contact.example.com.',
  fields: [mailbox, domainName('name of a TXT record')],
};
