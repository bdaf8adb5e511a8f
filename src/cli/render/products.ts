// The files that the agent would write.
import type { DNSConnector } from '../../api/connector.ts';
import { keyOf } from '../../api/names.ts';
import { withBlocks } from '../../coredns/blocks.ts';
import { IMPORT_KEY } from '../../coredns/config.ts';
import { fewestOverrides } from '../../coredns/overrides.ts';
import { zoneFileName } from '../../coredns/slots.ts';
import { oldestVersion } from '../../coredns/version.ts';
import { pluginsToInherit } from '../../rules/inherit.ts';
import { planZone, type GoodPlan } from '../../rules/plan.ts';
import { reviewStored } from '../../rules/review.ts';
import type { Inventory } from '../../store/inventory.ts';
import { overrideOfLine } from '../../zone/overlay.ts';
import { UsageError } from '../usage.ts';

export interface Product {
  /** Made of names that were checked, so it stays under any folder. */
  path: string;
  text: string;
}

function blocksOf(connector: DNSConnector, plans: GoodPlan[], inventory: Inventory): Product[] {
  const [target, config] = [inventory.target(connector), inventory.config(connector)];
  if (!target.ok || !config.ok || reviewStored(connector, inventory).problems.length > 0) return [];
  const content = {
    zones: plans.flatMap(({ blocks }) => blocks),
    plugins: connector.spec.corednsZoneEnaledPlugins ?? [],
  };
  const overlays = plans.filter(({ overlay }) => overlay);
  const set = {
    ...content,
    mountDir: target.value.mountDir,
    views: oldestVersion(target.value).hasViews,
    inherit: pluginsToInherit(connector, content, config.value),
    overrides: new Map(overlays.map(({ domain, lines }) => [domain, fewestOverrides(lines.map(overrideOfLine))])),
  };
  const blocks = withBlocks('', set, { ...config.value, elsewhere: [] });
  if (!blocks.ok) throw new UsageError(`DNSConnector "${keyOf(connector)}": ${blocks.problems.join()}`);
  return [{ path: `${keyOf(connector)}/${IMPORT_KEY}`, text: blocks.value }];
}

/** The same manifests always give the same files, so serials are the lowest allowed and not the time. */
export function productsOf(inventory: Inventory): Product[] {
  const products: Product[] = [];
  const attached = new Map<DNSConnector, GoodPlan[]>();
  for (const connector of inventory.connectors())
    if (!connector.metadata.deletionTimestamp) attached.set(connector, []);
  for (const zone of inventory.zones()) {
    const plan = planZone(zone, inventory);
    if (!plan.ok) continue;
    const { namespace, name } = zone.metadata;
    const { connectorName, minimumSerial } = zone.spec;
    const connector = inventory.connector(namespace, connectorName ?? '');
    if (connector) attached.get(connector)?.push(plan);
    // No object can be named with an underscore.
    const folder = connectorName || `_pending/${name}`;
    products.push({
      path: `${namespace}/${folder}/${zoneFileName(plan.domain)}`,
      text: plan.render(minimumSerial || 1),
    });
  }
  for (const [connector, plans] of attached) products.push(...blocksOf(connector, plans, inventory));
  return products.sort((a, b) => (a.path < b.path ? -1 : 1));
}
