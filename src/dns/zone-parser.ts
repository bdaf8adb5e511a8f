// Reads a zone file as BIND does, down to each record's name, TTL, type and the words of its data.
import { fill, parseRange, parseTemplate } from './generate.ts';
import { entriesOf, spell, tokenize, type ZoneComment, type Entry, type Token } from './lexer.ts';
import { isAbsolute, parseName, ROOT, type Name } from './name.ts';
import { fail, ok, quote, type Parsed } from './parsed.ts';
import { parseTtl } from './ttl.ts';
import { mendName, mendZoneName } from './typed-name.ts';
import { typeCode } from './types/codes.ts';
import { readHead, type Head } from './zone-line.ts';

/** Each is far above what fits in a zone's ConfigMap. Included and generated text counts. */
export const LIMITS = {
  characters: 16 * 2 ** 20,
  records: 100_000,
  includes: 1000,
  includeDepth: 10,
  generateLength: 4096,
};

export interface Source {
  file: string;
  text: string;
}

export interface Place {
  file: string;
  line: number;
}

export interface Remark extends Place {
  message: string;
}

export interface ZoneEntry extends Place {
  name: Name;
  /** Undefined if the file gives none. */
  ttl: number | undefined;
  /** In upper case. It may be one that we do not serve, or none at all. */
  type: string;
  tokens: Token[];
  /** What the names in `tokens` are relative to. */
  origin: Name | undefined;
  /** The comments since the record before, without their semicolons. An empty one is a blank line. */
  above: string[];
  /** Those on its own lines, without their semicolons. Each is placed among `tokens`. */
  comments: ZoneComment[];
}

export interface ZoneFile {
  entries: ZoneEntry[];
  /** The comments after the last record. */
  closing: string[];
  /** The lines that could not be read. */
  problems: Remark[];
  /** The lines that probably mean something else, or that BIND would read another way. */
  warnings: Remark[];
  /** The limit that ended the reading early. */
  refusal?: Remark;
}

export interface ZoneOptions {
  origin?: Name;
  /** Reads the file that an $INCLUDE in the file `from` names. */
  include(path: string, from: string): Parsed<Source>;
}

/** What an included file inherits, and cannot change for the file that includes it. */
interface Scope {
  files: readonly string[];
  origin: Name | undefined;
  owner: Name | undefined;
}

const OCTAL_STAR = 'escapes are decimal, so \\052 is "4". If it is the wildcard as Route 53 lists it, write "*"';
const DONE = ok(undefined);

function resolve(text: string, origin: Name | undefined): Parsed<Name> {
  if (origin !== undefined || isAbsolute(text)) return parseName(text, origin ?? ROOT);
  return fail(`${quote(text)} is relative, and no origin is known here. Add $ORIGIN before it, or pass --origin`);
}

const startsWithName = ({ type, tokens }: Head) =>
  typeCode(type) === undefined && tokens.some(({ text }) => typeCode(text));

/** A comment with no words stays one, so that it is not taken for a blank line. */
const wordsOf = ({ text }: ZoneComment) => text.replace(/^;+ ?/, '') || ' ';

class ZoneReader {
  readonly result: ZoneFile = { entries: [], closing: [], problems: [], warnings: [] };
  private readonly used = { characters: 0, records: 0, includes: 0 };
  private readonly options: ZoneOptions;
  private defaultTtl: number | undefined;
  private lastTtl: number | undefined;

  constructor(options: ZoneOptions) {
    this.options = options;
  }

  read({ file, text }: Source, scope: Scope): void {
    if (!this.spend('characters', text.length, { file, line: 1 })) return;
    for (const entry of entriesOf(text)) {
      if (entry.tokens.length === 0 && entry.problem === undefined) {
        if (entry.comments.length === 0 && this.result.closing.at(-1) !== '') this.result.closing.push('');
        this.keep(entry);
        continue;
      }
      const place = { file, line: entry.line };
      if (!this.spend('records', 1, place)) return;
      const outcome = this.entry(entry, place, scope);
      if (outcome.ok) continue;
      this.result.problems.push({ ...place, message: outcome.problems.join('; ') });
      this.keep(entry);
    }
  }

  /** Takes the comments of a line that is no record, to stand above the next record. */
  private keep({ comments }: Entry): void {
    for (const comment of comments.splice(0)) this.result.closing.push(wordsOf(comment));
  }

  private name(typed: string, place: Place, { origin }: Scope, ofSoa = false): Parsed<Name> {
    const warn = (message: string) => this.result.warnings.push({ ...place, message });
    const text = mendName(typed, warn);
    if (/^\\052(\.|$)/.test(text)) warn(OCTAL_STAR);
    return resolve(ofSoa ? mendZoneName(text, origin, warn) : text, origin);
  }

  private spend(what: keyof typeof this.used, amount: number, place: Place): boolean {
    this.used[what] += amount;
    if (this.used[what] > LIMITS[what])
      this.result.refusal ??= {
        ...place,
        message: `the input passes the limit of ${LIMITS[what]} ${what}. Split the zone`,
      };
    return this.result.refusal === undefined;
  }

