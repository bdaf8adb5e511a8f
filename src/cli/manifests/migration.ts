// The old operator pasted a record's fields into a zone file. Where does that give other data than our reading?
import { Findings, type Finding } from '../../api/finding.ts';
import type { DNSRecord } from '../../api/record.ts';
import { entriesOf } from '../../dns/lexer.ts';
import { quote } from '../../dns/parsed.ts';
import { parseRecord, type RecordInput } from '../../dns/record.ts';

const isAscii = (text: string) => /^\p{ASCII}*$/u.test(text);
const short = (data: string) => (data.length > 100 ? `${data.slice(0, 100)}...` : data);

function valueDifference(input: RecordInput, origin: string): string | undefined {
  const { record } = parseRecord(input, origin);
  if (!record) return undefined;
  const entries = [...entriesOf(input.value.trimEnd())];
  const [pasted] = entries;
  const ours = `Zonewarden serves ${short(record.data)}`;
  if (!pasted?.tokens.length || pasted.problem || entries.slice(1).some(({ tokens }) => tokens.length > 0)) {
    return `the old operator could not read this as one record. ${ours}`;
  }
  if (record.target?.includes('xn--') && !isAscii(input.value))
    return `the old operator served the name as raw bytes. ${ours}`;
  if (record.type !== 'TXT') return undefined;
  const strings = pasted.tokens.map(({ text }) => `"${text}"`).join(' ');
  const before = parseRecord({ ...input, value: strings }, origin).record?.data;
  if (before === record.data) return undefined;
  const comment = pasted.comment ? `, and dropped ${quote(pasted.comment)} as a comment` : '';
  return `the old operator served ${short(before ?? strings)}${comment}. ${ours}`;
}

/** For a record that our rules admit. */
export function differences({ spec: { record } }: DNSRecord, origin: string): Finding[] {
  if (record.value === undefined) return [];
  const findings = new Findings();
  const input = { name: record.name, type: record.type, value: record.value };
  if (!isAscii(record.name)) {
    const name = parseRecord(input, origin).record?.name;
    findings.warn(
      'spec.record.name',
      name && `the old operator served the name as raw bytes. Zonewarden serves ${name}`,
    );
  }
  findings.warn('spec.record.value', valueDifference(input, origin));
  return findings.warnings;
}
