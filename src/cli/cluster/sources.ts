// The objects that zones take names from.
import type { DNSZone } from '../../api/zone.ts';
import { hasStatus } from '../../kube/transport.ts';
import { watchesFor, type SourceObject } from '../../sources/registry.ts';
import type { Session } from './session.ts';

export interface ReadSources {
  objects: SourceObject[];
  /** One for each kind that we may not list. */
  notes: string[];
}

export async function readSources({ client }: Session, zones: readonly DNSZone[]): Promise<ReadSources> {
  const kinds = zones.flatMap(({ spec }) => (Array.isArray(spec.sources) ? spec.sources : []));
  const lists = await Promise.all(
    watchesFor(kinds).map(async ({ kind, plural }) => {
      try {
        return await client.list<SourceObject>(kind);
      } catch (error) {
        // A kind whose CRD is missing has no objects.
        if (hasStatus(error, 404)) return [];
        if (!hasStatus(error, 403)) throw error;
        return `You may not list ${plural} cluster-wide, so the objects of that kind are left out.`;
      }
    }),
  );
  return {
    objects: lists.filter((list) => typeof list !== 'string').flat(),
    notes: lists.filter((list) => typeof list === 'string'),
  };
}
