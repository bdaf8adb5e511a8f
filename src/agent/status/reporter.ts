// When each status is looked at and written. What it says is decided in the files beside this one.
import { isReady } from '../../api/conditions.ts';
import { keyOf, splitKey } from '../../api/names.ts';
import type { DNSZone } from '../../api/zone.ts';
import { monotonic } from '../../runtime/clock.ts';
import type { ConnectorReconciler } from '../connector/reconcile.ts';
import { pauseOf } from '../migration/old-operator.ts';
import { workOn, type Io, type QueueStates, type Work } from '../work.ts';
import type { PublishedZone, ZoneReconciler } from '../zone/reconcile.ts';
import { connectorReport } from './connector.ts';
import { deliveryOf, type Delivery } from './delivery.ts';
import { GracePeriod } from './grace-period.ts';
import { ON_ITS_WAY, READY, recordReport, says, valueSummaryOf, zonelessReport } from './record.ts';
import type { StatusWriter } from './writer.ts';
import { quietMsOf, zoneFields, zoneState } from './zone.ts';

/** Up to this many writes are someone waiting, and go first. More are a bulk change. */
const FEW = 20;
/** While records keep arriving, bulk status writes slow to one in this time, and leave the API server to the records. */
const BULK_PAUSE_MS = 250;

export interface ReporterParts {
  zones: Pick<ZoneReconciler, 'published' | 'outgrow' | 'routed' | 'proved' | 'edits'>;
  connectors: Pick<ConnectorReconciler, 'view'>;
  writer: StatusWriter;
  queues: QueueStates;
}

interface Notes {
  grace: GracePeriod;
  /** What a zone was last told of its delivery, so that only news costs a pass. */
  told?: string;
  awaitsCorefile?: boolean;
  writtenAt?: number;
}

export class Reporter {
  /** By what the reconcilers hold of a zone or a connector, so that they go when that does. */
  private readonly notes = new WeakMap<object, Notes>();

  constructor(
    private readonly io: Io,
    private readonly parts: ReporterParts,
  ) {}

  /** How long the next write that nobody waits for should be put off. */
  get bulkDelayMs(): number {
    const { queues, zones } = this.parts;
    return queues['record-status'].backlog > FEW && monotonic() - zones.edits.at < BULK_PAUSE_MS ? BULK_PAUSE_MS : 0;
  }

  /** Has status looked at for the connector, and for each of its zones that has news. */
  *announce(key: string): Generator<Work> {
    const connector = this.io.inventory.connector(...splitKey(key));
    if (!connector) return;
    for (const zone of this.io.inventory.zonesOf(connector)) {
      const { published, delivery } = this.progressOf(zone) ?? {};
      if (!published || !delivery) continue;
      if (!delivery.off && delivery.foreignSerial && published.artifact)
        yield* this.parts.zones.outgrow(connector, published.artifact.domain, delivery.foreignSerial);
      const notes = this.notesOf(published);
      const news = [
        connector.metadata.uid,
        delivery.off?.message ?? delivery.serial,
        !delivery.off &&
          [published.unproven.size > 0 && delivery.corefileAsOf, delivery.viewSerial, delivery.silent].join(),
      ].join();
      if (notes.told !== news || notes.awaitsCorefile) yield workOn('zone-status', zone);
      notes.told = news;
    }
    yield workOn('connector-status', connector);
  }

  async *connector(key: string): AsyncGenerator<Work> {
    const { inventory, metrics } = this.io;
    const connector = inventory.connector(...splitKey(key));
    const view = connector && this.parts.connectors.view(connector);
    if (!view || connector.metadata.deletionTimestamp || view.outcome.generation !== connector.metadata.generation)
      return;
    const report = connectorReport(connector, view, inventory.target(connector));
    if (!report) return;
    const { state, fields } = report;
    const { grace } = this.notesOf(view);
    if (!state.passing) grace.end();
    const waitMs = state.passing && isReady(connector) ? grace.hold() : 0;
    metrics.staleReplicas.set({ connector: key }, (fields.readyReplicas ?? 0) - (fields.currentReplicas ?? 0));
    metrics.connectorReady.set({ connector: key }, Number(state.reason === 'Active' || waitMs > 0));
    if (waitMs > 0) yield workOn('connector-status', connector, waitMs);
    else await this.parts.writer.write(connector, state, fields);
  }

