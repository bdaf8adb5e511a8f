// From records to the entries of spec.records, in the order of the file and with its comments.
import { relativeTo, type Name } from '../../dns/name.ts';
import { spell, tokenize } from '../../dns/lexer.ts';
import { parseRecord, setKeyOf, type ResourceRecord } from '../../dns/record.ts';
import { parseType } from '../../dns/types/index.ts';
import type { ZoneEntry, ZoneFile } from '../../dns/zone-parser.ts';
import type { Apex } from './apex.ts';
import type { SetLines, ValueLine } from './inline-yaml.ts';
import { ownerText, valueText, type Imported } from './records.ts';

export interface Layout {
  /** The comments above the first record. */
  opening: string[];
  /** By field of the DNSZone's spec: the comments of the records that it stands for. */
  fields: Map<string, string[]>;
  sets: SetLines[];
  closing: string[];
}

/** By how many of its words come before a comment, the field that an SOA record's comment is about. */
const SOA_FIELDS =
  'domain primaryNS respPersonEmail minimumSerial refreshRate retryInterval expireTime minimumTTL'.split(' ');

/** A relative name with a dot in it looks like a forgotten final dot, and would get a warning at every apply. */
function shortValue(record: ResourceRecord, domain: Name): string {
  const type = parseType(record.type);
  if (!type.ok || !type.value.fields.some(({ isName }) => isName)) return valueText(record);
  const tokens = tokenize(record.data).tokens.map((token, index) => {
    const text = type.value.fields[index]?.isName ? relativeTo(token.text, domain) : token.text;
    return text.includes('.') ? token : { ...token, text };
  });
  const value = spell(tokens);
  return parseRecord({ ...record, value }, domain).record?.data === record.data ? value : record.data;
}

const textsOf = ({ comments }: ZoneEntry) => comments.map(({ text }) => text);

function append<T>(list: T[], items: readonly T[]): void {
  for (const item of items) list.push(item);
}

/** `records` are those that are served, besides the ones that the DNSZone's own fields give. */
export function layOut(file: ZoneFile, records: readonly Imported[], apex: Apex, domain: Name): Layout {
  const recordAt = new Map(records.flatMap((record) => record.entries.map((entry) => [entry, record] as const)));
  const covered = new Set(apex.covered.flatMap(({ entries }) => entries));
  const sets = new Map<string, SetLines & { ttl?: number }>();
  const lines = new Map<Imported, ValueLine>();
  const fields = new Map<string, string[]>();
  const note = (field: string, text: string) => {
    if (!fields.has(field)) fields.set(field, []);
    fields.get(field)?.push(text);
  };
  const lineOf = (record: Imported) => {
    const { name, type, ttl = apex.spec.ttl } = record;
    const set = sets.get(setKeyOf(record)) ?? { name: ownerText(name, domain), type, ttl, values: [] };
    sets.set(setKeyOf(record), set);
    // RFC 2181 section 5.2: a set is served with its lowest TTL.
    if (ttl < (set.ttl ?? ttl)) set.ttl = ttl;
    const line = { value: shortValue(record, domain), above: [], beside: [] };
    set.values.push(line);
    lines.set(record, line);
    return line;
  };

  const [first] = file.entries;
  const opening = first && !recordAt.has(first) ? first.above : undefined;
  let waiting: string[] = [];
  for (const entry of file.entries) {
    if (entry !== first || !opening) append(waiting, entry.above);
    const record = recordAt.get(entry);
    if (record) {
      const line = lines.get(record) ?? lineOf(record);
      append(line.above, waiting);
      append(line.beside, textsOf(entry));
      waiting = [];
    } else if (entry.type === 'SOA') {
      const oneLine = entry.comments.length === 1 && entry.comments[0]?.after === entry.tokens.length;
      for (const { text, after } of entry.comments) note((oneLine ? undefined : SOA_FIELDS[after]) ?? 'domain', text);
    } else if (covered.has(entry)) {
      for (const text of textsOf(entry)) note('primaryNS', text);
    } else {
      const subject = `${relativeTo(entry.name, domain)} ${entry.type}`;
      append(
        waiting,
        textsOf(entry).map((text) => `${subject} is left out: ${text}`),
      );
    }
  }
  return {
    opening: opening ?? [],
    fields,
    sets: [...sets.values()].map((set) => ({ ...set, ttl: set.ttl === apex.spec.ttl ? undefined : set.ttl })),
    closing: [...waiting, ...file.closing],
  };
}
