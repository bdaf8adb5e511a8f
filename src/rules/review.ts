import { Findings, type Verdict } from '../api/finding.ts';
import type { Resource } from '../api/kinds.ts';
import { scopeProblem } from '../api/scope.ts';
import { unknownField } from '../api/shape.ts';
import type { Inventory } from '../store/inventory.ts';
import { judgeConnector } from './connector.ts';
import { judgeInline } from './inline.ts';
import { judgeRecord } from './record.ts';
import { checkZoneChange } from './zone-change.ts';
import { zoneProblems, zoneWarnings } from './zone.ts';

const TOP_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];

function judge(object: Resource, inventory: Inventory, admission: boolean): Verdict {
  const findings = new Findings();
  if (object.metadata.deletionTimestamp) return { problems: [], warnings: [] };
  findings.refuse('metadata.namespace', scopeProblem(object, inventory.scope));
  const unknown = Object.keys(object).filter((name) => !TOP_FIELDS.includes(name));
  findings.include({ problems: unknown.map((name) => unknownField('', name, TOP_FIELDS)) });

  if (object.kind === 'DNSRecord') {
    judgeRecord(object, inventory, admission, findings);
  } else if (object.kind === 'DNSConnector') {
    judgeConnector(object, inventory, admission, findings);
  } else {
    const state = inventory.zoneData.stateFor(object);
    findings.include({ problems: zoneProblems(state, inventory), warnings: zoneWarnings(state, inventory) });
    judgeInline(state, inventory, admission, findings);
    if (admission) checkZoneChange(state, inventory, findings);
  }
  return { problems: findings.problems, warnings: findings.warnings };
}

/** Admission: judges an object of any shape as if it replaced its stored version and were the youngest. */
export const review = (object: Resource, inventory: Inventory): Verdict => judge(object, inventory, true);

/** Judges an object that is in the inventory. In a conflict, only the younger one has the problem. */
export const reviewStored = (object: Resource, inventory: Inventory): Verdict => judge(object, inventory, false);
