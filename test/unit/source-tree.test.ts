// What holds for the source as a whole, and no linter of single files can see.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/checkout.ts';

const SOURCE = new Map(
  readdirSync(join(checkout, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => [path, readFileSync(join(checkout, 'src', path), 'utf8')]),
);

/** Imports of types count too. */
function circlesIn(files: Map<string, string>): string[] {
  const circles = [];
  const done = new Set();
  const visit = (file: string, path: string[]) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    if (path.includes(file) || done.has(file)) return;
    for (const [, other] of files.get(file)?.matchAll(/(?:from |import\()'(\.[^']*)'/g) ?? [])
      visit(join(dirname(file), other), [...path, file]);
    done.add(file);
  };
  for (const file of files.keys()) visit(file, []);
  return circles;
}

test('no files import each other in a circle', () => {
  expect(circlesIn(SOURCE)).toEqual([]);
  const two = new Map(Object.entries({ 'a.ts': "import type { B } from './b.ts'", 'b.ts': "import('./a.ts')" }));
  expect(circlesIn(two)).toEqual(['a.ts > b.ts > a.ts']);
});

test('one name means one exported type', () => {
  const names = [...SOURCE.values()].flatMap((text) => text.match(/(?<=^export (?:interface|type|class) )\w+/gm) ?? []);
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
