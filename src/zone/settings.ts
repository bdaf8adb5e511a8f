// What a DNSZone says by itself, before it meets any other object.
import { Findings, type Verdict } from '../api/finding.ts';
import { objectNameProblem } from '../api/object-name.ts';
import { seesAllNamespaces, type Scope } from '../api/scope.ts';
import { checkShape, itemsOf, type LooseSpec } from '../api/shape.ts';
import { ZONE_DEFAULTS, type DNSZone } from '../api/zone.ts';
import type { Forward } from '../coredns/zone-blocks.ts';
import { parseMailbox } from '../dns/mailbox.ts';
import { isAtOrUnder, parseDomain, parseName, type Name } from '../dns/name.ts';
import type { ResourceRecord } from '../dns/record.ts';
import type { Soa } from '../dns/zone-file.ts';
import { readGrants, type Grant } from './grants.ts';
import { readForward, readSecondaries } from './other-servers.ts';
import { overlayApex } from './overlay.ts';
import { readPrimaryNs } from './primary-ns.ts';
import { readSourceSettings, type SourceSettings } from './source-settings.ts';

export interface ZoneSettings extends SourceSettings {
  verdict: Verdict;
  connectorName?: string;
  configMap: string;
  transferTo: string[];
  forward?: Forward;
  reverseFrom: string[];
  /** Present when the domain parses. Other bad fields have stand-ins, so that records can still be judged. */
  origin?: Origin;
}

export interface Origin {
  soa: Soa;
  overlay: boolean;
  generated: ResourceRecord[];
  grants: Grant[];
}

type Spec = LooseSpec<'DNSZone'>;
type Timers = Pick<Soa, 'ttl' | 'refresh' | 'retry' | 'expire' | 'minimum'>;

export const isReverse = (domain: Name): boolean =>
  isAtOrUnder(domain, 'in-addr.arpa.') || isAtOrUnder(domain, 'ip6.arpa.');

const DAY = 86400;

/** RFC 2142. */
function hostmasterOf(domain: Name): Name {
  const mailbox = parseName('hostmaster', domain);
  return mailbox.ok ? mailbox.value : domain;
}

function readTimers(spec: Spec, findings: Findings): Timers {
  const ttl = spec.ttl ?? ZONE_DEFAULTS.ttl;
  const refresh = spec.refreshRate ?? ZONE_DEFAULTS.refreshRate;
  const retry = spec.retryInterval ?? ZONE_DEFAULTS.retryInterval;
  const expire = spec.expireTime ?? ZONE_DEFAULTS.expireTime;
  const minimum = spec.minimumTTL ?? ZONE_DEFAULTS.minimumTTL;
  if (retry > refresh)
    findings.warn('spec.retryInterval', `${retry} is longer than refreshRate (${refresh}). Make it the shorter one`);
  if (expire < refresh + retry)
    findings.warn(
      'spec.expireTime',
      `${expire} is less than refreshRate plus retryInterval (${refresh + retry}), so one failed check makes a secondary drop the zone`,
    );
  // RFC 2308 section 5.
  if (minimum > DAY)
    findings.warn('spec.minimumTTL', `${minimum} lets resolvers hide a new name for more than a day. Try 60`);
  return { ttl, refresh, retry, expire, minimum };
}

function readReverseFrom(spec: Spec, name: string, domain: Name | undefined, findings: Findings): string[] {
  const items = itemsOf('spec.reverseFrom', spec.reverseFrom);
  if (items.length > 0 && domain !== undefined && !isReverse(domain))
    findings.refuse('spec.reverseFrom', `is only for a zone under in-addr.arpa or ip6.arpa, not for ${domain}`);
  for (const [field, forward] of items) {
    const own = forward === name ? 'names this zone. Name the DNSZone that has the A and AAAA records' : undefined;
    findings.refuse(field, own ?? objectNameProblem(forward, 'DNSZone'));
  }
  return [...new Set(items.map(([, forward]) => forward))];
}

function readMode(spec: Spec, findings: Findings): boolean {
  const forwards = Boolean(spec.forwardTo?.length);
  if (forwards && spec.mode === 'Authoritative')
    findings.refuse('spec.mode', 'an authoritative zone answers every query itself. Remove this field, or forwardTo');
  const overlay = forwards || spec.mode === 'Overlay';
  if (overlay && spec.transferTo?.length)
    findings.refuse(
      'spec.transferTo',
      'an overlay is not a whole zone, so it cannot be transferred. Remove this field',
    );
  else if (spec.transferTo?.length && !spec.primaryNS)
    findings.warn('spec.primaryNS', 'is not set, so the secondaries will serve an NS record that names localhost');
  if (overlay && spec.primaryNS) findings.warn('spec.primaryNS', 'is not used, because an overlay has no NS records');
  return overlay;
}

export function readZoneSettings(zone: DNSZone, scope: Scope): ZoneSettings {
  const findings = new Findings();
  const { spec, problems } = checkShape('DNSZone', zone.spec);
  findings.include({ problems });

  const domain = spec.domain === undefined ? undefined : findings.take('spec.domain', parseDomain(spec.domain));
  findings.refuse('spec.connectorName', objectNameProblem(spec.connectorName, 'DNSConnector'));
  const overlay = readMode(spec, findings);
  const { primary, records } = overlay
    ? overlayApex(domain, findings)
    : readPrimaryNs(spec.primaryNS, domain, findings);
  const email = spec.respPersonEmail;
  const mailbox = email === undefined ? undefined : findings.take('spec.respPersonEmail', parseMailbox(email));
  const timers = readTimers(spec, findings);
  const configMap = (spec.cmPrefix ?? ZONE_DEFAULTS.cmPrefix) + zone.metadata.name;
  findings.refuse('spec.cmPrefix', objectNameProblem(configMap, 'ConfigMap'));
  const transferTo = readSecondaries(spec.transferTo, findings);
  const grants = readGrants(spec, domain ?? 'invalid.', findings);

  const shared = seesAllNamespaces(scope);
  const sources = readSourceSettings(spec, shared, findings);
  for (const field of ['access', 'sources'] as const) {
    if (!shared && spec[field]?.length)
      findings.warn(`spec.${field}`, 'does nothing until Zonewarden watches all namespaces. Apply deploy/cluster-wide');
  }
  return {
    verdict: findings,
    connectorName: spec.connectorName,
    configMap,
    transferTo,
    forward: readForward(spec, findings),
    ...sources,
    reverseFrom: readReverseFrom(spec, zone.metadata.name, domain, findings),
    origin:
      domain === undefined
        ? undefined
        : {
            soa: { domain, primary: primary ?? domain, mailbox: mailbox ?? hostmasterOf(domain), ...timers },
            overlay,
            generated: records,
            grants: shared ? grants : [],
          },
  };
}
