import { expect, test } from 'vitest';
import { WritePace } from '../../../src/agent/zone/write-pace.ts';
import { metadataOf } from '../../scenarios/objects.ts';

const [KIB, MIB] = [2 ** 10, 2 ** 20];
const TEN_MINUTES = 600;
const ingress = (key: string) => ({ kind: 'Ingress', metadata: metadataOf(key) });

/** Five changes a second, each of which costs 1 MiB when its pass comes. Gives the bytes written. */
function flap(pace: WritePace, seconds: number, authorAt: (tick: number) => string): number {
  let [written, due] = [0, Infinity];
  for (let tick = 0; tick < seconds * 5; tick++) {
    const now = tick * 200;
    due = Math.min(due, now + pace.admit('lab', ingress(authorAt(tick)), now));
    if (due > now) continue;
    pace.charge('lab', MIB, now);
    [written, due] = [written + MIB, Infinity];
  }
  return written;
}

test('one object that flaps writes 8 MiB, and then 128 KiB a second', () => {
  const written = flap(new WritePace(), TEN_MINUTES, () => 'shop/flapper');
  expect(Math.abs(written - (8 * MIB + TEN_MINUTES * 128 * KIB))).toBeLessThanOrEqual(MIB);
});

test('ever new objects of one namespace write 32 MiB, and then 256 KiB a second', () => {
  const written = flap(new WritePace(), TEN_MINUTES, (tick) => `shop/flapper-${tick}`);
  expect(Math.abs(written - (32 * MIB + TEN_MINUTES * 256 * KIB))).toBeLessThanOrEqual(MIB);
});

test('only the object that is in debt waits, and not for ever', () => {
  const pace = new WritePace();
  pace.admit('lab', ingress('shop/flapper'), 0);
  pace.charge('lab', 9 * MIB, 0);
  const waits = ['shop/flapper', 'shop/calm', 'blog/flapper'].map((key) => pace.admit('lab', ingress(key), 0));
  expect(waits).toEqual([8000, 0, 0]);
  expect(pace.admit('lab', ingress('shop/flapper'), 8000)).toBe(0);
});

test('the authors of one pass share its cost, and owe nothing for a later one', () => {
  const pace = new WritePace();
  for (const key of ['shop/a', 'blog/b']) pace.admit('lab', ingress(key), 0);
  pace.charge('lab', 18 * MIB, 0);
  pace.charge('lab', 100 * MIB, 0);
  expect(pace.admit('lab', ingress('shop/a'), 0)).toBe(8000);
});
