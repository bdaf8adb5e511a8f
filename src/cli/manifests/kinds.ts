// Sorts objects into ours, near misses of ours, those that inform the rules, and the rest.
import { Ajv, type ValidateFunction } from 'ajv';
import type { Finding } from '../../api/finding.ts';
import { isObject, type Fields } from '../../api/json.ts';
import { isOurKind, KINDS } from '../../api/kinds.ts';
import { API_VERSION, GROUP } from '../../api/names.ts';
import { WORKLOAD_KINDS } from '../../coredns/objects.ts';
import { quote } from '../../dns/parsed.ts';
import { apiVersionsOf, SOURCE_WATCHES } from '../../sources/registry.ts';
import { didYouMean, nearest } from '../../text/wording.ts';

const textOf = (value: unknown) => (typeof value === 'string' ? value.slice(0, 100) : '');
const groupOf = (apiVersion: string) => apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));

export const isOurs = ({ kind, apiVersion }: Fields): boolean => isOurKind(kind) && apiVersion === API_VERSION;

const TELLING_FIELDS = ['dnsZoneRef', 'respPersonEmail', 'corednsCM', 'corednsDeployment'];

/** What is wrong with the kind or apiVersion of an object that was meant to be ours. */
export function nearMiss(object: Fields): Finding[] {
  const [kind, apiVersion] = [textOf(object.kind), textOf(object.apiVersion)];
  const names = Object.keys(KINDS);
  const similar = nearest(kind, names, /^dns/i.test(kind) ? 2 : 1);
  const group = groupOf(apiVersion) || apiVersion;
  const ourGroup = /monkale/i.test(group) || nearest(group, [GROUP], 3) !== undefined;
  // Other projects have a DNSRecord or a DNSZone too, in groups of their own.
  const { spec } = object;
  const ourFields = isObject(spec) && TELLING_FIELDS.some((field) => field in spec);
  const meant =
    ourGroup || (similar !== undefined && (!group.includes('.') || group.includes('zonewarden') || ourFields));
  if (!meant && !(ourFields && kind === '')) return [];

  const wrong = (value: string, fix: string) => `${value ? `${quote(value)} is not known` : 'is missing'}. ${fix}`;
  const guess = didYouMean(similar) ?? `Use one of ${names.join(', ')}`;
  return [
    ...(apiVersion === API_VERSION
      ? []
      : [{ field: 'apiVersion', message: wrong(apiVersion, `Write "${API_VERSION}"`) }]),
    ...(isOurKind(kind) ? [] : [{ field: 'kind', message: wrong(kind, guess) }]),
  ];
}

/** Our name for each kind, by its group and its name in the API. */
const KNOWN = new Map<string, string>([
  ['/ConfigMap', 'ConfigMap'],
  ['/Namespace', 'Namespace'],
  ...WORKLOAD_KINDS.map((kind) => [`apps/${kind}`, kind] as const),
  ...SOURCE_WATCHES.flatMap((watch) =>
    apiVersionsOf(watch).map((version) => [`${groupOf(version)}/${watch.apiKind ?? watch.kind}`, watch.kind] as const),
  ),
]);

const string = { type: 'string' };
const strings = { type: 'object', additionalProperties: string };
const array = (items: object) => ({ type: 'array', items });
const record = (required: object, optional: object = {}) => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const source = record({ name: string }, { items: array(record({ key: string, path: string })) });
const volume = record(
  { name: string },
  { configMap: source, projected: record({}, { sources: array(record({}, { configMap: source })) }) },
);
const keyRef = record({}, { configMapKeyRef: record({ name: string, key: string }) });
const container = record(
  { name: string },
  {
    ...{ image: string, workingDir: string, command: array(string), args: array(string) },
    env: array(record({ name: string }, { value: string, valueFrom: keyRef })),
    envFrom: array(record({}, { prefix: string, configMapRef: record({ name: string }) })),
    resources: record({}, { limits: record({}) }),
    volumeMounts: array(record({ name: string, mountPath: string }, { subPath: string })),
    volumeDevices: array(record({ name: string, devicePath: string })),
  },
);
const podSpec = record({ containers: array(container) }, { initContainers: array(container), volumes: array(volume) });
const metadata = record(
  { name: string },
  { namespace: string, labels: strings, annotations: strings, ownerReferences: array(record({})) },
);
const SHAPE = {
  ...record({ metadata }, { data: strings }),
  if: record({ kind: { enum: WORKLOAD_KINDS } }),
  then: record({ spec: record({ template: record({ spec: podSpec }) }) }),
};
let hasShape: ValidateFunction | undefined;

/** The API server drops fields that are null. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([name, field]) => [name, withoutNulls(field)]));
}

/** One of Kubernetes' own objects that the rules read. One that is not whole, such as a patch, is left aside. */
export function informing(object: Fields): Fields | undefined {
  const kind = KNOWN.get(`${groupOf(textOf(object.apiVersion))}/${textOf(object.kind)}`);
  if (kind === undefined) return undefined;
  const whole = withoutNulls({ ...object, kind }) as Fields;
  hasShape ??= new Ajv({ meta: false, validateSchema: false }).compile(SHAPE);
  return hasShape(whole) ? whole : undefined;
}
