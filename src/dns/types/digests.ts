// The types that hold the hash of a key or a certificate.
import type { Datum, RecordType, Remarks } from './definition.ts';
import { algorithm } from './dnssec.ts';
import { binary, integer } from './fields.ts';

type Hash = readonly [name: string, bytes: number];
const SHA1: Hash = ['SHA-1', 20];
const SHA256: Hash = ['SHA-256', 32];

function checkLength(hashes: Record<string, Hash>, [kind, digest]: readonly (Datum | undefined)[], remarks: Remarks) {
  const hash = kind && hashes[kind.text];
  if (!hash || !digest || digest.wire.length === hash[1]) return;
  const fitting = Object.entries(hashes).find(([, [, bytes]]) => bytes === digest.wire.length);
  const fix = fitting ? `If it is ${fitting[1][0]}, write type ${fitting[0]}` : 'Check that it was copied whole';
  remarks.refuse(
    `type ${kind.text} (${hash[0]}) needs ${2 * hash[1]} hexadecimal digits, not ${2 * digest.wire.length}. ${fix}`,
  );
}

const DIGEST_TYPES = new Map(Object.entries({ 'SHA-1': 1, SHA1: 1, 'SHA-256': 2, SHA256: 2, 'SHA-384': 4, SHA384: 4 }));

/** RFC 4034 section 5. */
export const DS: RecordType = {
  name: 'DS',
  example: '12345 13 2 <SHA-256 in hexadecimal>',
  fields: [integer('key tag', 2), algorithm, integer('digest type', 1, DIGEST_TYPES), binary('digest', 'hex')],
  check(data, remarks) {
    const others = {
      3: ['GOST R 34.11-94', 32],
      4: ['SHA-384', 48],
      5: ['GOST R 34.11-2012', 32],
      6: ['SM3', 32],
    } as const;
    if (data[2]?.text === '0') remarks.refuse('the digest type 0 is reserved. SHA-256 is type 2');
    checkLength({ 1: SHA1, 2: SHA256, ...others }, data.slice(2), remarks);
  },
  ownerProblem: (owner, origin) =>
    owner === origin ? 'the DS record of a zone belongs in its parent zone, beside the NS records there' : undefined,
};

/** RFC 4255 and RFC 6594. */
export const SSHFP: RecordType = {
  name: 'SSHFP',
  example: '4 2 <SHA-256 in hexadecimal>',
  fields: [integer('algorithm', 1), integer('fingerprint type', 1), binary('fingerprint', 'hex')],
  check: (data, remarks) => checkLength({ 1: SHA1, 2: SHA256 }, data.slice(1), remarks),
};

/** RFC 6698 section 2. */
export const TLSA: RecordType = {
  name: 'TLSA',
  example: '3 1 1 <SHA-256 in hexadecimal>',
  fields: [integer('usage', 1), integer('selector', 1), integer('matching type', 1), binary('certificate data', 'hex')],
  check(data, remarks) {
    checkLength({ 1: SHA256, 2: ['SHA-512', 64] }, data.slice(2), remarks);
    for (const [index, highest] of [3, 1, 2].entries()) {
      const value = Number(data[index]?.text);
      if (value > highest && value !== 255)
        remarks.warn(
          `clients know the ${TLSA.fields[index]?.label ?? ''} 0 to ${highest}, and ignore a record with ${value}`,
        );
    }
  },
};

/** RFC 4701 section 3: two bytes for the kind of client identifier, one for the digest type, then the digest. */
export const DHCID: RecordType = {
  name: 'DHCID',
  example: '<35 bytes in base64, as the DHCP server wrote them>',
  fields: [binary('identifier', 'base64')],
  check([identifier], remarks) {
    if (!identifier) return;
    const { wire } = identifier;
    if (wire.length <= 3 || (wire.charCodeAt(2) === 1 && wire.length !== 3 + SHA256[1]))
      remarks.refuse(`an identifier with SHA-256 has 35 bytes, not ${wire.length}. Check that it was copied whole`);
  },
};
