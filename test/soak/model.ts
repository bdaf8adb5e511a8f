// What the cluster must answer, given what was applied. It shares no code with the product.
import { kubeadmCorefile } from '../support/cluster.ts';

export const ZONES = { lab: 'lab.example', team: 'team.lab.example', shop: 'shop.example' };
export type ZoneName = keyof typeof ZONES;
/** Some of these fall under another zone, or under the user's own block. */
export const HOSTS = ['www', 'api', 'www.team', 'one.ad'];
export const UPSTREAM = '198.51.100.1';
const OWN_BLOCK = { domain: 'ad.lab.example', address: '198.51.100.2' };

const isUnder = (name: string, domain: string) => `.${name}`.endsWith(`.${domain}`);
const answering = (domain: string, address: string) => [
  `template IN A ${domain} {`,
  `  answer "{{ .Name }} 1 IN A ${address}"`,
  '}',
];

export class Model {
  connector = true;
  ownBlock = false;
  /** Makes each text of the Corefile a new one. */
  edits = 0;
  readonly zones = new Set<ZoneName>(['lab']);
  /** The zones that are overlays, when they exist. */
  readonly overlays = new Set<ZoneName>(['shop']);
  /** Addresses by `host zone`. */
  readonly records = new Map<string, string>();

  get corefile(): string {
    const extra = [...answering('example', UPSTREAM), ...answering(`edit-${this.edits}.test`, UPSTREAM)];
    const own = [`${OWN_BLOCK.domain}:53 {`, ...answering(OWN_BLOCK.domain, OWN_BLOCK.address), '}', ''];
    return kubeadmCorefile({ reload: '2s 1s', lameduck: false, extra }) + (this.ownBlock ? own.join('\n') : '');
  }

  get names(): string[] {
    return [...new Set(Object.values(ZONES).flatMap((domain) => HOSTS.map((host) => `${host}.${domain}`)))];
  }

  /** An address, or NXDOMAIN. */
  answer(name: string): string {
    const taker = this.#taker(name);
    if (taker === 'own block') return OWN_BLOCK.address;
    if (!taker) return UPSTREAM;
    return this.records.get(`${name.slice(0, -ZONES[taker].length - 1)} ${taker}`) ?? 'NXDOMAIN';
  }

  state(host: string, zone: ZoneName): string[] {
    if (!this.zones.has(zone)) return ['Pending'];
    // With nothing served, a record may still be known to be hidden.
    if (!this.connector) return ['Pending', 'Degraded'];
    return this.#taker(`${host}.${ZONES[zone]}`) === zone ? ['Ready'] : ['Degraded'];
  }

  #taker(name: string): ZoneName | 'own block' | undefined {
    if (this.ownBlock && isUnder(name, OWN_BLOCK.domain)) return 'own block';
    const holding = [...this.zones].filter((zone) => this.connector && isUnder(name, ZONES[zone]));
    const takes = (zone: ZoneName) =>
      !this.overlays.has(zone) || this.records.has(`${name.slice(0, -ZONES[zone].length - 1)} ${zone}`);
    return holding.filter(takes).sort((a, b) => ZONES[b].length - ZONES[a].length)[0];
  }
}
