// What is particular to the records and the file of an overlay.
import type { Finding, Findings } from '../api/finding.ts';
import { isPlainName, overrideOf, proofName, type Override } from '../coredns/overrides.ts';
import { PROBE_DOMAIN } from '../coredns/own-blocks.ts';
import { parseName, ROOT, type Name } from '../dns/name.ts';
import type { ResourceRecord } from '../dns/record.ts';
import type { FieldPaths } from '../sources/kind.ts';
import type { ZoneVersion } from './artifact.ts';
import { fieldsOfLine, fillIns } from './fill-ins.ts';

const MARK = '"overlay"';
/** Comments on the lines that no record stands for. */
const [LEAVING, FILLED] = [' ; leaving', ' ; wildcard'];
const DELEGATING = ['NS', 'DS', 'DNAME'];

/** In place of primaryNS. The agent knows our SOA by its primary, and the record keeps a wildcard off the proof's name. */
export function overlayApex(
  domain: Name | undefined,
  findings: Findings,
): { primary: Name; records: ResourceRecord[] } {
  const name = domain === undefined ? undefined : findings.take('spec.domain', parseName(proofName(domain), ROOT));
  return { primary: PROBE_DOMAIN, records: name === undefined ? [] : [{ name, type: 'TXT', data: MARK, ttl: 0 }] };
}

/** Why an overlay cannot have the record. */
export function overlayProblem({ name, type }: ResourceRecord, domain: Name, fields: FieldPaths): Finding | undefined {
  if (DELEGATING.includes(type)) {
    const fix =
      type === 'DNAME'
        ? 'Use a wildcard CNAME'
        : 'To send a subdomain to other servers, give it a DNSZone with forwardTo';
    return { field: fields.type, message: `an overlay has no ${type} records. ${fix}` };
  }
  if (name === proofName(domain))
    return { field: fields.name, message: `${name} is reserved for Zonewarden. Choose another name` };
  if (isPlainName(name)) return undefined;
  return {
    field: fields.name,
    message: `a name in an overlay has only letters, digits, "-" and "_", after an optional "*.", and ${name} has more`,
  };
}

export function overrideOfLine(line: string): Override {
  const [name, , , type] = fieldsOfLine(line);
  return overrideOf(name, type);
}

export const isRecordLine = (line: string): boolean => !line.endsWith(LEAVING) && !line.endsWith(FILLED);

/** The lines of a zone file that we wrote, in either mode, but its SOA and the proof's record. */
export function linesOfFile({ domain, text }: ZoneVersion): { overlay: boolean; records: string[]; leaving: string[] } {
  const [, ...lines] = text.split('\n').filter((line) => line !== '' && !line.startsWith(';'));
  const overlay = isOverlayFile({ domain, text });
  return {
    overlay,
    records: lines.slice(overlay ? 1 : 0).filter(isRecordLine),
    leaving: lines.flatMap((line) => (line.endsWith(LEAVING) ? line.slice(0, -LEAVING.length) : [])),
  };
}

export const isOverlayFile = ({ domain, text }: Pick<ZoneVersion, 'domain' | 'text'>): boolean =>
  text.includes(` IN SOA ${PROBE_DOMAIN} `) &&
  text.startsWith(`${proofName(domain)} 0 IN TXT ${MARK}\n`, text.indexOf('\n') + 1);

/** What follows the SOA of an overlay besides its records, for as long as there is room. */
export function extraLines(
  domain: Name,
  records: readonly string[],
  leaving: readonly string[],
  room: number,
): string[] {
  const kept = leaving.map((line) => line + LEAVING).filter(({ length }) => (room -= length + 1) >= 0);
  return [...kept, ...fillIns(domain, [...records, ...leaving], room, FILLED)];
}
