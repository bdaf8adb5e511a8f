// Fills the cache with every program that the tests run.
import { corednsProgram, OLDEST_COREDNS, tool, TOOLS } from './tools.ts';

// Unlike death by a signal, an exit removes a half-unpacked package.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

try {
  for (const name of TOOLS) await tool(name);
  await corednsProgram(OLDEST_COREDNS);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
