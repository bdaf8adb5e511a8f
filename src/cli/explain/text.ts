import { asSections } from '../cluster/terminal.ts';
import type { Explanation } from './explanation.ts';
import type { AnswerRecord, QueryResult } from './predict.ts';
import { formatRecord, type Provenance } from './served.ts';

const RESULTS: Record<QueryResult, string> = {
  Answered: 'answered',
  NoData: 'no record of this type',
  NoName: 'no such name (NXDOMAIN)',
  Delegated: 'delegated, with no answer',
  Failed: 'the query fails',
  Elsewhere: 'the answer comes from outside your zones',
};

export const formatProvenance = (from: readonly Provenance[]): string =>
  from.map(({ object, field }) => `${object}, ${field}`).join('; ');

const answerLines = (answers: readonly AnswerRecord[]) =>
  answers.flatMap((record) => [
    `  ${formatRecord(record)}`,
    `    from ${formatProvenance(record.from) || 'an object that has changed since, or that you may not read'}`,
  ]);

const titled = (title: string, lines: string[]) => (lines.length > 0 ? [title, ...lines] : []);

function replicaLines({ replicas }: Explanation): string[] {
  if (!replicas) return [];
  const { current, ready, behind } = replicas;
  return [
    `Replicas: ${current} of ${ready} current.`,
    ...behind.map(({ pod, state }) => `  ${pod} is ${state}, and may give another answer.`),
  ];
}

export function formatExplanation(explanation: Explanation): string {
  const { name, type, result, answers, steps, unserved, cause, next, nearMisses, pending, notes } = explanation;
  return asSections([
    [`${name} ${type}: ${RESULTS[result]}`, ...answerLines(answers)],
    titled(
      'Why:',
      steps.flatMap((step) => [`  ${step.name}`, ...step.why.map((sentence) => `    ${sentence}`)]),
    ),
    titled(
      'Not served:',
      unserved.flatMap((one) => [`  ${formatProvenance([one])}`, `    ${one.cause}`]),
    ),
    pending ? [`Once the agent has caught up: ${RESULTS[pending.result]}`, ...answerLines(pending.answers)] : [],
    [
      ...(cause ? [`Cause: ${cause}`, `Next:  ${next ?? ''}`] : []),
      ...(nearMisses.length > 0 ? [`Similar names: ${nearMisses.join(', ')}`] : []),
    ],
    [...replicaLines(explanation), ...notes],
  ]);
}