  private entry(entry: Entry, place: Place, scope: Scope): Parsed<undefined> {
    const { tokens, indented, problem } = entry;
    const [first, ...rest] = tokens;
    const head = readHead(indented ? tokens : rest);
    const isDirective = first?.text.startsWith('$');
    if (first && !indented && !isDirective) {
      const owner = this.name(first.text, place, scope, head.ok && head.value.type === 'SOA');
      // The lines that inherit a bad name must not land on the name before it.
      scope.owner = owner.ok ? owner.value : undefined;
      if (!owner.ok) return owner;
    }
    if (problem) return fail(problem.includes('never') ? `${problem}, so the rest of the file is not read` : problem);
    if (first && isDirective) {
      this.keep(entry);
      return this.directive(first.text, rest, place, scope);
    }
    if (!head.ok) return head;
    if (indented && startsWithName(head.value)) {
      scope.owner = undefined;
      return fail(`${quote(first?.text ?? '')} is not a record type. If it is a name, remove the space before it`);
    }
    if (scope.owner === undefined)
      return fail('the line starts with a space, and there is no name before it to repeat');
    const before = tokens.length - head.value.tokens.length;
    const comments = entry.comments.map((comment) => ({ text: wordsOf(comment), after: comment.after - before }));
    this.add(scope.owner, head.value, place, scope, comments);
    return DONE;
  }

  private add(name: Name, { ttl, type, tokens }: Head, place: Place, scope: Scope, comments: ZoneComment[] = []): void {
    this.lastTtl = ttl ?? this.lastTtl;
    if (type === 'SOA') {
      scope.origin ??= name;
      // Before RFC 2308 gave files $TTL, the last field of the SOA record was the default.
      const minimum = parseTtl(tokens[6]?.text ?? '');
      if (this.lastTtl === undefined && minimum.ok) this.defaultTtl ??= minimum.value;
    }
    const { file, line } = place;
    this.result.entries.push({
      file,
      line,
      name,
      ttl: ttl ?? this.defaultTtl ?? this.lastTtl,
      type,
      tokens,
      origin: scope.origin,
      above: this.result.closing.splice(0),
      comments,
    });
  }

  private directive(word: string, tokens: Token[], place: Place, scope: Scope): Parsed<undefined> {
    const only = tokens.length === 1 ? tokens[0]?.text : undefined;
    switch (word.toUpperCase()) {
      case '$ORIGIN': {
        const origin = only ? this.name(only, place, scope) : fail('$ORIGIN takes one name');
        scope.origin = origin.ok ? origin.value : undefined;
        return origin.ok ? DONE : origin;
      }
      case '$TTL': {
        const ttl = parseTtl(spell(tokens));
        if (ttl.ok) this.defaultTtl = ttl.value;
        return ttl.ok ? DONE : ttl;
      }
      case '$INCLUDE':
        return this.include(tokens, place, scope);
      case '$GENERATE':
        return this.generate(tokens, place, scope);
      default:
        return fail(`${quote(word)} is not a directive. The known ones are $ORIGIN, $TTL, $INCLUDE and $GENERATE`);
    }
  }

  private include([path, name, ...more]: Token[], place: Place, scope: Scope): Parsed<undefined> {
    if (!path || more.length > 0) return fail('$INCLUDE takes a file and, if you wish, an origin');
    const origin = name ? this.name(name.text, place, scope) : ok(scope.origin);
    if (!origin.ok) return origin;
    if (scope.files.length > LIMITS.includeDepth)
      return fail(`$INCLUDE is nested past the limit of ${LIMITS.includeDepth}`);
    if (!this.spend('includes', 1, place)) return DONE;
    const source = this.options.include(path.text, place.file);
    if (!source.ok) return source;
    if (scope.files.includes(source.value.file)) return fail(`${quote(path.text)} includes itself`);
    this.read(source.value, { files: [...scope.files, source.value.file], origin: origin.value, owner: scope.owner });
    return DONE;
  }

  private generate([numbers, left, ...rest]: Token[], place: Place, scope: Scope): Parsed<undefined> {
    if (!numbers || !left)
      return fail('$GENERATE takes a range, a name, a type and data, such as: 1-9 host-$ A 192.0.2.$');
    const range = parseRange(numbers.text);
    if (!range.ok) return range;
    const head = readHead(rest);
    if (!head.ok) return head;
    // Data of several words comes in one pair of quotes.
    const [word, ...others] = head.value.tokens;
    const right =
      word?.quoted && others.length === 0
        ? word.text.replace(/\\(")|\\[^]/g, (all, mark?: string) => mark ?? all)
        : spell(head.value.tokens);
    const length = left.text.length + right.length;
    if (length > LIMITS.generateLength)
      return fail(`$GENERATE has more than the limit of ${LIMITS.generateLength} characters`);
    const [names, values] = [parseTemplate(left.text, range.value), parseTemplate(right, range.value)];
    if (!names.ok) return names;
    if (!values.ok) return values;
    for (let number = range.value.start; number <= range.value.stop; number += range.value.step) {
      const [text, value] = [fill(names.value, number), fill(values.value, number)];
      if (
        !this.spend('characters', Math.max(length, text.length + value.length), place) ||
        !this.spend('records', 1, place)
      )
        break;
      const [name, data] = [this.name(text, place, scope), tokenize(value)];
      if (!name.ok) return fail(`from ${number} on, ${name.problems.join('; ')}`);
      if (data.problem) return fail(data.problem);
      this.add(name.value, { ...head.value, tokens: data.tokens }, place, scope);
    }
    return DONE;
  }
}

export function parseZoneFile(source: Source, options: ZoneOptions): ZoneFile {
  const reader = new ZoneReader(options);
  reader.read(source, { files: [source.file], origin: options.origin, owner: options.origin });
  return reader.result;
}
