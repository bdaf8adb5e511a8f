import { expect, test } from 'vitest';
import { RateLimit } from '../../../src/runtime/rate.ts';

test('the burst is there at once, and the rest comes at the rate', () => {
  const limit = new RateLimit(10, 2);
  expect(limit.waitMs(10, 0)).toBe(0);
  limit.spend(10, 0);
  expect([limit.waitMs(0, 0), limit.waitMs(1, 0), limit.waitMs(1, 400), limit.waitMs(1, 500)]).toEqual([
    0, 500, 100, 0,
  ]);
});

test('a debt is paid off first', () => {
  const limit = new RateLimit(10, 2);
  limit.spend(16, 0);
  expect(limit.waitMs(0, 0)).toBe(3000);
  expect([limit.isFull(7999), limit.isFull(8000)]).toEqual([false, true]);
});

test('a long rest saves up no more than the burst', () => {
  const limit = new RateLimit(10, 2);
  limit.spend(1, 0);
  limit.spend(12, 3_600_000);
  expect(limit.waitMs(0, 3_600_000)).toBe(1000);
});
