import { packInteger, type OctetReader } from '../octets.ts';
import { fail, ok, quote, type Parsed } from '../parsed.ts';
import type { Context, Field, RecordType } from './definition.ts';

const EXAMPLE = '52 22 23 N 4 53 32 E 10m';
const SHAPE = /^((?:\S+ ){1,3}?[NS]) ((?:\S+ ){1,3}?[EW]) (\S+)((?: \S+){0,3})$/i;

/** Angles are thousandths of a second of arc, counted from this at the equator and at Greenwich. */
const ZERO_ANGLE = 2 ** 31;
const DEGREE = 3_600_000;
const MINUTE = 60_000;
/** Lengths are centimetres. The altitude counts from 100 km below the surface. */
const ZERO_ALTITUDE = 10_000_000;
const MAX_ALTITUDE = 2 ** 32 - 1 - ZERO_ALTITUDE;
const MAX_EXTENT = 9e9;

const LATITUDE = { label: 'latitude', max: 90, sides: 'NS' };
const LONGITUDE = { label: 'longitude', max: 180, sides: 'EW' };
type Axis = typeof LATITUDE;

const EXTENTS = [
  { label: 'size', usual: '1m' },
  { label: 'horizontal precision', usual: '10000m' },
  { label: 'vertical precision', usual: '10m' },
];

function readAngle(text: string, { label, max, sides }: Axis): Parsed<number> {
  const [, degrees, minutes = '0', seconds = '0', side = ''] =
    /^(\d+)(?: (\d+)(?: (\d+(?:\.\d{0,3})?))?)? (.)$/.exec(text) ?? [];
  const angle = Number(degrees) * DEGREE + Number(minutes) * MINUTE + Math.round(Number(seconds) * 1000);
  if (angle <= max * DEGREE && Number(minutes) < 60 && Number(seconds) < 60)
    return ok(sides.startsWith(side.toUpperCase()) ? angle : -angle);
  return fail(
    `the ${label} ${quote(text)} is not an angle of up to ${max} degrees. Write whole degrees, whole minutes and seconds, as in: ${EXAMPLE}`,
  );
}

function readLength(text: string, label: string, min: number, max: number): Parsed<number> {
  const length = Math.round(Number(/^([-+]?\d+(?:\.\d{0,2})?)m?$/i.exec(text)?.[1]) * 100);
  if (length >= min && length <= max) return ok(length);
  return fail(`the ${label} ${quote(text)} is not from ${metres(min)} to ${metres(max)}, with at most two decimals`);
}

const metres = (length: number) => `${(length / 100).toFixed(length % 100 === 0 ? 0 : 2)}m`;
const extentOf = (octet: number) => (octet >> 4) * 10 ** (octet & 15);

/** One digit and a power of ten, in one octet. The other digits are dropped, as in BIND. */
function readExtent(text: string, label: string, context: Context): Parsed<number> {
  const length = readLength(text, label, 0, MAX_EXTENT);
  if (!length.ok) return length;
  const digits = String(length.value);
  const octet = Number(digits[0]) * 16 + digits.length - 1;
  if (extentOf(octet) !== length.value)
    context.warn(`the ${label} keeps only its first digit, so ${quote(text)} is served as ${metres(extentOf(octet))}`);
  return ok(octet);
}

function angleText(angle: number, { sides }: Axis): string {
  const size = Math.abs(angle);
  const parts = [Math.floor(size / DEGREE), Math.floor((size % DEGREE) / MINUTE), (size % MINUTE) / 1000];
  return `${parts.join(' ')} ${sides.charAt(angle < 0 ? 1 : 0)}`;
}

/** The numbers of a record, in the order of its text. */
function textOf([latitude = 0, longitude = 0, altitude = 0, ...extents]: readonly number[]): string {
  const lengths = [altitude, ...extents.map(extentOf)].map(metres);
  return [angleText(latitude, LATITUDE), angleText(longitude, LONGITUDE), ...lengths].join(' ');
}

function unpack(wire: OctetReader): string {
  const version = wire.integer(1);
  const extents = EXTENTS.map(() => wire.integer(1));
  const position = [ZERO_ANGLE, ZERO_ANGLE, ZERO_ALTITUDE].map((zero) => wire.integer(4) - zero);
  const isExtent = (octet: number) => octet === 0 || /^[1-9]\d$/.test(octet.toString(16));
  if (version !== 0 || !extents.every(isExtent)) wire.overrun = true;
  return textOf([...position, ...extents]);
}

const location: Field = {
  label: 'location',
  takes: 'rest',
  read(tokens, context) {
    const typed = tokens.map(({ text }) => text).join(' ');
    const [fits, north = '', east = '', height = '', rest = ''] = SHAPE.exec(typed) ?? [];
    if (!fits) return fail(`${quote(typed)} is not a latitude, a longitude and an altitude, such as: ${EXAMPLE}`);
    const given = rest.split(' ').slice(1);
    const parts = [
      readAngle(north, LATITUDE),
      readAngle(east, LONGITUDE),
      readLength(height, 'altitude', -ZERO_ALTITUDE, MAX_ALTITUDE),
      ...EXTENTS.map(({ label, usual }, index) => readExtent(given[index] ?? usual, label, context)),
    ];
    const numbers = parts.flatMap((part) => (part.ok ? part.value : []));
    if (numbers.length < parts.length) return fail(...parts.flatMap((part) => (part.ok ? [] : part.problems)));
    const [latitude = 0, longitude = 0, altitude = 0, ...extents] = numbers;
    const position = [latitude + ZERO_ANGLE, longitude + ZERO_ANGLE, altitude + ZERO_ALTITUDE];
    const text = textOf(numbers);
    return ok({
      text,
      wire: String.fromCharCode(0, ...extents) + position.map((value) => packInteger(value, 4)).join(''),
      // CoreDNS reads a fraction as a binary one, and can end up one unit short.
      misread: text.includes('.'),
    });
  },
  unpack,
};

/** RFC 1876. */
export const LOC: RecordType = { name: 'LOC', example: EXAMPLE, fields: [location] };
