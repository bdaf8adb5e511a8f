import type { DNSConnector } from '../api/connector.ts';
import type { Finding, Findings } from '../api/finding.ts';
import { byAge } from '../api/names.ts';
import { objectNameProblem } from '../api/object-name.ts';
import { itemsOf } from '../api/shape.ts';
import { domainClash, type Config } from '../coredns/config.ts';
import { mountDirProblem } from '../coredns/mount-dir.ts';
import { mountCollision } from '../coredns/pod-volume.ts';
import { sharingProblem } from '../coredns/sharing.ts';
import { quote } from '../dns/parsed.ts';
import type { ConnectorSettings } from '../store/connector-settings.ts';
import type { Inventory } from '../store/inventory.ts';
import { some } from '../text/wording.ts';
import { capacityOf, checkCapacity, loadOf } from './capacity.ts';
import { recursingClaims, recursingLines } from './routes.ts';
import { AUTOPATH_WARNING } from './zone.ts';

const PLUGIN_LINES = 'spec.corednsZoneEnaledPlugins';
const MOUNT_DIR = 'spec.corednsDeployment.zonefilesMountDir';

function checkFields({ spec, shapeProblems, request, plugins }: ConnectorSettings, findings: Findings): void {
  findings.include({ problems: shapeProblems });
  findings.refuse('spec.corednsCM.name', objectNameProblem(request.configMap, 'ConfigMap'));
  if (request.key !== undefined && !/^(?!\.\.|\.$)[-.\w]{1,253}$/.test(request.key))
    findings.refuse(
      'spec.corednsCM.corefileKey',
      `${quote(request.key)} cannot be a key of a ConfigMap. Use up to 253 letters, digits, "-", "_" and "."`,
    );
  findings.refuse('spec.corednsDeployment.name', objectNameProblem(request.workload, 'workload'));
  findings.refuse(MOUNT_DIR, mountDirProblem(request.mountDir));
  for (const [field, name] of itemsOf('spec.customPlugins', spec.customPlugins)) {
    if (!/^\w[-\w]{0,62}$/.test(name))
      findings.refuse(field, `${quote(name)} is not the name of a plugin. Write the name alone, with no arguments`);
  }
  const onLine = ({ index, message }: { index: number; message: string }) => ({
    field: `${PLUGIN_LINES}[${index}]`,
    message,
  });
  findings.include({ problems: plugins.problems.map(onLine), warnings: plugins.warnings.map(onLine) });
}

/** What a connector holds. Until its workload exists, only what it names is known. */
function resourcesOf(connector: DNSConnector, { servers }: Inventory) {
  const target = servers.target(connector);
  if (!target.ok) {
    const { kind, workload, configMap, key = 'Corefile' } = servers.settings(connector).request;
    return { kind, workload, files: configMap === undefined ? [] : [`${configMap}/${key}`] };
  }
  const { workload, configMap, key } = target.value;
  const config = servers.config(connector);
  const home = config.ok ? [`${config.value.home.configMap}/${config.value.home.key}`] : [];
  return { kind: workload.kind, workload: workload.metadata.name, files: [`${configMap}/${key}`, ...home] };
}

function overlap(connector: DNSConnector, rival: DNSConnector, inventory: Inventory): Finding | undefined {
  const [mine, theirs] = [resourcesOf(connector, inventory), resourcesOf(rival, inventory)];
  const taken = (what: string) =>
    `DNSConnector "${rival.metadata.name}" is already attached to ${what}. Name that connector in your zones`;
  if (mine.workload === theirs.workload && (!mine.kind || !theirs.kind || mine.kind === theirs.kind)) {
    const what = mine.workload ? `${mine.kind ?? 'workload'} ${quote(mine.workload)}` : "the namespace's only CoreDNS";
    return { field: 'spec.corednsDeployment', message: taken(what) };
  }
  const file = mine.files.find((one) => theirs.files.includes(one));
  return file === undefined ? undefined : { field: 'spec.corednsCM', message: taken(`the Corefile in ${quote(file)}`) };
}

/** Age counts only where the stored version overlaps too: a connector that is pointed at another's is the newcomer. */
function secondConnector(connector: DNSConnector, inventory: Inventory): Finding[] {
  const { namespace, name } = connector.metadata;
  const stored = inventory.servers.live(namespace, name);
  return inventory
    .connectors(namespace)
    .filter(({ metadata }) => metadata.name !== name && !metadata.deletionTimestamp)
    .filter((rival) => !stored || byAge(rival, stored) < 0 || !overlap(stored, rival, inventory))
    .sort(byAge)
    .flatMap((rival) => overlap(connector, rival, inventory) ?? [])
    .slice(0, 1);
}

