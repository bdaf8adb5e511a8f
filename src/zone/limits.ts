import { MAX_ZONE_BYTES } from '../coredns/slots.ts';
import { MAX_DATA_BYTES } from '../dns/record.ts';

/** A zone file is one value of one ConfigMap. */
export { MAX_ZONE_BYTES };

/** Every zone is a server block: they must all fit the Corefile's ConfigMap, and CoreDNS polls each one's file. */
export const MAX_ZONES_PER_CONNECTOR = 2000;

/** The server blocks share one ConfigMap of 1 MiB with the user's Corefile, for which this leaves 64 KiB. */
export const MAX_BLOCK_BYTES = 960 * 1024;

/** One slot's worth stays free, so that a zone that outgrows its slot has somewhere to go. */
export const maxConnectorBytes = (slots: number): number => Math.max(slots - 1, 1) * MAX_ZONE_BYTES;

/** All records of one name and type go into one DNS message. Each takes 12 bytes besides its data. */
export const MAX_RRSET_BYTES = MAX_DATA_BYTES + 12;

/** A record counts against its grant once for each of these, or a few long TXT records could fill a shared zone. */
export const BYTES_PER_GRANTED_RECORD = 256;

/** How far we follow aliases in search of a loop. Resolvers give up long before. */
export const MAX_ALIAS_CHAIN = 64;

/** Each secondary lengthens the zone's server block, and gets a NOTIFY from every replica. */
export const MAX_SECONDARIES = 32;

/** The forward plugin takes no more. */
export const MAX_FORWARD_SERVERS = 15;

/** The names of an overlay stand in one expression, of at most 10,000 nodes. A wildcard or a long name counts for more. */
export const MAX_OVERLAY_NAMES = 4000;

/** What the names of all of a connector's overlays may take of the Corefile. */
export const MAX_OVERRIDE_BYTES = 512 * 1024;

/** Bytes of CoreDNS memory at the peak of a Corefile reload. */
export interface MemoryCost {
  base: number;
  zone: number;
  record: number;
  /** For each byte of zone file. */
  byte: number;
}

const MIB = 2 ** 20;

/**
 * After about eight reloads in a row, when Go has not yet collected the replaced zones. Measured on 1.8.4 and 1.14.
 * Near the container's limit, this brings a warning.
 */
export const LIKELY_MEMORY: MemoryCost = { base: 10 * MIB, zone: 40_000, record: 2900, byte: 10 };
/**
 * From the second reload on, CoreDNS holds three copies: the one that it started with, the old and the new. A little
 * under the least that we measured. Past the container's limit, this brings a refusal.
 */
export const LEAST_MEMORY: MemoryCost = { base: 5 * MIB, zone: 20_000, record: 1300, byte: 3 };
/** CoreDNS also needs room for the cluster's Services and for its cache. */
export const MEMORY_WARNING_SHARE = 0.7;

/** The peaks of our own processes, which come when they list everything again. A byte is one of a record's text. */
export const OWN_MEMORY: Record<'agent' | 'webhook', MemoryCost> = {
  agent: { base: 100 * MIB, zone: 10_000, record: 2400, byte: 12 },
  webhook: { base: 100 * MIB, zone: 6000, record: 1500, byte: 4 },
};

/** What a namespace may hold in DNSRecords that have no zone or no grant. A full zone's records come to about half. */
export const MAX_UNPLACED_BYTES = 32 * MIB;
/** Each counts for this much besides its text. */
export const BYTES_PER_UNPLACED_RECORD = 512;

/** The text of a DNSRecord that adds nothing to its line, such as white space, and so escapes its grant's quota. */
export const MAX_PADDING_BYTES = 8192;
