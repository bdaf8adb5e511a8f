// Every plugin of a stock CoreDNS from 1.8.4 to 1.15, and what it may do in a zone's block.
import { checkAcl, checkErrors, checkForward, checkHosts, checkLoadbalance } from './arguments.ts';
import { checkLog, checkPrometheus, checkTemplate } from './arguments.ts';
import { checkCache } from './cache.ts';
import { checkRewrite } from './rewrite.ts';
import { duration, integer, simple, type Check } from './syntax.ts';

export interface Plugin {
  /** Why it is not allowed. */
  refusal?: string;
  /** With none, its arguments are left to CoreDNS, and a warning says so. */
  check?: Check;
  needsArguments?: true;
  /** Whether a block may have it more than once. */
  repeats?: true | 'newer';
  /** CoreDNS 1.8.4 lacks it. */
  newer?: true;
  /** It runs after `file`, which answers every query. */
  unreached?: true;
}

const refuse = (names: string, refusal: string) =>
  Object.fromEntries(names.split(' ').map((name) => [name, { refusal }]));

export const PLUGINS = new Map<string, Plugin>(
  Object.entries<Plugin>({
    ...refuse('file nsid reload', 'is set by Zonewarden. Remove it'),
    ...refuse('bind', "is copied from the Corefile's main block. Set it there"),
    ...refuse('transfer', 'is set by Zonewarden. Use spec.transferTo of the DNSZone'),
    ...refuse('root', 'is not needed. Use spec.corednsDeployment.zonefilesMountDir'),
    ...refuse(
      'health ready pprof',
      "serves the whole process, and would clash between blocks. Keep it in the Corefile's main block",
    ),
    ...refuse(
      'debug trace tls quic grpc_server https https3 timeouts multisocket proxyproto shed',
      'changes the listener that the zones share with cluster DNS. Set it in the Corefile',
    ),
    ...refuse(
      'auto secondary dynupdate sign etcd kubernetes k8s_external route53 azure clouddns nomad',
      'is a second source of zone data. Give it a block of its own in the Corefile',
    ),
    ...refuse('view', 'would send some queries past the zone, those that prove it too. Use acl to limit who may ask'),
    ...refuse('on', 'runs commands in the CoreDNS pods. Remove it'),

    acl: { check: checkAcl, repeats: true },
    any: { check: simple({}) },
    autopath: { needsArguments: true },
    bufsize: { check: simple({ optional: [integer(512, 4096)] }) },
    cache: { check: checkCache },
    cancel: {
      check: simple({ optional: [{ ...duration, test: (word) => duration.test(word) && /[1-9]/.test(word) }] }),
    },
    chaos: {},
    dns64: {},
    dnssec: {},
    dnstap: { needsArguments: true, repeats: 'newer' },
    erratic: { unreached: true },
    errors: { check: checkErrors },
    forward: { check: checkForward, repeats: 'newer', unreached: true },
    geoip: { needsArguments: true, newer: true },
    grpc: { needsArguments: true, unreached: true },
    header: { needsArguments: true, newer: true },
    hosts: { check: checkHosts },
    loadbalance: { check: checkLoadbalance },
    local: { check: simple({}) },
    log: { check: checkLog, repeats: true },
    loop: { check: simple({}), unreached: true },
    metadata: {},
    minimal: { check: simple({}) },
    prometheus: { check: checkPrometheus },
    rewrite: { check: checkRewrite, repeats: true },
    siit: { newer: true, needsArguments: true },
    template: { check: checkTemplate, repeats: true },
    tsig: { newer: true },
    whoami: { check: simple({}), unreached: true },
  }),
);
