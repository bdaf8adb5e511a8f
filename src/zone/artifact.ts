// All that a connector knows of a zone.
import type { ZoneBlock } from '../coredns/blocks.ts';
import { zoneFileName } from '../coredns/slots.ts';
import type { Name } from '../dns/name.ts';

/** One version of a zone. */
export interface ZoneVersion {
  domain: Name;
  serial: number;
  text: string;
}

/** A replica serves the zone when it answers a question for this name's SOA record with this serial. */
export interface Proof {
  name: Name;
  serial: number;
}

export interface ZoneArtifact {
  domain: Name;
  /** Texts by their names in the zone volume. */
  files: ReadonlyMap<string, string>;
  /** Undefined where only a stored file is known. The blocks that last loaded then stay. */
  blocks: ZoneBlock[] | undefined;
  proof: Proof;
}

export const artifactOf = ({ domain, serial, text }: ZoneVersion, blocks?: ZoneBlock[]): ZoneArtifact => ({
  domain,
  files: new Map([[zoneFileName(domain), text]]),
  blocks,
  proof: { name: domain, serial },
});
