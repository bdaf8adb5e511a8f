import { isUtf8 } from 'node:buffer';
import { decimalEscape } from '../../dns/octets.ts';
import { fail, type Parsed } from '../../dns/parsed.ts';
import { decodeText } from '../text.ts';

/** BIND serves the octets of record data whatever they stand for, and escapes keep them. An owner name must be text. */
function escapeData(bytes: Buffer): Buffer {
  const escaped = bytes
    .toString('latin1')
    .replace(/^[^ \t\r\n;"]+|\\?([\x80-\xff])|\\[^]/gm, (all, high?: string) => (high ? decimalEscape(high) : all));
  return Buffer.from(escaped, 'latin1');
}

export function decodeZoneFile(bytes: Buffer): Parsed<string> {
  const text = decodeText(isUtf8(bytes) || bytes.includes(0) ? bytes : escapeData(bytes));
  return text.ok || !bytes.includes(0)
    ? text
    : fail(`${text.problems.join()}. For a zone in the raw format of BIND, run named-compilezone -f raw -F text first`);
}
