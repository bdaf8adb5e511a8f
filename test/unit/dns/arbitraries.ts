// Correct records as people might type them, each with its wire data, built from the RFCs and with nothing of src.
import fc from 'fast-check';
import { location } from './locations.ts';

export interface Typed {
  text: string;
  wire: Buffer;
}

const number = (value: number, size: number) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');
const counted = (bytes: Buffer, size = 1) => Buffer.concat([number(bytes.length, size), bytes]);
const fixed = (text: string, ...bytes: number[]) => fc.constant({ text, wire: Buffer.from(bytes) });
const one = (...values: number[]) => fc.constantFrom(...values).chain((value) => fixed(String(value), value));
const bytes = (minLength: number, maxLength = minLength) =>
  fc.uint8Array({ minLength, maxLength, size: 'max' }).map((array) => Buffer.from(array));

const uint = (size: number) =>
  fc.tuple(fc.integer({ min: 0, max: 256 ** size - 1 }), fc.constantFrom('', '', '0')).map(([value, zero]) => ({
    text: zero + value,
    wire: number(value, size),
  }));

const space = fc.constantFrom(' ', ' ', '  ', '\t', ' \t ');
const sequence = (...fields: fc.Arbitrary<Typed>[]) =>
  fc.tuple(fc.tuple(...fields), space).map(([parts, gap]) => ({
    text: parts.map(({ text }) => text).join(gap),
    wire: Buffer.concat(parts.map(({ wire }) => wire)),
  }));

const escape = (content: Buffer, plain: RegExp) =>
  Array.from(content, (byte) => {
    const character = String.fromCharCode(byte);
    if (plain.test(character)) return character;
    return /[!-/:-~]/.test(character) && byte % 2 === 0 ? `\\${character}` : `\\${String(byte).padStart(3, '0')}`;
  }).join('');
const inQuotes = (content: Buffer) => `"${escape(content, /[ !#-[\]-~]/)}"`;

const awkward = fc.constantFrom(...'"\\;()$@ \'.*#,=019aZ\t\n\0\x7f\xe9'.split(''));
const octets = (minLength: number, maxLength: number) =>
  fc.oneof(
    bytes(minLength, maxLength),
    fc.string({ minLength, maxLength, size: 'max' }).map((text) => Buffer.from(text)),
    fc
      .string({ unit: awkward, minLength, maxLength: Math.min(maxLength, 12) })
      .map((text) => Buffer.from(text, 'latin1')),
  );
const characterString = octets(0, 255).map((content) => ({ text: inQuotes(content), wire: counted(content) }));

const lower = (content: Buffer) => Buffer.from(content.map((byte) => (byte >= 65 && byte <= 90 ? byte + 32 : byte)));
export const label = fc.oneof(
  fc.stringMatching(/^[a-zA-Z_][a-zA-Z0-9-]{0,20}$/).map((text) => ({ text, wire: counted(lower(Buffer.from(text))) })),
  octets(1, 40).map((content) => ({ text: escape(content, /[\w-]/), wire: counted(lower(content)) })),
  fc.constant({ text: 'Bücher', wire: counted(Buffer.from('xn--bcher-kva')) }),
);

export const DOMAIN = 'lab.example.';
export const DOMAIN_WIRE = Buffer.from('\x03lab\x07example\0');

const name = fc.tuple(fc.array(label, { minLength: 1, maxLength: 3 }), fc.boolean()).map(([labels, relative]) => ({
  text: labels.map(({ text }) => text).join('.') + (relative ? '' : '.'),
  wire: Buffer.concat([...labels.map(({ wire }) => wire), relative ? DOMAIN_WIRE : Buffer.of(0)]),
}));
const root = fixed('.', 0);

const ipv4 = bytes(4).map((wire) => ({ text: wire.join('.'), wire }));
const ipv6 = fc
  .tuple(fc.array(fc.oneof(fc.constantFrom(0, 0, 0xffff), fc.nat(0xffff)), { minLength: 8, maxLength: 8 }), fc.nat(3))
  .map(([groups, style]) => {
    const wire = Buffer.concat(groups.map((group) => number(group, 2)));
    const short = groups.map((group) => group.toString(16));
    const spellings = [
      short.join(':'),
      short.map((group) => group.padStart(4, '0').toUpperCase()).join(':'),
      short.join(':').replace(/(^|:)0(:0)*(:|$)/, '::'),
      `${short.slice(0, 6).join(':')}:${wire.subarray(12).join('.')}`,
    ];
    return { text: spellings[style], wire };
  });

