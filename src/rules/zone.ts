// The rules between a zone and other objects.
import { domainToUnicode } from 'node:url';
import tlds from 'tlds' with { type: 'json' };
import { Findings, type Finding } from '../api/finding.ts';
import { backupName, bareDomain, byAge, keyOf, zoneOfConfigMap } from '../api/names.ts';
import type { LooseSpec } from '../api/shape.ts';
import { domainClash, type Config } from '../coredns/config.ts';
import { SLOT_NAME } from '../coredns/target.ts';
import { reverseZoneOverlaps } from '../dns/address.ts';
import type { Name } from '../dns/name.ts';
import { quote } from '../dns/parsed.ts';
import type { Inventory } from '../store/inventory.ts';
import { shareServer, type IndexedZone } from '../store/zone-index.ts';
import { count, some } from '../text/wording.ts';
import { Rank, recordNames } from '../zone/claim.ts';
import { MAX_ZONES_PER_CONNECTOR } from '../zone/limits.ts';
import { loopsBack, ownServers } from '../zone/other-servers.ts';
import { isReverse } from '../zone/settings.ts';

/**
 * The rival that keeps the zone from having something. Age counts only where the stored version contends for it too:
 * a zone that is edited into a conflict is the newcomer, however old it is.
 */
function winner(
  state: IndexedZone,
  rivals: IndexedZone[],
  contends: (a: IndexedZone, b: IndexedZone) => boolean,
  inventory: Inventory,
) {
  const stored = inventory.zoneData.index.get(keyOf(state.zone));
  return rivals
    .filter((rival) => rival !== stored && contends(state, rival))
    .sort((a, b) => byAge(a.zone, b.zone))
    .find((rival) => !stored || !contends(stored, rival) || byAge(rival.zone, stored.zone) < 0);
}

function duplicateDomain(state: IndexedZone, domain: Name, inventory: Inventory): string | undefined {
  const same = (a: IndexedZone, b: IndexedZone) => a.content?.domain === b.content?.domain && shareServer(a, b);
  const rival = winner(state, inventory.zoneData.index.withDomain(domain), same, inventory);
  return (
    rival &&
    `${domain} is already the domain of DNSZone "${rival.zone.metadata.name}". Add the records to that zone, or give each zone its own connector`
  );
}

function configMapTaken(state: IndexedZone, config: Config, inventory: Inventory): string | undefined {
  const { namespace, name } = state.zone.metadata;
  const { configMap } = state.settings;
  const taken = (why: string) =>
    `the zone's ConfigMap would be ${quote(configMap)}, ${why}. Choose another cmPrefix or name`;
  const same = (a: IndexedZone, b: IndexedZone) => a.settings.configMap === b.settings.configMap;
  const rival = winner(state, inventory.zoneData.index.withConfigMap(namespace, configMap), same, inventory);
  if (rival) return taken(`which is that of DNSZone "${rival.zone.metadata.name}"`);
  const existing = inventory.configMap(namespace, configMap);
  if (existing && zoneOfConfigMap(existing.metadata) !== name) return taken("which exists and is not this zone's");
  if (SLOT_NAME.test(configMap) || configMap.endsWith(backupName('')) || configMap === config.home.configMap)
    return taken('a name that is kept for connectors');
  return undefined;
}

function tooManyZones({ zone, settings }: IndexedZone, { zoneData: { index } }: Inventory): string | undefined {
  const { namespace, name } = zone.metadata;
  if (!settings.connectorName || index.inNamespace(namespace).size < MAX_ZONES_PER_CONNECTOR) return undefined;
  const zones = index.ofConnector(namespace, settings.connectorName);
  const place = zones.findIndex((other) => other.zone.metadata.name === name);
  if ((place < 0 ? zones.length : place) < MAX_ZONES_PER_CONNECTOR) return undefined;
  return `DNSConnector "${settings.connectorName}" has reached its limit of ${count(MAX_ZONES_PER_CONNECTOR)} zones. Merge some, or use a second CoreDNS`;
}

const listensAt = ({ bind }: Config, host: string) =>
  bind.length > 0 ? bind.includes(host) : /^(127\.|::1$|::ffff:7f\w\w:)/.test(host);

