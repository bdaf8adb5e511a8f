import { spell, type Token } from '../../dns/lexer.ts';
import { relativeTo, type Name } from '../../dns/name.ts';
import { parseOwner } from '../../dns/owner.ts';
import { ok, type Parsed } from '../../dns/parsed.ts';
import { fromGeneric, isGeneric, readData } from '../../dns/record-data.ts';
import { parseRecord, type ResourceRecord } from '../../dns/record.ts';
import { mendName } from '../../dns/typed-name.ts';
import type { RecordType } from '../../dns/types/definition.ts';
import { parseType } from '../../dns/types/index.ts';
import type { Place, ZoneEntry } from '../../dns/zone-parser.ts';
import type { Report } from './report.ts';

export interface Imported extends ResourceRecord {
  place: Place;
  /** Its line, and those that repeat it. */
  entries: ZoneEntry[];
}

/** Relative, unless a DNSRecord would take that for a slip, as with a name that repeats its zone. */
export function ownerText(name: Name, domain: Name): string {
  const relative = relativeTo(name, domain);
  return parseOwner(relative, domain).ok ? relative : name;
}

/** A text with nothing to escape reads better without its quotes. */
export const valueText = ({ type, data }: ResourceRecord): string =>
  (type === 'TXT' || type === 'SPF') && /^"\w([^"\\]*[^"\\ ])?"$/.test(data) ? data.slice(1, -1) : data;

/** A DNSRecord would take unquoted TXT data as one literal text, which a zone file does not. */
function valueOf(type: RecordType, entry: ZoneEntry, report: Report): Parsed<string> {
  const tokens = isGeneric(entry.tokens) ? fromGeneric(type, entry.tokens) : ok(entry.tokens);
  if (!tokens.ok) return tokens;
  if ((type.literal || type.refusesComment) && tokens.value.some(({ cut }) => cut))
    report.warn(entry, 'a ";" outside quotes starts a comment, as in BIND. To keep what follows, put it all in quotes');
  const mended = (token: Token, index: number) =>
    type.fields[index]?.isName
      ? { ...token, text: mendName(token.text, (message) => report.warn(entry, message)) }
      : token;
  if (!type.literal) return ok(spell(tokens.value.map(mended)));
  if (tokens.value.length > 1 && tokens.value.some(({ quoted }) => !quoted))
    report.warn(
      entry,
      'each word outside quotes is a string of its own, as in BIND. For one text, put it all in quotes',
    );
  return ok(tokens.value.map(({ text }) => `"${text}"`).join(' '));
}

function readRecord(entry: ZoneEntry, domain: Name, report: Report): Imported | undefined {
  const problems: string[] = [];
  const type = parseType(entry.type);
  const value = type.ok ? valueOf(type.value, entry, report) : type;
  if (!value.ok) problems.push(...value.problems);
  // The data is relative to the $ORIGIN of its line, and the rules for the name are those of the zone.
  const content =
    type.ok &&
    value.ok &&
    readData(type.value, value.value, entry.origin ?? domain, {
      refuse: (message) => problems.push(message),
      warn: (message) => report.warn(entry, message),
    });
  if (content && problems.length === 0) {
    const input = { name: entry.name, type: entry.type, value: content.data, ttl: entry.ttl };
    const { record, problems: refusals } = parseRecord(input, domain);
    if (record) return { ...record, place: { file: entry.file, line: entry.line }, entries: [entry] };
    problems.push(...refusals.map(({ message }) => message));
  }
  const shown = entry.type.slice(0, 20).replace(/[^!-~]/g, '?');
  for (const problem of problems) report.error(entry, `${relativeTo(entry.name, domain)} ${shown}: ${problem}`);
  return undefined;
}

/** A name has one CNAME or DNAME, so a new target is a change of that record, not another one. */
export const identityOf = ({ name, type, data }: ResourceRecord): string =>
  `${name} ${type} ${type === 'CNAME' || type === 'DNAME' ? '' : data}`;

/** The entries that a DNSRecord can hold, each identity once. */
export function readRecords(entries: readonly ZoneEntry[], domain: Name, report: Report): Imported[] {
  const records = new Map<string, Imported>();
  for (const entry of entries) {
    const record = readRecord(entry, domain, report);
    if (!record) continue;
    const first = records.get(identityOf(record));
    if (!first) {
      records.set(identityOf(record), record);
      continue;
    }
    const where = `${first.place.file}:${first.place.line}`;
    if (first.data === record.data) {
      const lower = first.ttl !== undefined && record.ttl !== undefined && record.ttl < first.ttl;
      if (lower) first.ttl = record.ttl;
      first.entries.push(entry);
      report.warn(
        entry,
        `this repeats the record at ${where}, and is written once${lower ? ', with this lower TTL' : ''}`,
      );
    } else
      report.error(
        entry,
        `${relativeTo(record.name, domain)} ${record.type}: a name has only one, and ${where} has it already`,
      );
  }
  return [...records.values()];
}
