// Objects that are not Ready for one cause, told once.
import type { Problem } from './problem.ts';

const LISTED = 20;

export interface SharedCause {
  /** The first of `count`. */
  subjects: string[];
  count: number;
  cause: string;
  /** For the first subject. */
  next: string;
}

/** The first causes among problems of one kind. */
export function groupByCause(problems: readonly Problem[]): SharedCause[] {
  const groups = new Map<string, SharedCause>();
  for (const { subject, cause, next } of problems) {
    // A step ends in a command that names the object.
    const key = `${cause}\n${next.replace(/: kubectl .*/, '')}`;
    const group = groups.get(key) ?? { subjects: [], count: 0, cause, next };
    groups.set(key, group);
    if (group.count++ < LISTED) group.subjects.push(subject);
  }
  return [...groups.values()].slice(0, LISTED);
}
