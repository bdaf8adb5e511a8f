// `npm run soak`: the long run of the random mix.
import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';
import { Mix, roundsOf } from './mix.ts';

function whole(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const { seed, rounds } = new Command('npm run soak --')
  .option('--seed <number>', 'repeat the operations of an earlier run', whole, randomInt(1e9))
  .option('--rounds <number>', 'each has six operations', whole, 100)
  .parse()
  .opts();

console.log(`Seed ${seed}`);
const mix = await Mix.start();
try {
  for (const [index, round] of roundsOf(seed, rounds).entries()) {
    console.log(`${index + 1}: ${round.map(({ does }) => does).join(' ')}`);
    await mix.play(round);
  }
  console.log('The cluster agreed with the model after every round.');
} catch (error) {
  console.error(`${await mix.cluster.diagnostics()}\n\nSeed ${seed} failed: ${error.message}`);
  process.exitCode = 1;
}
await mix.cluster.stop();
