// One entry of a connector's plugin list, read into words so that nothing of it is ever pasted.
import { fail, ok, quote, type Parsed } from '../../dns/parsed.ts';
import { lex, startsLine, writeWord, type Word } from '../corefile/lexer.ts';
import { attempt } from '../corefile/parser.ts';
import { hasPlaceholder } from '../corefile/placeholders.ts';

export interface Statement {
  words: string[];
  body: Statement[];
}

export const MAX_LINE_LENGTH = 8192;
const MAX_DEPTH = 4;

// CoreDNS wants each option on its own line. In a body that is typed on one line, these words start an option.
const OPTION_WORDS = new Map(
  Object.entries({
    acl: 'allow block filter drop',
    cache: 'success denial prefetch serve_stale serve_stale_policy servfail disable keepttl',
    errors: 'consolidate stacktrace',
    forward: 'except force_tcp prefer_udp expire max_fails tls tls_servername policy health_check max_concurrent',
    hosts: 'fallthrough no_reverse ttl reload',
    log: 'class',
    template: 'match answer additional authority rcode fallthrough',
  }).map(([plugin, words]) => [plugin, words.split(' ')]),
);

function wordProblem({ text, quoted }: Word): string | undefined {
  if (hasPlaceholder(text)) return `${quote(text)} holds an environment placeholder. Write the value itself`;
  if (/[\p{Cc}\p{Cs}]/u.test(text.replaceAll('\t', '')))
    return `${quote(text)} holds a line break or a control character`;
  if (text === '{' || text === '}')
    return quoted ? 'CoreDNS takes a quoted brace for a real one. Remove it' : undefined;
  const glued = text === '{}' || (text.includes('{') !== text.includes('}') && /^[{}]|[{}]$/.test(text));
  return glued && !quoted ? `${quote(text)} has a brace with no space around it` : undefined;
}

/** Splits the only row of a body where the plugin's options begin. */
function splitOptions({ words, body }: Statement): Statement {
  const starters = OPTION_WORDS.get(words[0] ?? '');
  const [only] = body;
  if (!starters || !only || body.length > 1 || only.body.length > 0) return { words, body };
  const rows: Statement[] = [];
  for (const word of only.words) {
    const row = rows.at(-1);
    const isValue = row?.words.length === 1 && row.words[0] === 'disable';
    if (row && (isValue || !starters.includes(word))) row.words.push(word);
    else rows.push({ words: [word], body: [] });
  }
  return { words, body: rows };
}

function group(tokens: readonly Word[]): Parsed<Statement[]> {
  const top: Statement[] = [];
  const open = [top];
  for (const [index, token] of tokens.entries()) {
    const rows = open.at(-1) ?? top;
    const row = rows.at(-1);
    const previous = tokens[index - 1];
    const afterBrace = previous?.text === '{' || previous?.text === '}';
    if (token.text === '{') {
      if (!row || afterBrace) return fail('a "{" has no directive before it');
      if (open.push(row.body) > MAX_DEPTH) return fail(`braces are nested more than ${MAX_DEPTH - 1} deep`);
    } else if (token.text === '}') {
      if (open.pop() === top) return fail('a "}" closes no "{", and would end the server block. Remove it');
    } else if (row && !afterBrace && !startsLine(token, previous)) {
      row.words.push(token.text);
    } else if (token.text === 'import') {
      return fail('"import" is not allowed, since what it reads cannot be checked. List the directives themselves');
    } else {
      rows.push({ words: [token.text], body: [] });
    }
  }
  return open.length > 1 ? fail('a "{" is never closed. Put a directive and its whole body in one entry') : ok(top);
}

/** Undefined for a line that is blank, or only a comment. */
export function readLine(line: string): Parsed<Statement | undefined> {
  if (line.length > MAX_LINE_LENGTH) return fail(`the line is longer than ${MAX_LINE_LENGTH} characters`);
  const lexed = attempt(() => lex(line).tokens);
  if (!lexed.ok) return fail('a quote is never closed');
  const tokens = lexed.value;
  const problem = tokens.map(wordProblem).find((each) => each !== undefined);
  if (problem) return fail(problem);
  const grouped = group(tokens);
  if (!grouped.ok) return grouped;
  const [first, second] = grouped.value;
  if (second) return fail(`${quote(second.words.join(' '))} is a second directive. Give each an entry of its own`);
  return ok(first && (tokens[0]?.line === tokens.at(-1)?.line ? splitOptions(first) : first));
}

export function writeStatement({ words, body }: Statement): string[] {
  const head = words.map(writeWord).join(' ');
  return body.length === 0 ? [head] : [`${head} {`, ...body.flatMap(writeStatement).map((line) => `    ${line}`), '}'];
}
