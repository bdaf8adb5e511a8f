// The arguments of the plugins that people put in a zone's block. A wrong one keeps CoreDNS from starting.
import { quote } from '../../dns/parsed.ts';
import { aliasTargets } from './detours.ts';
import {
  anyCase,
  checkOptions,
  checkWords,
  duration,
  integer,
  isAddress,
  network,
  oneOf,
  pattern,
  queryType,
  rcode,
  simple,
  splitHostPort,
  zone,
  type Check,
  type Synopsis,
  type Value,
} from './syntax.ts';

const logClass = oneOf('success', 'denial', 'error', 'all');

export const checkLog: Check = (log, report) => {
  const hasFormat = log.words.at(-1)?.includes('{') ?? false;
  const names = hasFormat ? log.words.slice(0, -1) : log.words;
  if (hasFormat && names.length === 1) report.problem('a log format needs a name before it, as in: log . "{combined}"');
  checkWords(names, { rest: zone }, report);
  checkOptions(log, { class: { required: [logClass], rest: logClass } }, report);
};

export const checkErrors = simple(
  { optional: [oneOf('stdout')] },
  {
    stacktrace: { newerFrom: 0 },
    consolidate: {
      required: [duration, pattern],
      optional: [oneOf('warning', 'error', 'info', 'debug'), oneOf('show_first')],
      newerFrom: 3,
    },
  },
);

const cidr: Value = { expected: 'a CIDR', test: (word) => word.includes('/') && network.test(word) };

export const checkLoadbalance: Check = (statement, report) => {
  if (statement.words[1] === 'weighted') {
    report.problem('"loadbalance weighted" needs a file of weights, and the pods get only zone files');
    return;
  }
  simple({ optional: [oneOf('round_robin')] }, { prefer: { required: [cidr], rest: cidr, newerFrom: 0 } })(
    statement,
    report,
  );
};

// Listeners share a port without an error, and each then gets some of the other's connections.
const TAKEN_PORTS = new Map(Object.entries({ 53: 'DNS', 8080: 'the health plugin', 8181: 'the ready plugin' }));
const listenAddress: Value = {
  expected: 'an address that every pod has, such as :9153',
  test(word) {
    const { host, port = '' } = splitHostPort(word) ?? {};
    return /^(|localhost|0\.0\.0\.0|127\.0\.0\.1|::)$/.test(host ?? '?') && integer(1, 65535).test(port);
  },
};

export const checkPrometheus: Check = (statement, report) => {
  simple({ optional: [listenAddress] }, { runtime_metrics: { newerFrom: 0 } })(statement, report);
  const owner = TAKEN_PORTS.get(splitHostPort(statement.words[1] ?? '')?.port ?? '');
  if (owner)
    report.problem(`that port belongs to ${owner}. Use the address of the Corefile's prometheus, such as :9153`);
};

