import { expect, test } from 'vitest';
import { productsOf } from '../../../src/cli/render/products.ts';
import { connector, coredns, Store, zone } from '../../scenarios/objects.ts';

const corefile =
  '.:53 {\n errors {\n consolidate 5m ".* i/o timeout$"\n }\n loadbalance weighted w\n prometheus :{$PORT}\n cache 30\n}\n';
const ERRORS = ['errors {', 'consolidate 5m ".* i/o timeout$"', '}'];

test.each([
  ['all three by default', {}, 1, [...ERRORS, 'loadbalance', 'prometheus :{$PORT}']],
  ['none', { inheritPlugins: [] }, 1, []],
  [
    "the connector's own line first",
    { corednsZoneEnaledPlugins: ['errors'] },
    1,
    ['errors', 'loadbalance', 'prometheus :{$PORT}'],
  ],
  ['no metrics for many zones', {}, 201, [...ERRORS, 'loadbalance']],
  ['unless they are asked for', { inheritPlugins: ['prometheus'] }, 201, ['prometheus :{$PORT}']],
])('a zone takes from the main block: %s', (_, spec, count, lines) => {
  const zones = Array.from({ length: count }, (_, at) => zone(`z${at}`));
  const { text } = productsOf(
    new Store([...coredns('coredns', { corefile }), connector('coredns', spec), ...zones]),
  ).find(({ path }) => path.endsWith('.server'));
  const [, rest] = /nsid \S+\n(.*?)^}/ms.exec(text);
  expect(
    rest
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  ).toEqual(lines);
});
