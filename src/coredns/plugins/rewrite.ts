import { quote } from '../../dns/parsed.ts';
import { anyCase, anything, checkWords, groupCount, integer, oneOf, pattern, queryType, rcode } from './syntax.ts';
import type { Check, LineReport, Value } from './syntax.ts';

type Rule = (words: string[], report: LineReport) => void;

const match = anyCase(oneOf('exact', 'prefix', 'suffix', 'substring', 'regex'));
const queryClass = anyCase(oneOf('IN', 'CH', 'HS', 'CS', 'NONE', 'ANY'));
const anyRcode: Value = { ...rcode, test: (word) => rcode.test(word) || integer(0, 23).test(word) };
const ttl: Value = {
  expected: 'a number of seconds, or a range such as 30-300',
  test(word) {
    const [low = '', high, ...more] = word.split('-');
    if (high === undefined) return integer(0).test(low);
    return word !== '-' && more.length === 0 && integer(0).test(low || '0') && integer(Number(low)).test(high || low);
  },
};

function checkReplacement(from: string, to: string, report: LineReport): void {
  const groups = groupCount(from);
  const used = new Set(to.match(/\{(?:100|[1-9]?\d)\}/g)).size;
  if (groups === undefined) report.problem(`${quote(from)} is not ${pattern.expected}`);
  else if (used > groups) report.problem(`${quote(to)} uses ${used} groups, and ${quote(from)} has ${groups}`);
}

/** `RULE [MATCH] NAME VALUE...` */
function checkMatch(words: string[], values: Value[], report: LineReport): void {
  const explicit = words.length > values.length + 2;
  const name = explicit && words[1]?.toLowerCase() === 'regex' ? pattern : anything;
  checkWords(words, { required: [...(explicit ? [match] : []), name, ...values] }, report);
}

function checkAnswers(words: string[], report: LineReport): void {
  if (words[0] !== 'answer') {
    report.problem(`${quote(words[0] ?? '')} is too many. Only "answer" rules may follow`);
    return;
  }
  const kinds = new Set<string>();
  for (let at = 0; at < words.length;) {
    if (words[at] === 'answer') at++;
    const [kind = '', from, to] = words.slice(at, at + 3);
    kinds.add(kind);
    at += kind === 'auto' ? 1 : 3;
    if (kind === 'auto') continue;
    if (!['name', 'value'].includes(kind) || from === undefined || to === undefined) {
      report.problem('"answer" must be followed by "auto", "name FROM TO" or "value FROM TO"');
      return;
    }
    checkReplacement(from, to, report);
  }
  if (kinds.has('auto') && kinds.has('name')) report.problem('"answer auto" and "answer name" exclude each other');
}

const nameRule: Rule = (words, report) => {
  const head = words.slice(0, 4);
  checkMatch(head, [anything], report);
  const [kind = '', from = '', to = ''] = head.length === 4 ? head.slice(1) : ['exact', ...head.slice(1)];
  if (kind.toLowerCase() === 'regex' && pattern.test(from)) checkReplacement(from, to, report);
  // An exact rule also rewrites the answer back, for which CoreDNS compiles its target.
  if (kind.toLowerCase() === 'exact') checkReplacement(`${to.toLowerCase().replace(/\.$/, '')}.`, from, report);
  if (words.length > 4) checkAnswers(words.slice(4), report);
};

const optionCode: Value = {
  expected: 'an option code such as 0xffee',
  test: (word) => /^0x[\da-f]{1,4}$/i.test(word) || integer(0, 65535).test(word),
};
const optionData: Value = {
  expected: 'text, 0x and pairs of hex digits, or a variable such as {client_ip}',
  test(word) {
    if (word.startsWith('0x')) return /^0x([\da-fA-F]{2})*$/.test(word);
    const variable = /^\{(qname|qtype|client_ip|client_port|protocol|server_ip|server_port|[\w-]+\/[\w-]+)\}$/;
    return !word.startsWith('{') || variable.test(word);
  },
};
const EDNS0_VALUES = new Map(
  Object.entries({ local: [optionCode, optionData], nsid: [], subnet: [integer(0, 32), integer(0, 128)] }),
);

const edns0Rule: Rule = (words, report) => {
  const [, kind = '', action = ''] = words.map((word) => word.toLowerCase());
  const values = EDNS0_VALUES.get(kind) ?? [];
  const head = [anyCase(oneOf(...EDNS0_VALUES.keys())), anyCase(oneOf('set', 'append', 'replace', 'unset'))];
  if (action === 'unset') {
    checkWords(words, { required: [...head, ...(kind === 'local' ? [optionCode] : [])], newerFrom: 2 }, report);
    if (kind === 'nsid') report.problem('removing the NSID option would hide which Corefile a pod runs');
  } else {
    const required = [...head, ...values];
    if (words[required.length] === 'revert') report.problem('"revert" must come after all the values');
    checkWords(words, { required, optional: [oneOf('revert')], newerFrom: required.length + 1 }, report);
  }
};

const RULES = new Map<string, Rule>(
  Object.entries({
    name: nameRule,
    edns0: edns0Rule,
    type: (words, report) => checkWords(words, { required: [anyCase(queryType), anyCase(queryType)] }, report),
    class: (words, report) => checkWords(words, { required: [queryClass, queryClass] }, report),
    ttl(words, report) {
      checkMatch(words, [ttl], report);
      if (words.at(-1)?.includes('-')) report.newer('a range of TTLs');
    },
    cname(words, report) {
      checkMatch(
        words.map((word) => word.toLowerCase()),
        [anything],
        report,
      );
      report.newer('"rewrite cname"');
      report.warning(
        'records are checked for loops through this rule, but CNAMEs from other servers cannot be. A loop makes CoreDNS recurse until it runs out of memory',
      );
    },
    rcode(words, report) {
      checkMatch(words, [anyRcode, anyRcode], report);
      report.newer('"rewrite rcode"');
    },
  } satisfies Record<string, Rule>),
);

export const checkRewrite: Check = ({ words, body }, report) => {
  if ((words.length > 2 && body.length > 0) || body.some((row) => row.body.length > 0)) {
    report.problem('a rewrite rule stands either on the line or in one body');
    return;
  }
  const all = [...words.slice(1), ...body.flatMap((row) => row.words)];
  const [kind = '', ...rest] = /^(continue|stop)$/i.test(all[0] ?? '') ? all.slice(1) : all;
  const rule = RULES.get(kind.toLowerCase());
  if (rule) rule([kind, ...rest], report);
  else report.problem(`a rewrite rule starts with one of ${[...RULES.keys()].join(', ')}, and not ${quote(kind)}`);
};
