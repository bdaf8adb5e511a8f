// How far a zone has got on its way to the pods. Pure.
import type { State } from '../../api/conditions.ts';
import type { DNSConnector } from '../../api/connector.ts';
import { keyOf } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import type { ZoneArtifact } from '../../zone/artifact.ts';
import type { ConnectorView } from '../connector/reconcile.ts';

export type Delivery =
  /** Nothing serves it. */
  | { off: State; serial?: undefined }
  | {
      off?: undefined;
      /** What every ready replica has at least, if each has told. */
      serial: number | undefined;
      /** Every ready replica runs the Corefile that was written for the zone as it is now. */
      loaded: boolean;
      /** Every ready replica runs a Corefile that was right at this time. */
      corefileAsOf?: number;
      /** Of an overlay: every ready replica's view takes the names of this serial. */
      viewSerial?: number;
      /** None of the servers that it forwards to answers. */
      silent?: boolean;
      /** A replica has this serial, which is not of a version of ours: it is from before a restore, or an edit. */
      foreignSerial?: number;
    };

export interface DeliveryFacts {
  connector: DNSConnector | undefined;
  view: ConnectorView | undefined;
  /** The connector has a pass to come, which may change the Corefile. */
  busy: boolean;
}

const pending = (message: string): Delivery => ({ off: { reason: 'Pending', message } });

/** Undefined while the connector has had no pass. */
export function deliveryOf(
  zone: DNSZone,
  artifact: ZoneArtifact | undefined,
  { connector, view, busy }: DeliveryFacts,
): Delivery | undefined {
  const name = zone.spec.connectorName;
  if (!name) return pending('The zone has no connectorName, so nothing serves it.');
  if (!connector || connector.metadata.deletionTimestamp)
    return pending(`There is no DNSConnector ${name}, so nothing serves the zone.`);
  if (!view) return undefined;
  const { obstacle, withheld, served } = view.outcome;
  if (obstacle) return pending(`DNSConnector ${name} is not attached. Its status says why.`);
  const off = withheld.get(keyOf(zone));
  if (off) return { off };

  if (!artifact || served.get(keyOf(zone))?.domain !== artifact.domain) return { serial: undefined, loaded: false };
  return progressIn(view, artifact, busy);
}

function progressIn({ fleet, loaded }: ConnectorView, artifact: ZoneArtifact, busy: boolean): Delivery {
  const { ready, starting, forwarders } = fleet;
  const { domain, proof } = artifact;
  const serials = ready.flatMap(
    (replica) => (proof ? replica.serials.get(domain) : replica.hasRevision ? artifact.serial : undefined) ?? [],
  );
  const allHaveTold = serials.length > 0 && serials.length === ready.length;
  const highest = Math.max(...serials);
  if (allHaveTold && highest > artifact.serial) return { serial: 0, loaded: false, foreignSerial: highest };
  if (starting.length > 0) return { serial: undefined, loaded: false };
  return {
    serial: allHaveTold ? Math.min(...serials) : undefined,
    corefileAsOf: loaded.asOf,
    viewSerial: loaded.views.get(domain),
    silent: forwarders.isSilent(domain),
    loaded: !busy && ready.every(({ hasRevision }) => hasRevision),
  };
}
