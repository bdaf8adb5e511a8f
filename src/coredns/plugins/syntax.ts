// The pieces from which the checks of plugins' arguments are built. Each follows the Go function that CoreDNS uses.
import ipaddr from 'ipaddr.js';
import { RE2JS } from 're2js';
import { quote } from '../../dns/parsed.ts';
import { didYouMean, nearest } from '../../text/wording.ts';
import { parseKey } from '../corefile/keys.ts';
import type { Statement } from './line.ts';

export interface LineReport {
  problem(message: string): void;
  warning(message: string): void;
  /** Something that current CoreDNS has, and 1.8.4 has not. */
  newer(what: string): void;
  /** Something that only CoreDNS can judge. */
  unchecked(what: string): void;
}

export type Check = (statement: Statement, report: LineReport) => void;

/** A kind of argument. */
export interface Value {
  expected: string;
  test(word: string): boolean;
  /** Any other word here begins arguments that only CoreDNS can judge. */
  open?: true;
}

const value = (expected: string, test: Value['test']): Value => ({ expected, test });

export const anything = value('a word', () => true);

export const oneOf = (...words: string[]): Value => value(`one of ${words.join(', ')}`, (word) => words.includes(word));

export const anyCase = (inner: Value): Value =>
  value(inner.expected, (word) => inner.test(word.toLowerCase()) || inner.test(word.toUpperCase()));

export const integer = (min: number, max = 2 ** 31 - 1): Value =>
  value(
    `a number from ${min} to ${max}`,
    (word) => /^(0|[1-9]\d*)$/.test(word) && Number(word) >= min && Number(word) <= max,
  );

export const duration = value('a duration such as 30s or 5m', (word) =>
  /^(0|(\d{1,5}(\.\d{1,9})?(ns|us|µs|ms|s|m|h)){1,6})$/.test(word),
);

export const zone = value('a domain name', (word) => /^[\w.*/:-]+$/.test(word) && parseKey(word) !== undefined);

export const isAddress = (word: string): boolean =>
  /^((0|[1-9]\d*)\.){3}(0|[1-9]\d*)$/.test(word)
    ? ipaddr.IPv4.isValid(word)
    : /^[\da-f:]+(:(0|[1-9]\d{0,2})(\.(0|[1-9]\d{0,2})){3})?$/i.test(word) && ipaddr.IPv6.isValid(word);

export const network = value('an address or a CIDR', (word) => {
  const [address = '', length, ...more] = word.split('/');
  const bits = integer(0, address.includes(':') ? 128 : 32);
  return isAddress(address) && more.length === 0 && (length === undefined || bits.test(length));
});

const MAX_PATTERN_LENGTH = 1000;

const MAX_REPEATS = 1000;

/**
 * A pattern with the same syntax that compiles quickly: repeats and case folding can cost a second each.
 * Undefined if its repeats, were they all nested, would pass Go's limit.
 */
function lighten(pattern: string): string | undefined {
  let [ofGroups, ofAtoms] = [1, 1];
  const light = pattern.replace(
    /(?<!\\x)\{([1-9]\d*|0)(?:,([1-9]\d*|0)?)?\}/g,
    (all, min: string, max: string | undefined, at: number) => {
      const count = Math.max(Number(max ?? min), 1);
      if (pattern[at - 1] === ')') ofGroups *= count;
      else ofAtoms = Math.max(ofAtoms, count);
      return Number(min) > Number(max ?? min) ? all : '{1}';
    },
  );
  if (ofGroups * ofAtoms > MAX_REPEATS) return undefined;
  return light.replace(/\(\?[imsU-]+/g, (flags) => flags.replaceAll('i', 's'));
}

/** How many groups a regular expression has. Undefined if Go would not compile it. */
export function groupCount(pattern: string): number | undefined {
  const light = pattern.length > MAX_PATTERN_LENGTH ? undefined : lighten(pattern);
  if (light === undefined) return undefined;
  try {
    return RE2JS.compile(light).groupCount();
  } catch {
    return undefined;
  }
}

export const pattern = value(
  `a Go regular expression of up to ${MAX_PATTERN_LENGTH} characters and ${MAX_REPEATS} repeats`,
  (word) => groupCount(word) !== undefined,
);

const TYPES =
  `A AAAA AFSDB ANY APL AXFR CAA CDNSKEY CDS CERT CNAME CSYNC DHCID DLV DNAME DNSKEY DS EUI48 EUI64 HINFO HIP
  HTTPS IXFR KEY KX LOC MX NAPTR NS NSEC NSEC3 NSEC3PARAM NULL OPENPGPKEY PTR RP RRSIG SIG SMIMEA SOA SPF SRV SSHFP SVCB
  TKEY TLSA TSIG TXT URI ZONEMD`.split(/\s+/);
export const queryType = value('a query type in capitals, such as A or AAAA', (word) => TYPES.includes(word));

export const rcode = anyCase(oneOf('NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED', 'NOTAUTH'));

/** The arguments of a directive or of an option. */
export interface Synopsis {
  required?: Value[];
  optional?: Value[];
  /** Any number more, of this kind. */
  rest?: Value;
  /** CoreDNS 1.8.4 takes fewer arguments than this. With 0 it lacks the option. */
  newerFrom?: number;
  /** A later CoreDNS may take more arguments than these. */
  open?: true;
}

export function checkWords([name = '', ...words]: readonly string[], usage: Synopsis, report: LineReport): void {
  const { required = [], optional = [], rest, newerFrom = Infinity, open } = usage;
  const kinds = [...required, ...optional];
  const missing = required[words.length];
  if (missing) report.problem(`${quote([name, ...words].join(' '))} must be followed by ${missing.expected}`);
  for (const [index, word] of words.entries()) {
    const kind = kinds[index] ?? rest;
    if (!kind || (kind.open && !kind.test(word))) {
      if (open) report.unchecked(`${quote(word)} after ${quote(name)}`);
      else report.problem(`${quote(word)} is one argument too many for ${quote(name)}`);
      return;
    }
    if (!kind.test(word)) report.problem(`${quote(word)} after ${quote(name)} is not ${kind.expected}`);
  }
  if (words.length >= newerFrom) report.newer(quote([name, ...words.slice(0, newerFrom)].join(' ')));
}

export function checkOptions(
  { words: [plugin = ''], body }: Statement,
  options: Record<string, Synopsis>,
  report: LineReport,
) {
  const usages = new Map(Object.entries(options));
  for (const { words, body: nested } of body) {
    const [name = ''] = words;
    const usage = usages.get(name);
    const slip = didYouMean(nearest(name, [...usages.keys()], 1));
    if (usage) checkWords(words, { ...usage, open: true }, report);
    else if (slip) report.problem(`${plugin} has no option ${quote(name)}. ${slip}`);
    else report.unchecked(`the option ${quote(name)} of ${plugin}`);
    if (usage && nested.length > 0) report.problem(`${quote(name)} takes no body`);
  }
}

/** The check of a plugin whose arguments and options need no more than their kinds. */
export const simple =
  (usage: Synopsis, options: Record<string, Synopsis> = {}): Check =>
  (statement, report) => {
    checkWords(statement.words, usage, report);
    checkOptions(statement, options, report);
  };

/** Splits `host:port` and `[host]:port`. */
export function splitHostPort(word: string): { host: string; port: string } | undefined {
  const [, bracketed, bare, port] = /^(?:\[([^[\]]+)\]|([^:[\]]*)):([^:]*)$/.exec(word) ?? [];
  return port === undefined ? undefined : { host: bracketed ?? bare ?? '', port };
}