const MAX_UPSTREAMS = 15;
const upstream: Value = {
  expected: 'an IP address, with an optional dns:// or tls:// and port, or /etc/resolv.conf',
  test(word) {
    const address = word.replace(/^(dns|tls):\/\//, '');
    const { host = '', port = '' } = splitHostPort(address) ?? {};
    return word === '/etc/resolv.conf' || isAddress(address) || (isAddress(host) && integer(1, 65535).test(port));
  },
};
const failure: Value = { ...rcode, test: (word) => rcode.test(word) && word.toUpperCase() !== 'NOERROR' };
const FORWARD_OPTIONS: Record<string, Synopsis> = {
  except: { required: [zone], rest: zone },
  force_tcp: {},
  prefer_udp: {},
  expire: { required: [duration] },
  max_fails: { required: [integer(0)] },
  max_concurrent: { required: [integer(0)] },
  // With arguments it reads files, which we cannot know to be there.
  tls: {},
  tls_servername: { required: [zone] },
  policy: { required: [oneOf('random', 'round_robin', 'sequential')] },
  health_check: { required: [duration], optional: [{ ...oneOf('no_rec'), open: true }] },
  next: { required: [rcode], rest: rcode, newerFrom: 0 },
  failover: { required: [failure], rest: failure, newerFrom: 0 },
  failfast_all_unhealthy_upstreams: { newerFrom: 0 },
  max_connect_attempts: { required: [integer(0)], newerFrom: 0 },
  max_idle_conns: { required: [integer(0)], newerFrom: 0 },
};

export const checkForward: Check = (statement, report) => {
  simple({ required: [zone, upstream], rest: upstream }, FORWARD_OPTIONS)(statement, report);
  const upstreams = statement.words.slice(2);
  // A pod's resolv.conf has up to three servers.
  const count = upstreams.reduce((sum, word) => sum + (word.startsWith('/') ? 3 : 1), 0);
  if (count > MAX_UPSTREAMS) report.problem(`forward takes at most ${MAX_UPSTREAMS} upstreams`);
  if (isAddress(statement.words[1] ?? ''))
    report.problem('forward needs a zone before its upstreams, as in: forward . 192.0.2.1');
};

const action = anyCase(oneOf('allow', 'block', 'filter', 'drop'));
const orAll = (kind: Value): Value => ({ ...kind, test: (word) => word === '*' || kind.test(word) });
const ACL_SECTIONS = new Map(Object.entries({ type: orAll(queryType), net: orAll(network) }));

export const checkAcl: Check = ({ words, body }, report) => {
  checkWords(words, { rest: zone }, report);
  if (words.slice(1).some((word) => action.test(word))) {
    report.problem('the rules of acl go in braces, as in: acl { allow net 10.0.0.0/8 block }');
  }
  for (const rule of body) {
    const [verb = '', ...rest] = rule.words;
    if (!action.test(verb)) report.problem(`${quote(verb)} in acl is not ${action.expected}`);
    if (rule.body.length > 0) report.problem(`${quote(verb)} takes no body`);
    if (verb.toLowerCase() === 'drop') report.newer('"drop"');
    const sections: string[][] = [];
    for (const word of rest) {
      if (sections.length === 0 || ACL_SECTIONS.has(word.toLowerCase())) sections.push([]);
      sections.at(-1)?.push(word);
    }
    for (const section of sections) {
      const [name = ''] = section;
      const kind = ACL_SECTIONS.get(name.toLowerCase());
      if (kind) checkWords(section, { required: [kind], rest: kind }, report);
      else report.problem(`${quote(name)} after ${quote(verb)} is not "type" or "net"`);
    }
  }
};

const fallsThrough = ({ body }: Parameters<Check>[0]) => body.some(({ words }) => words[0] === 'fallthrough');
const ANSWERS_FIRST = 'answers before the zone file does, so a DNSRecord that it matches is not served';

export const checkHosts: Check = (hosts, report) => {
  report.unchecked('the body of hosts');
  if (fallsThrough(hosts)) report.warning(`hosts ${ANSWERS_FIRST}`);
  else report.problem('hosts would answer every query in place of the zone. Add "fallthrough" to its body');
};

export const checkTemplate: Check = (template, report) => {
  checkWords(template.words, { required: [oneOf('IN', 'CH', 'HS', 'ANY'), queryType], rest: zone }, report);
  for (const { words } of template.body) {
    if (words[0] === 'match') checkWords(words, { required: [pattern], rest: pattern }, report);
    else if (!/^(fallthrough|rcode (NOERROR|NXDOMAIN|SERVFAIL|REFUSED))$/.test(words.join(' ')))
      report.unchecked(`the option ${quote(words[0] ?? '')} of template`);
  }
  if (aliasTargets(template).some((target) => target.includes('{{')))
    report.warning(
      'its CNAME target depends on the query, so it cannot be checked for loops. A loop makes CoreDNS recurse until it runs out of memory',
    );
  const selective = fallsThrough(template) && template.body.some(({ words }) => words[0] === 'match');
  if (selective || !['ANY', 'SOA'].includes(template.words[2] ?? '')) report.warning(`template ${ANSWERS_FIRST}`);
  else report.problem('template would answer in place of the zone. Give it "match" and "fallthrough", or another type');
};
