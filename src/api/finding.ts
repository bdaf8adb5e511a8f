import type { Parsed } from '../dns/parsed.ts';

export interface Finding {
  /** A path such as "spec.record.name" or "spec.transferTo[1]". */
  field: string;
  message: string;
  /** The message without its fix, where that fix is for objects in a cluster and means nothing in a zone file. */
  reason?: string;
  /** In a stored object, the agent leaves this part out and carries on with the rest. */
  omittable?: boolean;
}

export interface Verdict {
  problems: Finding[];
  warnings: Finding[];
}

/** A verdict in the making. */
export class Findings implements Verdict {
  readonly problems: Finding[] = [];
  readonly warnings: Finding[] = [];

  refuse(field: string, message: string | undefined): void {
    if (message !== undefined) this.problems.push({ field, message });
  }

  warn(field: string, message: string | undefined): void {
    if (message !== undefined) this.warnings.push({ field, message });
  }

  /** The parsed value, or nothing and its problems noted. */
  take<T>(field: string, parsed: Parsed<T>): T | undefined {
    if (parsed.ok) return parsed.value;
    for (const message of parsed.problems) this.refuse(field, message);
    return undefined;
  }

  include({ problems = [], warnings = [] }: Partial<Record<keyof Verdict, readonly Finding[]>>): void {
    for (const problem of problems) this.problems.push(problem);
    for (const warning of warnings) this.warnings.push(warning);
  }
}

export const formatFinding = ({ field, message }: Finding): string => `${field}: ${message}`;

export function formatRefusal(kind: string, name: string, problems: Finding[]): string {
  return [`${kind} ${JSON.stringify(name)} is invalid:`, ...problems.map(formatFinding)].join('\n  ');
}

export const listFindings = (findings: readonly Finding[]): string => findings.map(formatFinding).join('; ');

export const distinct = (findings: readonly Finding[]): Finding[] => [
  ...new Map(findings.map((one) => [formatFinding(one), one])).values(),
];
