import type { DNSZone } from '../../api/zone.ts';
import type { Name } from '../../dns/name.ts';
import { MAX_SERIAL, nextSerial } from '../../dns/serial.ts';
import type { ZoneVersion } from '../../zone/artifact.ts';
import type { CompiledZone } from '../../zone/compile.ts';

/** The highest serials that were seen anywhere. CoreDNS reloads a file only when its serial moves, and none may fall. */
export class SerialFloors {
  private readonly floors = new Map<string, number>();

  /** `connector` is its key. The same domain on two connectors is two zones, each with serials of its own. */
  of(connector: string | undefined, domain: Name): number {
    return this.floors.get(`${connector ?? ''}/${domain}`) ?? 0;
  }

  /** Says whether the floor rose. One with no room above it is no floor: every later version would have serial 1. */
  raise(connector: string | undefined, domain: Name, serial: number): boolean {
    if (serial >= MAX_SERIAL || this.of(connector, domain) >= serial) return false;
    this.floors.set(`${connector ?? ''}/${domain}`, serial);
    return true;
  }
}

export interface SerialFacts {
  last: ZoneVersion | undefined;
  /** The copy that pods read, where it may not be ours. */
  inSlot: ZoneVersion | undefined;
  floor: number;
  unixSeconds: number;
}

/** The last version, unless the content differs or a higher serial has been seen. */
export function versionOf(
  zone: DNSZone,
  { domain, render }: Pick<CompiledZone, 'domain' | 'render'>,
  facts: SerialFacts,
): ZoneVersion {
  const { last, inSlot } = facts;
  const floor = Math.max(
    last?.serial ?? 0,
    inSlot?.serial ?? 0,
    Number(zone.status?.currentZoneSerial) || 0,
    zone.spec.minimumSerial ?? 0,
    facts.floor,
  );
  const rival = inSlot?.serial === floor && inSlot.text !== last?.text;
  if (last?.serial === floor && !rival && render(floor) === last.text) return last;
  const serial = nextSerial(floor, facts.unixSeconds);
  return { domain, serial, text: render(serial) };
}
