import { expect, test } from 'vitest';
import { Journal } from '../../../src/agent/zone/journal.ts';

const served = (...hosts: number[][]) => ({
  lines: hosts.map(([host, last]) => `h${host}.x. 60 IN A 192.0.2.${last}`),
});

test('a burst is told as one change, from the last value that was told', () => {
  const journal = new Journal(served([1, 0]));
  const notes = [1, 2, 3, 4, 5, 6, 7].map((last) => journal.note(served([1, last]), 0));
  expect(notes.map(({ waitMs }) => waitMs)).toEqual([...Array(5), 10_000, 10_000]);
  expect(journal.note(served([1, 7]), 10_000).message).toBe('h1.x. A: 192.0.2.5 (TTL 60) became 192.0.2.7 (TTL 60)');
  expect(journal.note(served([1, 7]), 10_001)).toEqual({});
});

test('many record sets are counted, and the first are named', () => {
  const { message } = new Journal(served([0, 1])).note(
    served(...Array.from({ length: 2000 }, (_, at) => [at + 1, 1])),
    0,
  );
  expect(message).toMatch(
    /^2,001 record sets changed. The first: h0.x. A: removed 192.0.2.1 \(TTL 60\); h1.x. A: added/,
  );
  expect(message.length).toBeLessThan(1024);
});
