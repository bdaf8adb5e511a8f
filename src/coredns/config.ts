// The user's CoreDNS configuration: what it serves, and where our blocks go.
import { basename, dirname, join } from 'node:path/posix';
import { isAtOrUnder, type Name } from '../dns/name.ts';
import { fail, ok, quote, type Parsed } from '../dns/parsed.ts';
import { matchesGlob } from './corefile/glob.ts';
import { attempt } from './corefile/parser.ts';
import { corefilePath, defaultPort, environmentOf, type ConfigMaps } from './launch.ts';
import { load, type File, type Loaded, type PodFiles } from './load.ts';
import { configMapBehind, mountedFiles, mountsOf, type KeyRef } from './mounts.ts';
import { oldOperatorFiles } from './old-volumes.ts';
import { PROBE_DOMAIN } from './own-blocks.ts';
import { readServers, type Servers } from './servers.ts';
import { containerOf, type Target } from './target.ts';

export const IMPORT_KEY = 'zonewarden.server';
/** An empty file for `import *.override`. CoreDNS logs a glob that matches nothing each time that it looks for a change. */
export const PLACEHOLDER_KEY = 'zonewarden.override';
export const MAX_COREFILE_LENGTH = 1024 * 1024;

export interface Config extends Servers {
  /** Where our blocks go. With Import placement the ConfigMap may not exist yet. */
  home: KeyRef;
  /** Domains that have a block of ours or of the old operator outside `home`. They get no second one. */
  elsewhere?: Name[];
  /** The zone files that the old operator's volumes provide, by which its blocks are known without their comments. */
  oldFiles?: string[];
  /** The user's `reload` comes after our blocks, so its interval holds and not ours. */
  slowReload?: true;
  /** A glob needs our placeholder in `home`. */
  needsPlaceholder?: true;
  /** Globs that match nothing, and that no file of ours can satisfy. */
  emptyGlobs?: string[];
}

const same = (a: KeyRef, b: KeyRef) => a.configMap === b.configMap && a.key === b.key;

function corefileOf({ configMap, key }: Target, configMaps: ConfigMaps): Parsed<File> {
  const found = configMaps(configMap);
  if (!found)
    return fail(`ConfigMap ${quote(configMap)} was not found. Set spec.corednsCM.name to that of the Corefile`);
  const data = new Map(Object.entries(found.data ?? {}));
  const text = data.get(key);
  if (text === undefined) {
    const keys = [...data.keys()].slice(0, 10).map(quote).join(', ');
    const fix = keys ? `. Set spec.corednsCM.corefileKey to one of: ${keys}` : '';
    return fail(`ConfigMap ${quote(configMap)} has no key ${quote(key)}${fix}`);
  }
  if (text.length > MAX_COREFILE_LENGTH) return fail('the Corefile is larger than the 1 MiB that a ConfigMap holds');
  return ok({ configMap, key, text });
}

/** A connector may name a file that the real Corefile imports. Ports and clashes then depend on the whole. */
function loadAround(corefile: File, confPath: string, around: PodFiles): Loaded {
  const conf = around.files.get(confPath);
  if (conf) {
    const whole = load(confPath, conf, around);
    if (whole.sources.some((source) => same(source, corefile))) return whole;
  }
  const mounted = [...around.files].find(([, file]) => same(file, corefile));
  return load(mounted?.[0] ?? join(dirname(confPath), corefile.key), corefile, around);
}

function homeOf(target: Target, loaded: Loaded, { mounts }: PodFiles): Parsed<KeyRef> {
  const corefile = { configMap: target.configMap, key: target.key };
  const namesAnImport = loaded.sources.slice(1).some((source) => same(source, corefile));
  if (target.placement === 'Corefile' || (target.placement === 'Auto' && namesAnImport)) return ok(corefile);
  const configMap = loaded.topLevelImports
    .filter((pattern) => basename(pattern) === '*.server')
    .map((pattern) => configMapBehind(mounts, join(dirname(pattern), IMPORT_KEY)))
    .find((name) => name !== undefined);
  if (configMap !== undefined) return ok({ configMap, key: IMPORT_KEY });
  if (target.placement === 'Auto') return ok(corefile);
  return fail(
    'the Corefile has no "import <directory>/*.server" outside its blocks whose directory is a whole ConfigMap. ' +
      'Add one, or set spec.corednsCM.placement to Auto',
  );
}

