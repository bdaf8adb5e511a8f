import { several } from '../../text/wording.ts';
import { sizeAdvice } from '../check/size.ts';
import { convert, type ImportOptions } from './convert.ts';
import { includerFor, readSource } from './files.ts';
import { toInlineYaml, toYaml } from './manifests.ts';

export async function runImport(path: string, options: ImportOptions): Promise<number> {
  const source = await readSource(path);
  const { objects, report, inline } = convert(source, includerFor(path), options);
  process.stdout.write(inline ? toInlineYaml(inline.zone, inline.layout) : toYaml(objects));
  const records = objects.filter(({ kind }) => kind === 'DNSRecord').length;
  const written = inline
    ? `1 DNSZone of ${several(inline.layout.sets.length, 'record set')}`
    : `${several(objects.length - records, 'DNSZone')} and ${several(records, 'DNSRecord')}`;
  const advice = inline && sizeAdvice(inline.zone);
  console.error([...report.lines(), report.summary(written), ...(advice ? [advice] : [])].join('\n'));
  return report.errors > 0 ? 1 : 0;
}
