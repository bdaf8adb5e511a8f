// Finds the workload, container and Corefile that a connector means.
import { fail, ok, quote, type Parsed } from '../dns/parsed.ts';
import { some } from '../text/wording.ts';
import { digest } from './digest.ts';
import { commandWords, corefilePath } from './launch.ts';
import { keyAt, mountsOf } from './mounts.ts';
import { WORKLOAD_KINDS, type Container, type PodSpec, type Workload, type WorkloadKind } from './objects.ts';

export interface TargetRequest {
  kind?: WorkloadKind;
  workload?: string;
  configMap?: string;
  key?: string;
  placement: 'Auto' | 'Corefile' | 'Import';
  mountDir: string;
  slots: number;
}

export interface Target {
  workload: Workload;
  container: string;
  configMap: string;
  key: string;
  mountDir: string;
  slotNames: string[];
  placement: TargetRequest['placement'];
  /** Other workloads that run CoreDNS on the same Corefile, and so get our blocks too. */
  siblings?: Pick<Target, 'workload' | 'container'>[];
}

export const MAX_SLOTS = 64;
// An object's name has at most 253 characters.
const MAX_STEM = 253 - `-${MAX_SLOTS}`.length;

export const SLOT_NAME = new RegExp(`^zonewarden-(${WORKLOAD_KINDS.join('|').toLowerCase()})-.+-\\d+$`);

export function slotNames(kind: WorkloadKind, workload: string, count: number): string[] {
  let stem = `zonewarden-${kind.toLowerCase()}-${workload}`;
  if (stem.length > MAX_STEM) stem = stem.slice(0, MAX_STEM - 16) + digest(workload);
  return Array.from({ length: Math.min(count, MAX_SLOTS) }, (_, index) => `${stem}-${index}`);
}

// Programs that are named after CoreDNS, or built from it, and are not a server to attach to.
const LOOKALIKE = /autoscaler|operator|zonewarden|node-?cache|node-?local|exporter|reloader|warnlist|monitor/;

function runsCoreDNS(container: Container): boolean {
  const lastPart = (path: string) => path.slice(path.lastIndexOf('/') + 1);
  const image = lastPart(container.image?.split('@')[0] ?? '').split(':')[0] ?? '';
  const program = lastPart(container.command?.[0] ?? '');
  if ([image, program, container.name].some((name) => LOOKALIKE.test(name))) return false;
  const words = commandWords(container);
  const startsIt = (word: string, index: number) =>
    lastPart(word) === 'coredns' && /^--?conf/.test(words[index + 1] ?? '');
  return image.includes('coredns') || container.name === 'coredns' || program === 'coredns' || words.some(startsIt);
}

// NodeLocal DNSCache is also deployed from the plain CoreDNS image.
export const isCoreDNS = ({ metadata, spec }: Workload): boolean =>
  !/node-?local-?dns/.test(metadata.name) && spec.template.spec.containers.some(runsCoreDNS);

const mountsConfigMap = (spec: PodSpec, container: Container, configMap: string | undefined): boolean =>
  mountsOf(spec, container).some(({ sources }) => sources.some(({ name }) => name === configMap));

/** Those that pass the test, or all if none does. */
function prefer<T>(items: readonly T[], test: (item: T) => boolean): readonly T[] {
  const passed = items.filter(test);
  return passed.length > 0 ? passed : items;
}

export const workloadTitle = ({ kind, metadata }: Workload) => `${kind} ${quote(metadata.name)}`;

const listOf = (workloads: readonly Workload[]): string => some(workloads.map(workloadTitle).sort());

function findWorkload(request: TargetRequest, workloads: readonly Workload[]): Parsed<Workload> {
  const ofKind = workloads.filter(({ kind }) => request.kind === undefined || kind === request.kind);
  const named = ofKind.filter((each) => (request.workload ? each.metadata.name === request.workload : isCoreDNS(each)));
  const found = prefer(prefer(named, isCoreDNS), ({ spec: { template } }) =>
    template.spec.containers.some((container) => mountsConfigMap(template.spec, container, request.configMap)),
  );
  const [only] = found;
  if (only && found.length === 1) return ok(only);

  const fix = 'Set spec.corednsDeployment.type and .name';
  if (only) return fail(`several workloads could be meant: ${listOf(found)}. ${fix} to one of them`);
  const kind = request.kind ?? 'workload';
  const missing = request.workload
    ? `${kind} ${quote(request.workload)} was not found in this namespace`
    : `no ${kind} in this namespace runs CoreDNS`;
  const candidates = prefer(workloads, isCoreDNS);
  return fail(candidates.length > 0 ? `${missing}. ${fix} to one of: ${listOf(candidates)}` : missing);
}

function findContainer(spec: PodSpec, configMap: string | undefined): Container | undefined {
  const tests: ((container: Container) => boolean)[] = [
    runsCoreDNS,
    (container) => mountsConfigMap(spec, container, configMap ?? 'coredns'),
    (container) => keyAt(mountsOf(spec, container), corefilePath(container)) !== undefined,
    ({ name }) => name === 'coredns',
  ];
  const found = tests.reduce<readonly Container[]>((left, test) => prefer(left, test), spec.containers);
  return found.length === 1 ? found[0] : undefined;
}

/** `workloads` are those of the connector's namespace. */
export function resolveTarget(request: TargetRequest, workloads: readonly Workload[]): Parsed<Target> {
  const found = findWorkload(request, workloads);
  if (!found.ok) return found;
  const workload = found.value;
  const { spec } = workload.spec.template;
  const container = findContainer(spec, request.configMap);
  if (!container)
    return fail(`it is not clear which container of ${workloadTitle(workload)} runs CoreDNS. Name it "coredns"`);

  const read = keyAt(mountsOf(spec, container), corefilePath(container));
  const configMap = request.configMap ?? read?.configMap ?? 'coredns';
  const key = request.key ?? (read?.configMap === configMap ? read.key : 'Corefile');
  const siblings = workloads.flatMap((other) => {
    const theirs =
      other !== workload && isCoreDNS(other) ? findContainer(other.spec.template.spec, configMap) : undefined;
    const file = theirs && keyAt(mountsOf(other.spec.template.spec, theirs), corefilePath(theirs));
    return theirs && file?.configMap === configMap && file.key === key
      ? { workload: other, container: theirs.name }
      : [];
  });
  return ok({
    workload,
    container: container.name,
    configMap,
    key,
    mountDir: request.mountDir,
    slotNames: slotNames(workload.kind, workload.metadata.name, request.slots),
    placement: request.placement,
    ...(siblings.length > 0 && {
      siblings: siblings.sort((a, b) => (workloadTitle(a.workload) < workloadTitle(b.workload) ? -1 : 1)),
    }),
  });
}

/** One for each workload, the named one first. They share the slots. */
export const targetsOf = (target: Target): Target[] =>
  [target, ...(target.siblings ?? [])].map(({ workload, container }) => ({
    ...target,
    workload,
    container,
    siblings: undefined,
  }));

/** The CoreDNS container of a pod or of a template. */
export function containerOf({ containers }: PodSpec, target: Target): Container | undefined {
  const named = ({ container }: Pick<Target, 'container'>) => containers.find(({ name }) => name === container);
  return named(target) ?? target.siblings?.map(named).find(Boolean);
}