const encoded = (encoding: 'hex' | 'base64', min: number, max = min) =>
  fc.tuple(bytes(min, max), fc.constantFrom('', ' ')).map(([wire, gap]) => ({
    text: wire.toString(encoding).replace(/.{56}(?=.)/g, `$&${gap}`),
    wire,
  }));

const time = fc.tuple(fc.integer({ min: 0, max: 2 ** 32 - 1 }), fc.boolean()).map(([seconds, asDate]) => ({
  text: asDate ? new Date(seconds * 1000).toISOString().slice(0, 19).replace(/\D/g, '') : String(seconds),
  wire: number(seconds, 4),
}));

const literalText = fc
  .string({
    unit: fc.oneof(fc.constantFrom(...' ";\\()$é日😀'), fc.string({ minLength: 1, maxLength: 1 })),
    maxLength: 600,
    size: 'max',
  })
  .map((middle) => {
    const content = Buffer.from(`v${middle}=`);
    const chunks = Array.from({ length: Math.ceil(content.length / 255) }, (_, n) =>
      content.subarray(n * 255, n * 255 + 255),
    );
    return { text: content.toString(), wire: Buffer.concat(chunks.map((chunk) => counted(chunk))) };
  });

const constantString = (...texts: string[]) =>
  fc.constantFrom(...texts).map((text) => ({ text: inQuotes(Buffer.from(text)), wire: counted(Buffer.from(text)) }));

const list = (item: fc.Arbitrary<Typed>) =>
  fc.array(item, { minLength: 1, maxLength: 4 }).map((items) => ({
    text: items.map(({ text }) => text).join(),
    wire: Buffer.concat(items.map(({ wire }) => wire)),
  }));
const protocol = fc.constantFrom('h2', 'h3', 'http/1.1', 'a,b', 'c\\d', 'e f').map((id) => ({
  text: id.replace(/[,\\]/g, '\\$&'),
  wire: counted(Buffer.from(id)),
}));
const parameter = (code: number, key: string, value: fc.Arbitrary<Typed>) =>
  value.map(({ text, wire }) => ({
    code,
    key,
    text: /^[\w,.:/]+$/.test(text) ? `${key}=${text}` : `${key}=${inQuotes(Buffer.from(text, 'latin1'))}`,
    wire: Buffer.concat([number(code, 2), counted(wire, 2)]),
  }));
const raw = (wire: Buffer) => ({ text: wire.toString('latin1'), wire });
const parameters = fc
  .uniqueArray(
    fc.oneof(
      parameter(1, 'alpn', list(protocol)),
      parameter(3, 'port', uint(2)),
      parameter(4, 'ipv4hint', list(ipv4)),
      parameter(5, 'ech', encoded('base64', 1, 40)),
      parameter(
        6,
        'ipv6hint',
        list(ipv6.filter(({ wire }) => !wire.toString('hex').startsWith(`${'0'.repeat(20)}ffff`))),
      ),
      parameter(7, 'dohpath', fc.constant(raw(Buffer.from('/dns-query{?dns}')))),
      parameter(8, 'key8', fixed('')),
      parameter(667, 'key667', octets(0, 40).map(raw)),
    ),
    { selector: ({ code }) => code, maxLength: 4 },
  )
  .map((given) => {
    const sorted = given.toSorted((a, b) => a.code - b.code);
    const mandatory = given.length === 2;
    const codes = Buffer.concat(sorted.map(({ code }) => number(code, 2)));
    return {
      text: [...given.map(({ text }) => text), mandatory ? `mandatory=${given.map(({ key }) => key)}` : ''].join(' '),
      wire: Buffer.concat([...(mandatory ? [number(0, 2), counted(codes, 2)] : []), ...sorted.map(({ wire }) => wire)]),
    };
  });
const service = fc.oneof(
  { weight: 1, arbitrary: sequence(fixed('0', 0, 0), name) },
  { weight: 5, arbitrary: sequence(fixed('1', 0, 1), fc.oneof(root, name), parameters) },
);

const naptrStart = [uint(2), uint(2), constantString('', 'S', 'u'), characterString];
const caaValue = fc.oneof(
  octets(0, 60),
  octets(0, 1025).map((content) => Buffer.from(content.filter((byte) => byte !== 92))),
);

const text = fc.oneof(literalText, characterString, sequence(characterString, characterString, characterString));

