// From a zone file's text to manifests. It does no I/O of its own.
import { isDeepStrictEqual } from 'node:util';
import type { DNSRecord } from '../../api/record.ts';
import type { DNSZone } from '../../api/zone.ts';
import { parseDomain, type Name } from '../../dns/name.ts';
import { quote } from '../../dns/parsed.ts';
import {
  parseZoneFile,
  type Remark,
  type Source,
  type ZoneEntry,
  type ZoneFile,
  type ZoneOptions,
} from '../../dns/zone-parser.ts';
import { several } from '../../text/wording.ts';
import { canBeStored } from '../check/size.ts';
import { UsageError } from '../usage.ts';
import { admit, withMode } from './admission.ts';
import { planApex, type Apex } from './apex.ts';
import { specOf } from './inline-yaml.ts';
import { importLabels, isObjectName, recordManifest, zoneName } from './manifests.ts';
import { layOut, type Layout } from './record-sets.ts';
import { readRecords, type Imported } from './records.ts';
import { Report } from './report.ts';
import { readSoa } from './soa.ts';

export interface ImportOptions {
  connector?: string;
  namespace?: string;
  origin?: string;
  inline?: boolean;
}

export interface Converted {
  objects: (DNSZone | DNSRecord)[];
  report: Report;
  /** With `inline`: the one DNSZone, and how to write it. */
  inline?: { zone: DNSZone; layout: Layout };
}

const located = ({ file, line, message }: Remark) => new UsageError(`${file}:${line}: ${message}`);

function checkOptions({ connector, namespace, origin }: ImportOptions): Name | undefined {
  if (connector !== undefined && !isObjectName(connector))
    throw new UsageError(
      `--connector: ${quote(connector)} is no object name. Use lower-case letters, digits, "-" and "."`,
    );
  if (namespace !== undefined && !(isObjectName(namespace) && /^[^.]{1,63}$/.test(namespace)))
    throw new UsageError(`--namespace: ${quote(namespace)} is no namespace. Use lower-case letters, digits and "-"`);
  const domain = origin === undefined ? undefined : parseDomain(origin);
  if (domain?.ok === false) throw new UsageError(`--origin: ${domain.problems.join('; ')}`);
  return domain?.value;
}

function domainOf({ entries, problems, refusal }: ZoneFile, file: string, origin: Name | undefined): Name {
  if (refusal) throw located(refusal);
  const soa = entries.find(({ type }) => type === 'SOA');
  const [first] = entries;
  const found = soa?.name ?? origin ?? first?.origin;
  if (!first || !found) {
    if (problems[0]) throw located(problems[0]);
    throw new UsageError(
      first ? `${file} has no SOA record to name its zone. Pass --origin` : `${file} holds no records`,
    );
  }
  if (soa && origin && found !== origin)
    throw located({
      ...soa,
      message: `the SOA record is that of ${found} Pass that as --origin, or leave the option out`,
    });
  const domain = parseDomain(found);
  if (!domain.ok) throw located({ ...(soa ?? first), message: domain.problems.join('; ') });
  return domain.value;
}

function apexOf(
  source: Source,
  soas: readonly ZoneEntry[],
  records: readonly Imported[],
  report: Report,
): Apex | undefined {
  const [entry, ...repeats] = soas;
  if (!entry) {
    report.warn({ file: source.file, line: 1 }, 'no SOA record was read, so no DNSZone is written');
    return undefined;
  }
  const soa = readSoa(entry);
  // A transfer ends with the SOA record that it began with.
  for (const repeat of repeats)
    if (repeat.name !== entry.name || !isDeepStrictEqual(readSoa(repeat), soa))
      report.error(
        repeat,
        `${repeat.name} SOA: a zone has one SOA record, and this differs from the one on line ${entry.line}`,
      );
  if (
    repeats.length === 0 &&
    /^\s*; <<>> DiG [^\n]*\baxfr\b/i.test(source.text.slice(0, 1000)) &&
    !source.text.includes(';; XFR size')
  )
    report.error(entry, 'the transfer does not end with its SOA record, so records may be missing. Run dig again');
  if (soa.ok) return planApex(entry, soa.value, records, report);
  for (const problem of soa.problems) report.error(entry, `@ SOA: ${problem}`);
  return undefined;
}

/** Records are checked against each other even if the file gives no DNSZone. */
const standIn = (domain: Name): DNSZone['spec'] => ({
  domain,
  primaryNS: { hostname: 'ns.invalid.' },
  respPersonEmail: 'nobody@invalid',
});

/** What the file's last server did for these records, and this one does not. */
function warnOfMeanings(records: readonly Imported[], report: Report): void {
  const signature = records.find(({ type }) => type === 'RRSIG');
  if (signature)
    report.warn(
      signature.place,
      'the zone is signed, and nothing renews its signatures here. Remove its DS record from the parent zone before you move it',
    );
  const automatic = records.filter(({ ttl }) => ttl === 1);
  if (automatic[0])
    report.warn(
      automatic[0].place,
      `in a Cloudflare export, TTL 1 stands for "automatic". Here it is one second, for ${several(automatic.length, 'record')}. Write 300 if that is not meant`,
    );
}

function inlined(zone: DNSZone, layout: Layout, report: Report): Converted {
  const whole = { ...zone, spec: { ...zone.spec, records: layout.sets.map(specOf) } };
  if (!canBeStored(whole))
    throw new UsageError('the records do not fit in one Kubernetes object. Import the zone without --inline');
  return { objects: [whole], report, inline: { zone: whole, layout } };
}

export function convert(source: Source, include: ZoneOptions['include'], options: ImportOptions): Converted {
  const origin = checkOptions(options);
  const zoneFile = parseZoneFile(source, { origin, include });
  const domain = domainOf(zoneFile, source.file, origin);
  const report = new Report();
  for (const problem of zoneFile.problems) report.error(problem, problem.message);
  for (const warning of zoneFile.warnings) report.warn(warning, warning.message);

  // A TSIG record signs a transfer, and is no part of the zone.
  const data = zoneFile.entries.filter(({ type }) => type !== 'SOA' && type !== 'TSIG');
  const soas = zoneFile.entries.filter(({ type }) => type === 'SOA');
  const records = readRecords(data, domain, report);
  const apex = apexOf(source, soas, records, report);
  warnOfMeanings(records, report);

  const { namespace = '', connector } = options;
  const zone = withMode({
    kind: 'DNSZone',
    metadata: { name: zoneName(domain), namespace, labels: importLabels(domain) },
    spec: apex ? { connectorName: connector, ...apex.spec } : standIn(domain),
  });
  const manifests = records
    .filter((record) => !apex?.covered.includes(record))
    .map((record) => ({
      object: recordManifest(record, domain, apex?.spec.ttl, namespace),
      place: record.place,
      record,
    }));
  const admitted = admit({ object: zone, place: soas[0] ?? { file: source.file, line: 1 } }, manifests, report);
  const written = apex && admitted.zone;
  if (!options.inline)
    return { objects: [...(written ? [zone] : []), ...admitted.records.map(({ object }) => object)], report };
  if (!written) {
    const causes = report.lines().filter((line) => line.includes(' SOA: '));
    throw new UsageError(
      `--inline writes a DNSZone, which needs a usable SOA record. ${causes[0] ?? 'Add one, or leave the option out to get DNSRecords'}`,
    );
  }
  const served = admitted.records.map(({ record }) => record);
  return inlined(zone, layOut(zoneFile, served, apex, domain), report);
}