/** Why the zone cannot be served. */
export function zoneProblems(state: IndexedZone, inventory: Inventory): Finding[] {
  const findings = new Findings();
  const { settings, content, zone } = state;
  findings.include({ problems: settings.verdict.problems });
  const { config, lacksViews } = inventory.servers.serverOf(zone.metadata.namespace, settings.connectorName);
  if (settings.forward)
    findings.refuse(
      'spec.forwardTo',
      loopsBack(ownServers(settings.forward, config.port, (host) => listensAt(config, host))),
    );
  else if (content?.origin.overlay) findings.refuse('spec.mode', lacksViews);
  if (content) {
    findings.refuse('spec.domain', domainClash(content.domain, config));
    findings.refuse('spec.domain', duplicateDomain(state, content.domain, inventory));
  }
  findings.refuse('spec.cmPrefix', configMapTaken(state, config, inventory));
  findings.refuse('spec.connectorName', tooManyZones(state, inventory));
  return findings.problems;
}

function hiddenRecords(state: IndexedZone, domain: Name, { zoneData: { index } }: Inventory): string | undefined {
  const key = keyOf(state.zone);
  const parent = index
    .enclosing(domain)
    .find((other) => other.content?.domain !== domain && keyOf(other.zone) !== key && shareServer(state, other));
  const names = parent?.content?.names;
  if (!names || (state.content?.origin.overlay && !state.settings.forward)) return undefined;
  const delegation = names.at(domain).filter(({ record }) => record.type === 'NS' || record.type === 'DS');
  const hidden = [...names.at(domain), ...names.under(domain)].filter(
    (claim) =>
      (claim.rank === Rank.own || claim.rank === Rank.guest) &&
      !delegation.some((cut) => cut === claim || cut.record.target === claim.record.name),
  );
  if (hidden.length === 0) return undefined;
  return `this zone hides ${recordNames(hidden.map((claim) => claim.key).sort())} of DNSZone "${parent.zone.metadata.name}". Move the records here`;
}

const looksPublic = (domain: Name) =>
  !domain.endsWith('.arpa.') && tlds.includes(domainToUnicode(domain.split('.').at(-2) ?? ''));

export function capturedAddresses(domain: Name, { clusterAddresses }: Inventory): string | undefined {
  const covered = isReverse(domain) ? clusterAddresses.filter((cidr) => reverseZoneOverlaps(domain, cidr)) : [];
  return covered.length > 0
    ? `${domain} overlaps the cluster's addresses (${some(covered)}), so it takes over reverse lookups of Services or pods`
    : undefined;
}

export const AUTOPATH_WARNING =
  "the Corefile has autopath, which answers a pod's query inside its own block. For a name that also exists upstream, pods then get the upstream answer and not ours. Remove autopath, or write such names with a final dot";

export function zoneWarnings(state: IndexedZone, inventory: Inventory): Finding[] {
  const findings = new Findings();
  const { settings, content, zone } = state;
  const { namespace } = zone.metadata;
  const { connectorName, reverseFrom, verdict } = settings;
  findings.include({ warnings: verdict.warnings });
  const sound = (field: string) => !verdict.problems.some((problem) => problem.field.startsWith(field));

  if (sound('spec.connector') && !inventory.servers.live(namespace, connectorName)) {
    const reason = connectorName ? `there is no DNSConnector "${namespace}/${connectorName}" yet` : 'is not set';
    findings.warn('spec.connectorName', `${reason}, so the zone stays Pending`);
  }
  const missing = reverseFrom.filter((name) => !inventory.zoneData.index.get(`${namespace}/${name}`));
  if (sound('spec.reverseFrom') && missing.length > 0)
    findings.warn('spec.reverseFrom', `there is no DNSZone ${some(missing.map(quote))} in this namespace yet`);
  if (!content) return findings.warnings;

  const { domain } = content;
  if (!content.origin.overlay) findings.warn('spec.domain', capturedAddresses(domain, inventory));
  if (!content.origin.overlay && (zone.spec as LooseSpec<'DNSZone'>).mode === undefined && looksPublic(domain))
    findings.warn(
      'spec.domain',
      `${bareDomain(domain)} looks like a public domain, and its other names will no longer resolve in the cluster. Set spec.mode to Overlay to keep them, or to Authoritative if that is meant`,
    );
  findings.warn('spec.domain', hiddenRecords(state, domain, inventory));
  if (inventory.servers.serverOf(namespace, connectorName).config.autopath)
    findings.warn('spec.connectorName', AUTOPATH_WARNING);
  return findings.warnings;
}
