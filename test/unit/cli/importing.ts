import { join } from 'node:path';
import { convert } from '../../../src/cli/import/convert.ts';
import { includerFor } from '../../../src/cli/import/files.ts';

export const ROOT = join(import.meta.dirname, '../../..');
export const FIXTURES = join(ROOT, 'test/fixtures/zones');
export const FIXTURE = join(FIXTURES, 'lab.example.zone');
export const SOA = '@ SOA ns1 admin 7 2h 1h 2w 60\n';
export const HEAD = `$ORIGIN lab.example.\n$TTL 300\n${SOA}@ NS ns1\nns1 A 192.0.2.53\n`;

export function imported(text: string, options = {}, include = includerFor(FIXTURE)) {
  const { objects, report, inline } = convert({ file: 'z', text }, include, options);
  const records = objects.flatMap(({ kind, spec }) => (kind === 'DNSRecord' ? [spec.record] : []));
  return {
    objects,
    inline,
    zone: objects.find(({ kind }) => kind === 'DNSZone')?.spec,
    records: records.map(({ name, ttl, type, value }) => [name, ttl, type, value].filter(Boolean).join(' ')),
    remarks: report.lines(),
  };
}
