import { count, several, some } from '../../text/wording.ts';
import { Groups } from '../../zone/groups.ts';
import { asSections } from '../cluster/terminal.ts';
import { formatRecord } from '../explain/served.ts';
import { formatProvenance } from '../explain/text.ts';
import { formatNotice } from '../manifests/notice.ts';
import type { AnswerChange, AnswerValue } from './answers.ts';
import type { Preview } from './preview.ts';

function changeLines({ name, type, before, after }: AnswerChange): string[] {
  const keyOf = ({ ttl, data }: AnswerValue) => `${ttl} ${data}`;
  const [old, fresh] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  const line = (sign: string, { ttl, data, from }: AnswerValue) =>
    `${sign} ${formatRecord({ name, ttl, type, data })}${from.length > 0 ? `  ; ${formatProvenance(from)}` : ''}`;
  return [
    ...before.map((value) => line(fresh.has(keyOf(value)) ? ' ' : '-', value)),
    ...after.filter((value) => !old.has(keyOf(value))).map((value) => line('+', value)),
  ];
}

function zoneSections(answers: readonly AnswerChange[]): string[][] {
  const byZone = new Groups<AnswerChange>();
  for (const change of answers) byZone.add(`${change.zone}, on DNSConnector ${change.connector}`, change);
  return [...byZone.keys()].sort().map((title) => [title, ...[...byZone.get(title)].flatMap(changeLines)]);
}

function leftoverLines({ leftovers }: Preview): string[] {
  if (leftovers.length === 0) return [];
  const selectors = [...new Set(leftovers.flatMap(({ selector }) => selector ?? []))];
  const objects = leftovers.map(({ object }) => `  ${object}`);
  if (selectors.length === 0)
    return ['These match the selector and are not in the files, but kubectl would not prune them:', ...objects];
  return [
    'These are from an earlier import. The files no longer hold them, and an apply leaves them in place:',
    ...objects,
    `To see what a prune would remove, add ${some(selectors.map((selector) => `-l ${selector}`))}`,
  ];
}

function summaryOf({ changed, objects, answers, refused }: Preview): string[] {
  const tally = (items: readonly { action: string }[], actions: string[]) =>
    actions.map((action) => `${count(items.filter((item) => item.action === action).length)} to ${action}`).join(', ');
  return [
    ...(changed
      ? [
          `Objects: ${tally(objects, ['create', 'update', 'prune'])}.`,
          `Answers: ${tally(answers, ['add', 'change', 'remove'])}.`,
        ]
      : ['Nothing would change.']),
    ...(refused.length > 0 ? [`The apply would fail, with ${several(refused.length, 'error')}.`] : []),
  ];
}

export function formatPreview(preview: Preview): string {
  const { routing, answers, refused, warnings, displaced, notes } = preview;
  const absent = 'not served by Zonewarden';
  return asSections([
    routing.map(({ domain, before = absent, after = absent }) => `${domain} is ${before}, and would be ${after}.`),
    ...zoneSections(answers),
    displaced.flatMap(({ object, cause }) => [`Not all of ${object} would be answered:`, `  ${cause}`]),
    [...refused, ...warnings].map(formatNotice),
    leftoverLines(preview),
    [...notes, ...summaryOf(preview)],
  ]);
}
