// What a write to a zone would do to its records and to its CoreDNS. Only admission asks this.
import type { Finding, Findings } from '../api/finding.ts';
import { keyOf } from '../api/names.ts';
import { isCoreDNS, targetsOf } from '../coredns/target.ts';
import { isAtOrUnder } from '../dns/name.ts';
import type { Inventory } from '../store/inventory.ts';
import type { IndexedZone } from '../store/zone-index.ts';
import { isInline, recordNames } from '../zone/claim.ts';
import type { ZoneContent } from '../zone/content.ts';
import { loopsBack, ownServers } from '../zone/other-servers.ts';
import { skippedIn } from '../zone/settlement.ts';
import { capacityOf, checkCapacity, loadOf } from './capacity.ts';
import { checkOwnMemory } from './footprint.ts';
import { recursingLines } from './routes.ts';
import { capturedAddresses, zoneProblems } from './zone.ts';

interface Loss {
  key: string;
  problems: readonly Finding[];
  /** The zone's owner may always take back a grant, or part of one. */
  revoked: boolean;
}

function unserved(content: ZoneContent, before: ZoneContent | undefined): Loss[] {
  const sameDomain = content.domain === before?.domain;
  return [
    ...[...content.records].map(([key, { problems, ungranted = false }]) => ({ key, problems, revoked: ungranted })),
    ...[...skippedIn(content)].map(([{ key, grant }, problems]) => ({ key, problems, revoked: sameDomain && !!grant })),
  ]
    .filter(({ key, problems }) => problems.length > 0 && !isInline(key))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
}

function summary(losses: Loss[]): string | undefined {
  const [first] = losses;
  if (!first) return undefined;
  const reason = first.problems[0]?.message ?? '';
  return `${recordNames(losses.map(({ key }) => key))} would not be served${losses.length > 1 ? '. The first' : ''}: ${reason}`;
}

function checkRecords(content: ZoneContent, before: ZoneContent | undefined, findings: Findings): void {
  const losses = unserved(content, before);
  if (!before) {
    findings.warn('spec.domain', summary(losses));
    return;
  }
  const lost = losses.filter(({ key }) => before.claimsOf(key).some((claim) => !skippedIn(before).has(claim)));
  const samePrimary = JSON.stringify(content.origin.generated) === JSON.stringify(before.origin.generated);
  const changed = content.origin.overlay === before.origin.overlay ? 'spec.primaryNS' : 'spec.mode';
  const field =
    content.domain !== before.domain
      ? 'spec.domain'
      : samePrimary
        ? content.inline.entries > 0
          ? 'spec.records'
          : 'spec'
        : changed;
  findings.refuse(field, summary(lost.filter(({ revoked }) => !revoked)));
  findings.warn(
    content.inline.bytes > before.inline.bytes ? field : 'spec.access',
    summary(lost.filter(({ revoked }) => revoked)),
  );
}

/** Relative targets move with the zone, and absolute ones stay behind. */
function strandedTargets(content: ZoneContent, before: ZoneContent | undefined): string | undefined {
  if (!before || before.domain === content.domain) return undefined;
  const stranded = [...content.names.all()].filter(
    ({ key, record: { target } }) =>
      target !== undefined &&
      isAtOrUnder(target, before.domain) &&
      before.claimsOf(key).some(({ record }) => record.target === target) &&
      !isAtOrUnder(target, content.domain),
  );
  const keys = [...new Set(stranded.map(({ key }) => key))].sort();
  return keys.length > 0
    ? `the target of ${recordNames(keys)} stays in ${before.domain}, which this zone no longer serves. Write targets relative to the zone`
    : undefined;
}

function checkRecursion(
  state: IndexedZone,
  before: IndexedZone | undefined,
  inventory: Inventory,
  findings: Findings,
): void {
  const connector = inventory.servers.live(state.zone.metadata.namespace, state.settings.connectorName);
  if (!connector) return;
  const known = recursingLines(connector, inventory, before);
  for (const [line, message] of recursingLines(connector, inventory, state))
    if (!known.has(line))
      findings.refuse(
        'spec.domain',
        `with this zone, in corednsZoneEnaledPlugins[${line}] of the DNSConnector, ${message}`,
      );
}

/** The addresses that these checks need are read for admission only. */
function checkForward({ zone, settings, content }: IndexedZone, inventory: Inventory, findings: Findings): void {
  const { forward, connectorName } = settings;
  if (!forward || !content) return;
  const captured = capturedAddresses(content.domain, inventory);
  findings.refuse('spec.domain', captured && `${captured}. Forward narrower ranges, each in a DNSZone of its own`);
  const connector = inventory.servers.live(zone.metadata.namespace, connectorName);
  const target = connector && inventory.target(connector);
  const workloads = target?.ok
    ? targetsOf(target.value).map(({ workload }) => workload)
    : inventory.workloads(zone.metadata.namespace).filter(isCoreDNS);
  const addresses = inventory.services.flatMap(({ selector, addresses }) =>
    workloads.some(({ spec }) =>
      Object.entries(selector).every(([key, value]) => spec.template.metadata?.labels?.[key] === value),
    )
      ? addresses
      : [],
  );
  if (findings.problems.every(({ field }) => field !== 'spec.forwardTo'))
    findings.refuse('spec.forwardTo', loopsBack(ownServers(forward, 53, addresses)));
}

export function checkZoneChange(state: IndexedZone, inventory: Inventory, findings: Findings): void {
  const { content, settings, zone } = state;
  if (!content) return;
  const { index } = inventory.zoneData;
  const before = index.get(keyOf(zone));
  // A zone that is not being served has no records to lose, and must stay free to be corrected.
  const sound = before !== undefined && zoneProblems(before, inventory).length === 0;
  checkRecords(content, sound ? before.content : undefined, findings);
  findings.warn('spec.domain', strandedTargets(content, before?.content));
  checkRecursion(state, before, inventory, findings);
  checkForward(state, inventory, findings);
  const { entries = 0, bytes = 0 } = before?.content?.inline ?? {};
  const growth = {
    zones: before ? 0 : 1,
    records: content.inline.entries - entries,
    bytes: content.inline.bytes - bytes,
  };
  if (!before || growth.bytes > 0) checkOwnMemory(growth, 'spec', inventory, findings);

  const { namespace } = zone.metadata;
  if (settings.connectorName === undefined) return;
  const zones = index.ofConnector(namespace, settings.connectorName);
  const capacity = capacityOf(inventory.servers.live(namespace, settings.connectorName), inventory);
  const load = loadOf([...zones.filter((other) => other !== before), state], inventory);
  checkCapacity('spec.connectorName', { load, capacity }, { load: loadOf(zones, inventory), capacity }, findings);
}