/** Reads the Corefile and the mounted files that it imports. Our blocks and the old operator's never count. */
export function readConfig(target: Target, configMaps: ConfigMaps): Parsed<Config> {
  const corefile = corefileOf(target, configMaps);
  if (!corefile.ok) return corefile;
  const { spec } = target.workload.spec.template;
  const container = containerOf(spec, target) ?? { name: target.container };
  const port = defaultPort(container);
  if (!/^\d{1,5}$/.test(port)) return fail(`the -dns.port of CoreDNS, ${quote(port)}, is not a fixed port number`);

  const oldFiles = oldOperatorFiles(spec);
  // Zone files are no part of the configuration, and change all the time.
  const mounts = mountsOf(spec, container).filter(({ path }) => !oldFiles.includes(path));
  const environment = environmentOf(container, configMaps);
  const around = { mounts, files: mountedFiles(mounts, configMaps), environment, oldFiles };
  const read = attempt(() => {
    const loaded = loadAround(corefile.value, corefilePath(container), around);
    return { loaded, servers: readServers(loaded.blocks, environment, Number(port)) };
  });
  if (!read.ok)
    return fail(`the Corefile of ConfigMap ${quote(target.configMap)} cannot be used: ${read.problems.join()}`);

  const { loaded, servers } = read.value;
  const home = homeOf(target, loaded, around);
  if (!home.ok) return home;
  const elsewhere = loaded.sources.flatMap((source) => (same(source, home.value) ? [] : source.domains));
  return ok({ ...servers, home: home.value, elsewhere, oldFiles, ...importTraits(loaded, home.value, around) });
}

function importTraits({ globs, earlyImports }: Loaded, home: KeyRef, { mounts }: PodFiles): Partial<Config> {
  const takes = (key: string) => (pattern: string) => {
    const path = join(dirname(pattern), key);
    return home.key === IMPORT_KEY && matchesGlob(pattern, path) && configMapBehind(mounts, path) === home.configMap;
  };
  const empty = [...globs].flatMap(([pattern, paths]) =>
    paths.every((path) => basename(path) === PLACEHOLDER_KEY) && !takes(IMPORT_KEY)(pattern) ? pattern : [],
  );
  const emptyGlobs = empty.filter((pattern) => !takes(PLACEHOLDER_KEY)(pattern));
  return {
    ...(earlyImports.some(takes(IMPORT_KEY)) && { slowReload: true }),
    ...(empty.length > emptyGlobs.length && { needsPlaceholder: true }),
    ...(emptyGlobs.length > 0 && { emptyGlobs }),
  };
}

/** Why no block may be written for the domain, if so. */
export function domainClash(domain: Name, config: Config): string | undefined {
  const shown = (name: Name) => quote(name.slice(0, -1));
  if (isAtOrUnder(domain, PROBE_DOMAIN))
    return `${shown(PROBE_DOMAIN)} is reserved for Zonewarden. Choose another domain`;
  const cluster = config.clusterDomains.find((each) => isAtOrUnder(domain, each) || isAtOrUnder(each, domain));
  if (cluster) {
    const side = isAtOrUnder(domain, cluster) ? 'under' : 'above';
    const where = domain === cluster ? 'the cluster domain' : `${side} the cluster domain ${shown(cluster)}`;
    return `${shown(domain)} is ${where}, so it would capture cluster names. Choose another domain`;
  }
  if (!config.served.includes(domain)) return undefined;
  return `the Corefile already serves ${shown(domain)} on port ${config.port}. Remove it there, or choose another domain`;
}

/** Whether pods see the key only through a subPath, which the kubelet never refreshes. */
export function isFrozen(target: Target, home: KeyRef): boolean {
  const { spec } = target.workload.spec.template;
  const mounts = mountsOf(spec, containerOf(spec, target) ?? { name: target.container });
  const showing = mounts.filter(({ sources }) => sources.some(({ name }) => name === home.configMap));
  return showing.length > 0 && showing.every(({ subPath }) => subPath !== '');
}
