// LOC data as people might type it, with its wire data, built from RFC 1876.
import fc from 'fast-check';

const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

const angle = (max: number, sides: string) =>
  fc
    .tuple(fc.nat(max - 1), fc.nat(59), fc.nat(59_999), fc.nat(4), fc.nat(1))
    .map(([degrees, minutes, thousandths, style, side]) => {
      const seconds = style === 3 ? thousandths / 1000 : Math.floor(thousandths / 1000);
      const parts = style === 4 ? [max] : [degrees, minutes, seconds].slice(0, style + 1);
      const size = Math.round(parts.reduce((sum, part, n) => sum + part * [3_600_000, 60_000, 1000][n], 0));
      return { text: `${parts.join(' ')} ${sides[side]}`, wire: word(2 ** 31 + (side ? -size : size)) };
    });
const altitude = fc
  .oneof(
    fc.integer({ min: -10_000_000, max: 4_284_967_295 }),
    fc.integer({ min: -100_000, max: 42_849_672 }).map((metres) => metres * 100),
  )
  .map((centimetres) => ({ text: `${centimetres / 100}m`, wire: word(centimetres + 10_000_000) }));
const extent = fc
  .tuple(fc.integer({ min: 1, max: 9 }), fc.nat(9), fc.constantFrom('', 'm'))
  .map(([digit, power, unit]) => ({ text: `${(digit * 10 ** power) / 100}${unit}`, octet: digit * 16 + power }));
export const location = fc
  .tuple(fc.tuple(angle(90, 'NS'), angle(180, 'EW'), altitude), fc.array(extent, { maxLength: 3 }))
  .map(([position, extents]) => ({
    text: [...position, ...extents].map(({ text }) => text).join(' '),
    wire: Buffer.of(
      0,
      ...[0x12, 0x16, 0x13].map((usual, n) => extents[n]?.octet ?? usual),
      ...position.flatMap(({ wire }) => [...wire]),
    ),
  }));
