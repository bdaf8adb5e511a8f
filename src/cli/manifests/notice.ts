// A finding, with its place in a file.
import { quote } from '../../dns/parsed.ts';

export interface Position {
  file: string;
  line: number;
  column: number;
}

export interface Subject {
  kind: string;
  namespace: string;
  name: string;
}

export interface Notice extends Position, Partial<Subject> {
  severity: 'error' | 'warning';
  field?: string;
  message: string;
  /** On a record of the old operator: what would become of it. */
  migration?: 'skipped' | 'differs';
}

export type Locator = (offset: number) => Position;

export function locatorFor(file: string, text: string): Locator {
  let starts: number[] | undefined;
  return (offset) => {
    if (!starts) {
      starts = [0];
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
    }
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { file, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

export const formatPlace = ({ file, line, column }: Position): string => `${file}:${line}:${column}`;

export function formatNotice(notice: Notice): string {
  const { severity, kind, name = '', field, message } = notice;
  const line = [formatPlace(notice), severity, kind && `${kind} ${quote(name)}`, field, message]
    .filter(Boolean)
    .join(': ');
  // File names and YAML errors can hold anything, and a terminal obeys control characters.
  return line.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
