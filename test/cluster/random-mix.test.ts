import { expect, test } from 'vitest';
import { Mix, roundsOf } from '../soak/mix.ts';

test('after each round of a random mix of operations and faults, the cluster agrees with the model', async () => {
  const rounds = roundsOf(19, 5);
  expect(new Set(rounds.flat().map(({ does }) => does)).size, 'the seed must give every operation').toBe(9);
  const mix = await Mix.start();
  for (const round of rounds) await mix.play(round);
}, 400_000);
