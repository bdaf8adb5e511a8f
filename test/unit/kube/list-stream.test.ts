import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readList } from '../../../src/kube/list-stream.ts';

async function read(chunks: Buffer[]) {
  const items = [];
  const rest = await readList(Readable.from(chunks), (item) => items.push(item));
  return { rest, items };
}

function cut(bytes: Buffer, sizes: number[]): Buffer[] {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  return chunks;
}

const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},: \naé😀') });
const item = fc.object({ key: text, values: [text, fc.integer(), fc.constant(null)], maxDepth: 3 });
const members = fc
  .tuple(text, fc.record({ resourceVersion: text, continue: text }), fc.array(item, { maxLength: 5 }))
  .chain(([kind, metadata, items]) => fc.shuffledSubarray(Object.entries({ kind, metadata, items }), { minLength: 3 }));

test('however a list is cut into chunks, it reads as JSON.parse reads it', async () => {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 400 })), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(members, fc.constantFrom(0, 2), sizes, async (entries, indent, sizes) => {
      const json = JSON.stringify(Object.fromEntries(entries), undefined, indent);
      const whole = JSON.parse(json);
      expect(await read(cut(Buffer.from(json), sizes))).toEqual({ rest: { ...whole, items: [] }, items: whole.items });
    }),
    { seed: 11, numRuns: 500 },
  );
});

test('an item is handed over before the next has arrived', async () => {
  const taken = [];
  async function* arriving() {
    yield Buffer.from('{"items":[{"a":1},{"a"');
    expect(taken).toEqual([{ a: 1 }]);
    yield Buffer.from(':2}]}');
  }
  await readList(arriving(), (one) => taken.push(one));
  expect(taken).toEqual([{ a: 1 }, { a: 2 }]);
});

test('a list that is cut short anywhere is an error, and never a shorter list', async () => {
  const bytes = Buffer.from('{"metadata":{},"items":[{"a":[1]},{"b":"]}"}]}');
  for (let length = 1; length < bytes.length; length++)
    await expect(read([bytes.subarray(0, length)]), `${length} bytes`).rejects.toThrow(SyntaxError);
});
