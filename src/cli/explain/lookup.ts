// One zone file's answer to one question, as CoreDNS's file plugin gives it.
import type { Name } from '../../dns/name.ts';
import { ancestorsOf } from '../../zone/name-tree.ts';
import type { FileRecord, ServedZone } from './served.ts';

export type Found =
  /** `wildcard` is the name that the records stand at, where that is not the one asked for. */
  | { is: 'records' | 'alias'; records: FileRecord[]; wildcard?: Name }
  | { is: 'dname' | 'delegation'; records: FileRecord[] }
  | { is: 'noData'; types: string[]; wildcard?: Name }
  | { is: 'noName' };

/** CoreDNS keeps the zone's own SOA and NS records apart from the rest. */
export function recordsAt({ names, block }: ServedZone, name: Name): readonly FileRecord[] {
  return name === block.domain ? names.at(name).filter(({ type }) => type !== 'SOA' && type !== 'NS') : names.at(name);
}

const ofType = (records: readonly FileRecord[], type: string) => records.filter((record) => record.type === type);

const hasUnder = ({ names }: ServedZone, name: Name) => names.under(name).next().done === false;

/** The first delegation or DNAME on the way down to the name. */
export function cutAbove(zone: ServedZone, name: Name, type: string, withDname = true): Found | undefined {
  for (const at of [name, ...ancestorsOf(name, zone.block.domain)].reverse()) {
    const [dname, ns] = [ofType(recordsAt(zone, at), 'DNAME'), ofType(recordsAt(zone, at), 'NS')];
    if (withDname && dname.length > 0 && at !== name) return { is: 'dname', records: dname };
    if (ns.length > 0 && !(type === 'DS' && at === name)) return { is: 'delegation', records: ns };
  }
  return undefined;
}

export function among(all: readonly FileRecord[], type: string, wildcard?: Name): Found {
  const [records, alias] = [ofType(all, type), ofType(all, 'CNAME')];
  if (records.length > 0) return { is: 'records', records, wildcard };
  if (alias.length > 0) return { is: 'alias', records: alias, wildcard };
  return { is: 'noData', types: [...new Set(all.map((record) => record.type))], wildcard };
}

export function lookUp(zone: ServedZone, name: Name, type: string): Found {
  const { domain } = zone.block;
  if (name === domain && (type === 'SOA' || type === 'NS')) return among(zone.names.at(name), type);
  const cut = cutAbove(zone, name, type);
  if (cut) return cut;
  if (recordsAt(zone, name).length > 0) return among(zone.names.at(name), type);
  // Unlike RFC 4592, CoreDNS also uses a wildcard for a name that has only names under it.
  const exists = (at: Name) => zone.names.at(at).length > 0 || hasUnder(zone, at);
  const encloser = [...ancestorsOf(name, domain)].find(exists);
  const wildcard = encloser && `*.${encloser}`;
  if (wildcard && wildcard !== name && exists(wildcard)) return among(zone.names.at(wildcard), type, wildcard);
  return hasUnder(zone, name) ? among(zone.names.at(name), type) : { is: 'noName' };
}