function clashingZones({ metadata }: DNSConnector, config: Config, inventory: Inventory): string | undefined {
  const clashes = inventory.zoneData.index
    .ofConnector(metadata.namespace, metadata.name)
    .flatMap(({ zone, content }) => {
      const reason = content && domainClash(content.domain, config);
      return reason === undefined ? [] : [{ name: quote(zone.metadata.name), reason }];
    });
  const [first] = clashes;
  return first && `this CoreDNS cannot serve DNSZone ${some(clashes.map(({ name }) => name))}: ${first.reason}`;
}

function checkLoad(connector: DNSConnector, inventory: Inventory, findings: Findings): void {
  const { namespace, name } = connector.metadata;
  const stored = inventory.servers.live(namespace, name);
  const load = loadOf(inventory.zoneData.index.ofConnector(namespace, name), inventory);
  const before = stored && { load, capacity: capacityOf(stored, inventory) };
  checkCapacity('spec', { load, capacity: capacityOf(connector, inventory) }, before, findings);
}

/** What the user should know of a CoreDNS that works. The connector's status repeats it. */
export function corefileWarnings({ autopath, slowReload, emptyGlobs }: Config): string[] {
  return [
    autopath && AUTOPATH_WARNING,
    slowReload &&
      'the Corefile imports our blocks above its own reload, whose interval then holds, so a new zone takes as long as that. Move the import to the end',
    emptyGlobs &&
      !slowReload &&
      `the import ${some(emptyGlobs.map(quote))} matches no file, which each pod logs every two seconds. Add an empty file that it matches`,
  ].filter((warning) => typeof warning === 'string');
}

/** New plugin lines must not turn a served record into a loop. */
function checkRecursion(connector: DNSConnector, inventory: Inventory, findings: Findings): void {
  const { namespace, name } = connector.metadata;
  const { detours } = inventory.servers.settings(connector);
  if (!detours?.recurses) return;
  const keys = inventory.zoneData.index.ofConnector(namespace, name).flatMap((zone) => {
    const known = recursingClaims(zone, inventory.servers.detoursAt(namespace, name), inventory);
    return [...recursingClaims(zone, [detours], inventory).keys()].flatMap((claim) =>
      known.has(claim) ? [] : claim.record.name,
    );
  });
  if (keys.length > 0)
    findings.refuse(
      PLUGIN_LINES,
      `with these lines the aliases at ${some(keys.sort())} lead into a loop, in which CoreDNS would run out of memory. Point them elsewhere first`,
    );
}

export function judgeConnector(
  connector: DNSConnector,
  inventory: Inventory,
  admission: boolean,
  findings: Findings,
): void {
  checkFields(inventory.servers.settings(connector), findings);
  const wrong = (pattern: RegExp) => findings.problems.some(({ field }) => pattern.test(field));
  // With a bad reference we would be judging some other CoreDNS than the one that was meant.
  if (wrong(/^spec$|^spec\.coredns(CM|Deployment)(\.(name|type|corefileKey))?$/)) return;
  findings.include({ problems: secondConnector(connector, inventory) });

  const target = inventory.target(connector);
  const config = inventory.config(connector);
  if (target.ok && !wrong(/zonefilesMountDir$/)) findings.refuse(MOUNT_DIR, mountCollision(target.value));
  const lines = recursingLines(connector, inventory);
  findings.include({
    problems: [...lines].map(([line, message]) => ({ field: `${PLUGIN_LINES}[${line}]`, message, omittable: true })),
  });
  if (admission && lines.size === 0) checkRecursion(connector, inventory, findings);
  if (target.ok && config.ok) {
    const { namespace } = connector.metadata;
    const sharing = sharingProblem(target.value, config.value, inventory.workloads(namespace), (name) =>
      inventory.configMap(namespace, name),
    );
    findings.refuse('spec.corednsCM', sharing);
    findings.warn('spec', clashingZones(connector, config.value, inventory));
    for (const warning of corefileWarnings(config.value)) findings.warn('spec.corednsCM', warning);
  } else if (!config.ok)
    for (const reason of config.problems)
      findings.warn(target.ok ? 'spec.corednsCM' : 'spec.corednsDeployment', reason);
  checkLoad(connector, inventory, findings);
}
