// The rules for a connector's plugin lines.
import { quote } from '../dns/parsed.ts';
import { didYouMean, nearest } from '../text/wording.ts';
import { capsOf } from './plugins/cache.ts';
import { PLUGINS } from './plugins/catalog.ts';
import { readLine, writeStatement, type Statement } from './plugins/line.ts';
import type { LineReport } from './plugins/syntax.ts';

// Every zone's block repeats the lines, and the Corefile must fit a ConfigMap.
export const MAX_PLUGIN_LINES = 100;

export interface LineFinding {
  index: number;
  message: string;
}

function unknown(name: string): string {
  const guess = didYouMean(nearest(name, [...PLUGINS.keys()], Math.min(2, name.length / 3)));
  return `${quote(name)} is not a CoreDNS plugin. ${guess ? `${guess} ` : ''}If your CoreDNS has it, add it to spec.customPlugins`;
}

function checkStatement(statement: Statement, repeated: boolean, custom: readonly string[], report: LineReport): void {
  const [name = ''] = statement.words;
  const plugin = PLUGINS.get(name);
  if (!plugin) {
    if (!custom.includes(name) || !/^[\w.-]+$/.test(name)) report.problem(unknown(name));
    else report.unchecked(`the plugin ${quote(name)}`);
    return;
  }
  if (plugin.refusal) {
    report.problem(`${quote(name)} ${plugin.refusal}`);
    return;
  }
  if (repeated && !plugin.repeats)
    report.problem(`${quote(name)} may appear only once in a block. Merge the two lines`);
  if (repeated && plugin.repeats === 'newer') report.newer(`a second ${quote(name)}`);
  if (plugin.newer) report.newer(quote(name));
  if (plugin.unreached) report.warning(`${quote(name)} has no effect, since the zone file answers every query first`);
  if (plugin.needsArguments && statement.words.length + statement.body.length === 1)
    report.problem(`${quote(name)} does not load without arguments`);
  if (plugin.check) plugin.check(statement, report);
  else if (statement.words.length + statement.body.length > 1) report.unchecked(`what follows ${quote(name)}`);
  // Go learnt that after CoreDNS 1.8.4 was built.
  if (writeStatement(statement).some((line) => /\(\?<\w/.test(line))) report.newer('a group named with "(?<"');
}

/** `custom` names the plugins of the user's own build. It cannot allow a stock plugin that we refuse. */
export function checkPlugins(
  lines: readonly string[],
  custom: readonly string[],
): { problems: LineFinding[]; warnings: LineFinding[] } {
  if (lines.length > MAX_PLUGIN_LINES) {
    return {
      problems: [{ index: MAX_PLUGIN_LINES, message: `there are more than ${MAX_PLUGIN_LINES} lines` }],
      warnings: [],
    };
  }
  const problems: LineFinding[] = [];
  const warnings: LineFinding[] = [];
  const seen = new Set<string | undefined>();
  for (const [index, line] of lines.entries()) {
    const report: LineReport = {
      problem: (message) => problems.push({ index, message }),
      warning: (message) => warnings.push({ index, message }),
      newer: (what) =>
        report.warning(`${what} needs a CoreDNS newer than 1.8.4. If yours lacks it, the change is rolled back`),
      unchecked: (what) =>
        report.warning(
          `${what} is not checked. If CoreDNS refuses it, the change is rolled back, and no new pod starts until then`,
        ),
    };
    const read = readLine(line);
    if (!read.ok) for (const problem of read.problems) report.problem(problem);
    if (!read.ok || !read.value) continue;
    checkStatement(read.value, seen.has(read.value.words[0]), custom, report);
    seen.add(read.value.words[0]);
  }
  const refused = new Set(problems.map(({ index }) => index));
  return { problems, warnings: warnings.filter(({ index }) => !refused.has(index)) };
}

/** The highest TTLs that clients would have seen through the `cache` line. */
export function ttlCaps(lines: readonly string[]): { success: number; denial: number } | undefined {
  for (const line of lines.slice(0, MAX_PLUGIN_LINES)) {
    const read = readLine(line);
    if (read.ok && read.value?.words[0] === 'cache') return capsOf(read.value);
  }
  return undefined;
}
