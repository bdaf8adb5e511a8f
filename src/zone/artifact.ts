// All that a connector knows of a zone.
import { proofName, type Override } from '../coredns/overrides.ts';
import { zoneFileName } from '../coredns/slots.ts';
import type { ZoneBlock } from '../coredns/zone-blocks.ts';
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
  serial: number;
  /** Undefined for a stub domain, which every replica serves that has its block. */
  proof: Proof | undefined;
  /** Of an overlay: the queries that it takes, each in the views of these serials. */
  overrides?: ReadonlyMap<Override, { from: number; until: number }>;
}

export function artifactOf(
  { domain, serial, text }: ZoneVersion,
  blocks?: ZoneBlock[],
  overrides?: ZoneArtifact['overrides'],
): ZoneArtifact {
  const isStub = blocks?.every(({ overlay, forward }) => forward && !overlay);
  const proof = isStub ? undefined : { name: overrides ? proofName(domain) : domain, serial };
  return { domain, files: new Map([[zoneFileName(domain), text]]), blocks, serial, proof, overrides };
}
