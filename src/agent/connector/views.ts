// Which names each overlay's view takes: those whose answer every replica is known to have. Pure.
import { fewestOverrides, type Override } from '../../coredns/overrides.ts';
import type { Name } from '../../dns/name.ts';
import type { ZoneArtifact } from '../../zone/artifact.ts';
import type { FleetState } from '../proof/fleet.ts';
import type { Artifacts } from './artifacts.ts';

/** By each overlay's domain, the serial whose names its view takes. */
export type ViewSerials = ReadonlyMap<Name, number>;

function provenSerial({ domain, serial, proof }: ZoneArtifact, { goal, ready }: FleetState): number {
  if (!proof) return serial;
  if (!goal?.proofs.has(domain)) return 0;
  // Pods that we cannot hear must not keep names out for ever.
  const told = ready
    .filter(({ contact, blocked }) => contact !== 'unreachable' && !blocked.has(domain))
    .map(({ serials }) => serials.get(domain) ?? 0);
  return told.some((one) => one > serial) ? 0 : Math.min(serial, ...told);
}

export function viewSerialsOf(before: ViewSerials, artifacts: Artifacts, fleet: FleetState): ViewSerials {
  const overlays = [...artifacts.values()].filter(({ overrides }) => overrides);
  return new Map(overlays.map((one) => [one.domain, Math.max(before.get(one.domain) ?? 0, provenSerial(one, fleet))]));
}

// Every record change of any zone makes a pass.
const known = new WeakMap<ZoneArtifact, { serial: number; overrides: Override[] }>();

export function overridesOf(artifacts: Artifacts, serials: ViewSerials): Map<Name, Override[]> {
  return new Map(
    [...artifacts.values()].flatMap((artifact) => {
      const serial = serials.get(artifact.domain);
      if (serial === undefined) return [];
      let view = known.get(artifact);
      if (view?.serial !== serial) {
        const answered = [...(artifact.overrides ?? [])].flatMap(([key, { from, until }]) =>
          from <= serial && serial < until ? key : [],
        );
        known.set(artifact, (view = { serial, overrides: fewestOverrides(answered) }));
      }
      return [[artifact.domain, view.overrides] as const];
    }),
  );
}
