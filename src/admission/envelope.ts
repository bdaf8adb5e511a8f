// The AdmissionReview of admission.k8s.io/v1. Handlers see a request and give a decision, and never see HTTP.
import { isObject } from '../api/json.ts';

const API_VERSION = 'admission.k8s.io/v1';

export interface Request {
  uid: string;
  kind: string;
  operation: string;
  namespace: string;
  dryRun: boolean;
  /** Absent for a DELETE. */
  object: Record<string, unknown> | undefined;
  /** The metadata of what a DELETE would remove. */
  deleted?: Record<string, unknown>;
}

export interface Decision {
  refusal?: string;
  warnings?: string[];
  patch?: readonly object[];
}

export type Handler = (request: Request) => Decision | Promise<Decision>;

export function readReview(body: unknown): Request | undefined {
  if (!isObject(body) || body.apiVersion !== API_VERSION || body.kind !== 'AdmissionReview' || !isObject(body.request))
    return undefined;
  const { uid, kind, operation, namespace, dryRun, object, oldObject } = body.request;
  if (typeof uid !== 'string' || typeof operation !== 'string' || !isObject(kind) || typeof kind.kind !== 'string')
    return undefined;
  const hasObject = isObject(object) && isObject(object.metadata);
  if (!hasObject && (operation === 'CREATE' || operation === 'UPDATE')) return undefined;
  return {
    uid,
    kind: kind.kind,
    operation,
    namespace: typeof namespace === 'string' ? namespace : '',
    dryRun: dryRun === true,
    object: hasObject ? object : undefined,
    deleted:
      operation === 'DELETE' && isObject(oldObject) && isObject(oldObject.metadata) ? oldObject.metadata : undefined,
  };
}

export function writeReview(uid: string, { refusal, warnings, patch }: Decision): object {
  return {
    apiVersion: API_VERSION,
    kind: 'AdmissionReview',
    response: {
      uid,
      allowed: refusal === undefined,
      status: refusal === undefined ? undefined : { code: 400, message: refusal },
      // The API server drops a warning that holds a control character.
      warnings: warnings?.length ? warnings.map((warning) => warning.replace(/\p{Cc}+/gu, ' ')) : undefined,
      ...(patch?.length
        ? { patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') }
        : {}),
    },
  };
}
