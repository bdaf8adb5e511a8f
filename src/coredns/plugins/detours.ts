// What a connector's `rewrite`, `template` and `hosts` lines do to a query before and after the zone file sees it.
import { RE2JS } from 're2js';
import { isAtOrUnder, type Name } from '../../dns/name.ts';
import { readLine, writeStatement, type Statement } from './line.ts';
import { isAddress, pattern } from './syntax.ts';

/** `line` is the index of the entry, which the message of a finding names. */
export interface Detour {
  line: number;
  plugin: string;
}

export interface Route {
  /** The name that the zone file is asked for. */
  name: Name;
  /** The line that changes the name, or that answers in the zone file's place. */
  taken?: Detour;
  /** A line has answered, with CNAME records to these names, which CoreDNS then looks up. */
  answered?: Name[];
  /** What becomes of the target of a CNAME in the answer. CoreDNS looks that up too. */
  retarget: ((target: Name) => Name | undefined)[];
}

const absolute = (name: string): Name => (name.endsWith('.') ? name : `${name}.`).toLowerCase();
const compile = (text: string) => (pattern.test(text) ? RE2JS.compile(text) : undefined);
const rowsOf = ({ body }: Statement, option: string) =>
  body.filter(({ words }) => words[0] === option).flatMap(({ words }) => words.slice(1));

/** The targets of a template's CNAME answers, as typed. */
export const aliasTargets = (template: Statement): string[] =>
  rowsOf(template, 'answer').flatMap((answer) => /\sCNAME\s+(\S.*)$/i.exec(answer)?.[1]?.trim() ?? []);

/** `[MATCH] FROM TO`. Only in a rule for names is a suffix made absolute. */
function renaming(words: string[], forNames: boolean): (name: Name) => Name | undefined {
  const [match, from = '', to = ''] =
    words.length > 2 ? [words[0]?.toLowerCase(), ...words.slice(1)] : ['exact', ...words];
  const [old, fresh] = [from, to].map((word) =>
    match === 'exact' || (forNames && match === 'suffix') ? absolute(word) : word.toLowerCase(),
  ) as [string, string];
  if (match === 'exact') return (name) => (name === old ? fresh : undefined);
  if (match === 'prefix') return (name) => (name.startsWith(old) ? fresh + name.slice(old.length) : undefined);
  if (match === 'suffix') return (name) => (name.endsWith(old) ? name.slice(0, -old.length) + fresh : undefined);
  if (match === 'substring') return (name) => (name.includes(old) ? name.split(old).join(fresh) : undefined);
  const regex = compile(forNames ? from : old);
  return (name) => {
    const found = regex?.matcher(name);
    if (!found?.find()) return undefined;
    return absolute(
      fresh.replace(/\{(\d+)\}/g, (all, group: string) =>
        Number(group) <= found.groupCount() ? (found.group(Number(group)) ?? '') : all,
      ),
    );
  };
}

/** Says whether the plugin's later lines are skipped. */
type Rule = (route: Route, type: string) => boolean;

function rewriteRule({ words, body }: Statement, taken: Detour): Rule {
  const all = [...words.slice(1), ...body.flatMap((row) => row.words)];
  const [mode, kind = '', ...rest] = /^(continue|stop)$/i.test(all[0] ?? '') ? all : ['stop', ...all];
  const stops = mode?.toLowerCase() === 'stop';
  const rename = renaming(rest.slice(0, 3), kind.toLowerCase() === 'name');
  if (kind.toLowerCase() === 'cname') return (route) => route.retarget.push(rename) > 0 && stops;
  // Whether a rule of another kind ends the search is not followed, so more is taken to happen than may.
  if (kind.toLowerCase() !== 'name') return () => false;
  return (route) => {
    const name = rename(route.name);
    if (name !== undefined && name !== route.name) Object.assign(route, { name, taken });
    return name !== undefined && stops;
  };
}

function templateRule(template: Statement, taken: Detour): Rule {
  const [, queryClass = '', queryType = '', ...zones] = template.words;
  const patterns = rowsOf(template, 'match').map(compile);
  const fallsThrough = template.body.some(({ words }) => words[0] === 'fallthrough');
  const targets = aliasTargets(template);
  return (route, type) => {
    const { name } = route;
    if (!['IN', 'ANY'].includes(queryClass) || ![type, 'ANY'].includes(queryType)) return false;
    if (zones.length > 0 && !zones.some((zone) => isAtOrUnder(name, absolute(zone)))) return false;
    const matches = patterns.length === 0 || patterns.some((regex) => regex?.matcher(name).find());
    if (!matches && fallsThrough) return false;
    const filled = targets.map((target) => target.replace(/\{\{\s*\.Name\s*\}\}/g, name));
    const followed = matches && (type === 'A' || type === 'AAAA');
    Object.assign(route, {
      taken,
      answered: followed ? filled.filter((target) => !target.includes('{{')).map(absolute) : [],
    });
    return true;
  };
}

function hostsRule({ body }: Statement, taken: Detour): Rule {
  const names = new Set(
    body.flatMap(({ words: [first = '', ...rest] }) => (isAddress(first) ? rest.map(absolute) : [])),
  );
  return (route, type) => {
    const answers = (type === 'A' || type === 'AAAA') && names.has(route.name);
    if (answers) Object.assign(route, { taken, answered: [] });
    return answers;
  };
}

const RULES = { rewrite: rewriteRule, template: templateRule, hosts: hostsRule };

/** The lines of one connector that send a query elsewhere. */
export class Detours {
  /** The names from which the templates' own loops would start. */
  readonly fixedTargets: { line: number; target: Name }[];
  /** A line makes CoreDNS look another name up, which it does without a limit. */
  readonly recurses: boolean;
  private readonly rules: Rule[][];

  private constructor(
    readonly lines: readonly string[],
    statements: [Statement, number][],
  ) {
    const named = (plugin: string) => statements.filter(([{ words }]) => words[0] === plugin);
    this.rules = Object.entries(RULES).map(([plugin, rule]) =>
      named(plugin).map(([statement, line]) => rule(statement, { line, plugin })),
    );
    const targets = named('template').flatMap(([template, line]) =>
      aliasTargets(template).map((target) => ({ line, target })),
    );
    this.fixedTargets = targets
      .filter(({ target }) => !target.includes('{{'))
      .map(({ line, target }) => ({ line, target: absolute(target) }));
    this.recurses =
      targets.length > 0 || named('rewrite').some(([rule]) => /\bcname\b/i.test(writeStatement(rule).join()));
  }

  /** Undefined if there are none, as is usual. */
  static of(lines: readonly string[]): Detours | undefined {
    const statements = lines.flatMap((text, line): [Statement, number][] => {
      const read = readLine(text);
      return read.ok && read.value && Object.hasOwn(RULES, read.value.words[0] ?? '') ? [[read.value, line]] : [];
    });
    return statements.length > 0 ? new Detours(lines, statements) : undefined;
  }

  /** Plugins run in a fixed order, whatever that of their lines. */
  route(name: Name, type: string): Route {
    const route: Route = { name, retarget: [] };
    for (const rules of this.rules) if (!route.answered) rules.some((rule) => rule(route, type));
    return route;
  }
}
