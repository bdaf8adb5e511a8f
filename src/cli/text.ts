import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { fail, ok, type Parsed } from '../dns/parsed.ts';

/** UTF-8, or what a byte order mark names, with any line ends. */
export function decodeText(bytes: Buffer): Parsed<string> {
  // Files that were joined have a byte order mark at the start of each.
  const text = legacyHookDecode(bytes)
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF+/gm, '');
  const bad = text.search(isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  return bad < 0 ? ok(text) : fail(`line ${text.slice(0, bad).split('\n').length} is not text. Save the file as UTF-8`);
}
