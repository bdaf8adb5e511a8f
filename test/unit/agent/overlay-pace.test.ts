import { expect, test } from 'vitest';
import { ReloadPace } from '../../../src/agent/connector/reload-pace.ts';

test('names that change all the time reload at once, and then three times a minute, with no condition', () => {
  const pace = new ReloadPace();
  const reloads = [];
  for (let second = 0; second < 120; second++) {
    const delay = pace.delay(second * 1000, true, () => false);
    expect(delay?.condition).toBeUndefined();
    if (delay) continue;
    pace.written(second * 1000, true);
    reloads.push(second);
  }
  expect(reloads.slice(0, 3)).toEqual([0, 1, 2]);
  expect(reloads.filter((second) => second > 50 && second <= 110)).toHaveLength(3);
  expect(pace.delay(120_000, false, () => false)).toBeUndefined();
});