export const TYPES: Record<string, [code: number, data: fc.Arbitrary<Typed>]> = {
  A: [1, ipv4],
  NS: [2, name],
  CNAME: [5, name.filter(({ text }) => text.endsWith('.'))],
  PTR: [12, name],
  HINFO: [13, sequence(characterString, characterString)],
  MX: [15, sequence(uint(2), fc.oneof(name, root))],
  TXT: [16, text],
  RP: [17, sequence(fc.oneof(name, root), fc.oneof(name, root))],
  LOC: [29, location],
  DHCID: [
    49,
    fc.tuple(fc.nat(2), bytes(32)).map(([kind, digest]) => {
      const wire = Buffer.of(0, kind, 1, ...digest);
      return { text: wire.toString('base64'), wire };
    }),
  ],
  SPF: [99, text],
  URI: [
    256,
    sequence(
      uint(2),
      uint(2),
      caaValue.filter(({ length }) => length > 0).map((wire) => ({ text: inQuotes(wire), wire })),
    ),
  ],
  AAAA: [28, ipv6],
  SRV: [33, sequence(uint(2), uint(2), uint(2), fc.oneof(name, root))],
  NAPTR: [
    35,
    fc.oneof(
      sequence(...naptrStart, constantString(''), name),
      sequence(...naptrStart, constantString('!^.*$!sip:a@b!', '/^\\+(1)([0-9]{3,})$/"\\2"\\/é/i'), root),
    ),
  ],
  DNAME: [39, name],
  DS: [
    43,
    fc.oneof(
      ...[
        [1, 20],
        [2, 32],
        [4, 48],
      ].map(([kind, size]) => sequence(uint(2), one(8, 13), one(kind), encoded('hex', size))),
    ),
  ],
  SSHFP: [
    44,
    fc.oneof(
      ...[
        [1, 20],
        [2, 32],
      ].map(([kind, size]) => sequence(uint(1), one(kind), encoded('hex', size))),
    ),
  ],
  RRSIG: [
    46,
    sequence(
      fc.oneof(fixed('A', 0, 1), fixed('https', 0, 65), fixed('TYPE999', 3, 231), fixed('WKS', 0, 11)),
      one(8, 13),
      one(3, 4),
      uint(4),
      time,
      time,
      uint(2),
      fixed(DOMAIN, ...DOMAIN_WIRE),
      encoded('base64', 64, 512),
    ),
  ],
  DNSKEY: [
    48,
    fc.oneof(
      sequence(fixed('257', 1, 1), one(3), fixed('ECDSAP256SHA256', 13), encoded('base64', 64)),
      sequence(fixed('256', 1, 0), one(3), one(8), encoded('base64', 64, 2000)),
    ),
  ],
  TLSA: [
    52,
    fc.oneof(
      ...[
        [0, 1500],
        [1, 32],
        [2, 64],
      ].map(([kind, size]) => sequence(one(0, 3), one(0, 1), one(kind), encoded('hex', size))),
    ),
  ],
  SVCB: [64, service],
  HTTPS: [65, service],
  CAA: [
    257,
    sequence(
      one(0, 128),
      fixed('issue', 5, ...Buffer.from('issue')),
      caaValue.map((wire) => ({ text: inQuotes(wire), wire })),
    ),
  ],
};

/** `count` records of each type, each at a name of its own. */
export function sampleRecords(seed: number, count: number) {
  return Object.entries(TYPES).flatMap(([type, [code, data]]) =>
    fc
      .sample(fc.tuple(data, label, fc.constantFrom(0, 1, 300, 2 ** 31 - 1)), { seed: seed + code, numRuns: count })
      .map(([{ text, wire }, owner, ttl], index) => ({
        input: { name: `${type}-${index}.${owner.text}.below`, type, value: text, ttl },
        ownerWire: Buffer.concat([
          counted(Buffer.from(`${type.toLowerCase()}-${index}`)),
          owner.wire,
          counted(Buffer.from('below')),
          DOMAIN_WIRE,
        ]),
        code,
        wire,
      })),
  );
}

/** A slip of the hand: some characters put in, taken out or replaced. */
export const slip = (text: string) =>
  fc
    .array(
      fc.tuple(
        fc.nat(),
        fc.nat(2),
        fc.oneof(awkward, fc.string({ maxLength: 2 }), fc.constantFrom('', '0', '255', '\\')),
      ),
      { minLength: 1, maxLength: 2 },
    )
    .map((edits) =>
      edits.reduce((result, [where, cut, insert]) => {
        const at = where % (Math.min(result.length, 90) + 1);
        return result.slice(0, at) + insert + result.slice(at + cut);
      }, text),
    );
