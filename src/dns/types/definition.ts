import type { Token } from '../lexer.ts';
import type { Name } from '../name.ts';
import type { OctetReader, Octets } from '../octets.ts';
import type { Parsed } from '../parsed.ts';

/** One field's value. */
export interface Datum {
  /** The canonical presentation form. */
  text: string;
  wire: Octets;
  /** Some CoreDNS version misreads `text`, so the record is written in the generic form of RFC 3597. */
  misread?: boolean;
  /** The room that CoreDNS reckons with in an answer, where that is more than `wire` takes. */
  size?: number;
  /** The host that it points at. */
  target?: Name;
}

export interface Context {
  /** Undefined while the zone is unknown. */
  origin: Name | undefined;
  warn(message: string): void;
}

export interface Field {
  label: string;
  /** How many tokens it takes, if not one: all that are left, and with 'any' there may be none. */
  takes?: 'rest' | 'any';
  /** It is a domain name, which may be written relative to the origin. */
  isName?: boolean;
  read(tokens: readonly [Token, ...Token[]], context: Context): Parsed<Datum>;
  /** From wire data to text that `read` takes. */
  unpack(wire: OctetReader): string;
}

export interface Remarks {
  refuse(message: string): void;
  warn(message: string): void;
}

export interface RecordType {
  name: string;
  example: string;
  fields: readonly Field[];
  /** The tokens of a value that is not in zone-file syntax. */
  literal?(value: string, remarks: Remarks): Token[] | undefined;
  /** A comment is more likely the end of an unquoted text. */
  refusesComment?(tokens: readonly Token[]): boolean;
  /** Rules between fields. A field that could not be read is undefined. */
  check?(data: readonly (Datum | undefined)[], remarks: Remarks): void;
  /** Why the type cannot stand at this name. */
  ownerProblem?(owner: Name, origin: Name, content?: { data: string; target?: Name }): string | undefined;
  /** Why nobody would ask for the type at this name. */
  ownerWarning?(owner: Name): string | undefined;
}