  async *zone(key: string): AsyncGenerator<Work> {
    const zone = this.io.inventory.zone(...splitKey(key));
    const progress = zone && this.progressOf(zone);
    if (!progress || progress.published.generation !== zone.metadata.generation) return;
    const { published, delivery } = progress;
    yield* this.parts.zones.routed(zone, delivery.off ? Infinity : (delivery.viewSerial ?? 0));
    const state = zoneState(zone, published, delivery);
    const notes = this.notesOf(published);
    notes.awaitsCorefile = state.awaitsCorefile;
    if (!state.passing) notes.grace.end();
    const waitMs = state.passing ? notes.grace.hold(delivery.serial) : 0;
    yield* this.dueRecords(zone, published, delivery, waitMs > 0);
    const holdMs = Math.max(waitMs, (notes.writtenAt ?? -Infinity) + quietMsOf(zone, state) - monotonic());
    if (holdMs > 0) yield workOn('zone-status', zone, holdMs);
    else if (await this.parts.writer.write(zone, state, zoneFields(zone, published, delivery)))
      notes.writtenAt = monotonic();
  }

  async record(key: string): Promise<void> {
    const { inventory, cache } = this.io;
    const record = inventory.record(...splitKey(key));
    if (!record || record.metadata.deletionTimestamp || pauseOf(inventory, record.metadata.namespace)) return;
    const zone = inventory.zoneOf(record);
    const progress = zone && this.progressOf(zone);
    const report = zone
      ? progress &&
        recordReport(record, key, progress.published, progress.delivery, this.parts.zones.edits.isUnplanned(key))
      : !cache.waitingFor() && zonelessReport(record, inventory);
    if (!report) return;
    const { state, line } = report;
    await this.parts.writer.write(record, state, {
      generatedRecord: line,
      valueSummary: valueSummaryOf(record),
      validationPassed: state.reason !== 'Degraded' || line !== undefined,
    });
  }

  /** The zone's records whose status is out of date. `inGrace` leaves out those that are only on their way. */
  private dueRecords(zone: DNSZone, published: PublishedZone, delivery: Delivery, inGrace: boolean): Work[] {
    const { zones, queues } = this.parts;
    const due: string[] = [];
    for (const record of this.io.inventory.recordsOf(zone)) {
      const key = keyOf(record);
      const report = recordReport(record, key, published, delivery, zones.edits.isUnplanned(key));
      if (!report || (inGrace && report.state === ON_ITS_WAY)) continue;
      if (!says(record, report)) due.push(key);
      else if (report.state === READY && published.unproven.has(key)) zones.proved(zone, key);
    }
    const fresh = due.filter((key) => !queues['record-status'].has(key));
    return due.map((key) => ({ queue: 'record-status', key, urgent: fresh.length <= FEW && fresh.includes(key) }));
  }

  private progressOf(zone: DNSZone): { published: PublishedZone; delivery: Delivery } | undefined {
    const { zones, connectors, queues } = this.parts;
    const published = zones.published(zone);
    const connector = this.io.inventory.connector(zone.metadata.namespace, zone.spec.connectorName ?? '');
    const view = connector && connectors.view(connector);
    const busy = connector !== undefined && queues.connector.has(keyOf(connector));
    const delivery = deliveryOf(zone, published?.artifact, { connector, view, busy });
    return published && delivery && { published, delivery };
  }

  private notesOf(owner: object): Notes {
    const notes = this.notes.get(owner) ?? { grace: new GracePeriod() };
    this.notes.set(owner, notes);
    return notes;
  }
}
