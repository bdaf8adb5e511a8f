// What a DNSRecord says by itself, before it meets any other record.
import { Findings } from '../api/finding.ts';
import { KINDS } from '../api/kinds.ts';
import { API_VERSION, REPLACES_ANNOTATION } from '../api/names.ts';
import { objectNameProblem } from '../api/object-name.ts';
import type { DNSRecord } from '../api/record.ts';
import { checkShape, type LooseSpec } from '../api/shape.ts';
import type { Contribution, SourceKind } from './kind.ts';
import { fieldsAt, readRecordSet } from './record-set.ts';

export const REPLACES_FIELD = `metadata.annotations.${REPLACES_ANNOTATION}`;

/** Keys of the zones that the record may belong to. The first that exists takes it. */
export function zoneKeysOf({ metadata, spec }: DNSRecord): string[] {
  const { name, namespace } = (spec as LooseSpec<'DNSRecord'> | undefined)?.dnsZoneRef ?? {};
  if (typeof name !== 'string' || name === '') return [];
  const own = `${metadata.namespace}/${name}`;
  const elsewhere = typeof namespace === 'string' && namespace !== '' && namespace !== metadata.namespace;
  return elsewhere ? [own, `${namespace}/${name}`] : [own];
}

function replacedNames({ metadata }: DNSRecord): string[] {
  const annotation: unknown = metadata.annotations?.[REPLACES_ANNOTATION];
  if (typeof annotation !== 'string') return [];
  return [...new Set(annotation.split(/[\s,]+/))].filter((name) => name !== '' && name !== metadata.name);
}

/** The text that a cache keeps of the record. */
export function keptBytes({ metadata, spec }: DNSRecord): number {
  const { record, dnsZoneRef } = { ...spec } as Partial<DNSRecord['spec']>;
  const texts = [
    metadata.name,
    metadata.annotations?.[REPLACES_ANNOTATION],
    ...(metadata.finalizers ?? []),
    dnsZoneRef?.name,
    dnsZoneRef?.namespace,
    ...Object.values(record ?? {}).flat(),
  ];
  return texts.reduce<number>((sum, text) => sum + (typeof text === 'string' ? text.length : 0), 0);
}

const FIELDS = fieldsAt('spec.record');

export const DNS_RECORD = {
  kind: 'DNSRecord',
  apiVersion: API_VERSION,
  plural: KINDS.DNSRecord.plural,
  dependsOn: [],
  trim(record: DNSRecord): DNSRecord {
    const { dnsZoneRef } = record.spec as Partial<DNSRecord['spec']>;
    if (!dnsZoneRef) return record;
    return {
      ...record,
      spec: { ...record.spec, dnsZoneRef: { name: dnsZoneRef.name, namespace: dnsZoneRef.namespace } },
    };
  },
  contribute(object: DNSRecord): Contribution {
    const findings = new Findings();
    const { spec, problems } = checkShape('DNSRecord', object.spec);
    findings.include({ problems });
    findings.refuse('spec.dnsZoneRef.name', objectNameProblem(spec.dnsZoneRef?.name, 'DNSZone'));
    const replaced = replacedNames(object);
    for (const name of replaced) findings.warn(REPLACES_FIELD, objectNameProblem(name, 'DNSRecord'));
    const { set, problem } = readRecordSet(spec.record ?? {}, FIELDS);
    // A value that is misshapen or misspelt has had its message.
    const told = problems.some(
      ({ field, message }) => field.startsWith(FIELDS.value) || /Did you mean "values?"/.test(message),
    );
    if (problem && spec.record && !told) findings.refuse(problem.field, problem.message);
    return {
      sets: [set],
      replaces: replaced.length > 0 ? replaced.map((other) => `${object.metadata.namespace}/${other}`) : undefined,
      problems: findings.problems,
      warnings: findings.warnings,
    };
  },
} as const satisfies SourceKind<DNSRecord>;
