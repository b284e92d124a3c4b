// The engine's messages arrive as finished English text. static/messages has their Go formats, each with its Chinese, or with
// a pair [English, Chinese] where the original speaks of the command line. {0}, {1}… stand for a format's verbs in order.
// {0:plan} is a value of a known kind. static/phrases.json has each kind's formats, which are too short to look for elsewhere.

import { language } from './words.js';

const minWeight = 10; // a format with less literal text would also match what a page says
const maxLine = 2000; // with the next two, this keeps the time linear in the length of a text
const maxClauses = 12;
const maxDepth = 6;
const maxPhraseDepth = 10;

const verb = /(“%s”|%[.\d[\]]*[a-z])/;
const placeholder = /\{(\d+)(?::([a-z]+))?\}/g;
const quoted = String.raw`"(?:[^"\\]|\\.)*"|“[^“”]*”`;
const openText = `((?:${quoted}|[^"“])*?)`;
const clause = new RegExp(String.raw`((?:${quoted}|.)+?)([:;.] +|\.$|$)`, 'g');
const chineseMarks: Record<string, string> = { ':': '：', ';': '；', '.': '。' };

const isOpen = (token: string): boolean => /^%.*[svw]$/.test(token);
const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const bare = (line: string): string => line.trim().replace(/[.。]$/, '');
const clausesOf = (text: string): RegExpMatchArray[] => [...text.matchAll(clause)];
const load = async <T>(name: string): Promise<T> => (await fetch(new URL(`../${name}`, import.meta.url))).json() as Promise<T>;

function patternOf(token: string): string {
  if (isOpen(token)) return `\0${openText}`;
  if (token === '“%s”') return '“([^“”]*)”';
  return token.endsWith('q') ? `(${quoted})` : String.raw`(-?\d{1,20}(?:\.\d{1,20})?)`;
}

// A format is matched in stretches, one for each open verb, so that no stretch backtracks into the one before it.
function compile(line: string, first: number, zh: string, en?: string) {
  const tokens = bare(line).split(verb);
  const literals = tokens.filter((_, at) => at % 2 === 0);
  const verbs = tokens.filter((_, at) => at % 2 === 1);
  const pattern = tokens.map((token, at) => (at % 2 ? patternOf(token) : escape(token))).join('');
  const original = tokens.map((token, at) => (at % 2 ? token.replace(/%[^”]*/, `{${first + (at - 1) / 2}}`) : token)).join('');
  const weight = literals.join('').length + 6 * verbs.filter((token) => !isOpen(token)).length;
  const stretches = `${pattern}$`.split('\0').map((stretch) => new RegExp(stretch, 'y'));
  return { first, literals, verbs, weight, stretches, zh: bare(zh), en: bare(en ?? original) };
}

type Format = ReturnType<typeof compile>;

function compileLines([key, value]: [string, string | [string, string]]): Format[] {
  const [en, zh] = typeof value === 'string' ? [undefined, value] : value;
  return key.split('\n').map((line, at, lines) => {
    const verbsBefore = (lines.slice(0, at).join('\n').split(verb).length - 1) / 2;
    return compile(line, verbsBefore, zh.split('\n')[at] ?? '', en?.split('\n')[at]);
  });
}

const loadTopic = (name: string) => load<Record<string, string | [string, string]>>(`messages/${name}`);
const [index, kinds] = await Promise.all([load<string[]>('messages/index.json'), load<Record<string, Record<string, string>>>('phrases.json')]);
const topics = await Promise.all(index.map(loadTopic));
const formats = topics.flatMap((topic) => Object.entries(topic)).flatMap(compileLines).filter((format) => format.weight >= minWeight);
formats.sort((a, b) => b.weight - a.weight);
const phrases = new Map(Object.entries(kinds).map(([kind, entries]) => [kind, Object.entries(entries).flatMap(compileLines)]));

function valuesIn(text: string, format: Format): string[] | undefined {
  const values: string[] = [];
  let at = 0;
  for (const stretch of format.stretches) {
    stretch.lastIndex = at;
    const found = stretch.exec(text);
    if (!found) return undefined;
    values.push(...found.slice(1));
    at = stretch.lastIndex;
  }
  return values;
}

// The first format that fits counts. One that joins phrases fits only if a part is a phrase, so "Tea and toast" stays as it is.
function phrase(text: string, kind: string, depth = 0): string | undefined {
  if (text.length > maxLine || depth > maxPhraseDepth) return undefined;
  for (const format of phrases.get(kind) ?? []) {
    const values = valuesIn(text, format);
    if (!values) continue;
    const parts: (string | undefined)[] = [];
    const said = format.zh.replace(placeholder, (_, place: string, inner?: string) => {
      const value = values[Number(place)] ?? '';
      if (!inner) return value;
      parts.push(phrase(value, inner, depth + 1));
      return parts.at(-1) ?? value;
    });
    if (parts.length === 0 || parts.some((part) => part !== undefined)) return said;
  }
  return undefined;
}

function apply(format: Format, text: string, tongue: 'en' | 'zh', depth: number): string | undefined {
  const values = valuesIn(text, format);
  if (!values) return undefined;
  // A value at either end may have run on into the neighbouring message. That does no harm only while it stays at that end.
  const wording = format[tongue];
  const places = wording.replace(placeholder, '{$1}');
  const movesFirst = format.literals[0] === '' && !places.startsWith(`{${format.first}}`);
  const movesLast = format.literals.at(-1) === '' && !places.endsWith(`{${format.first + values.length - 1}}`);
  const runsOn = (value = ''): boolean => clausesOf(value).length > 1;
  if ((movesFirst && runsOn(values[0])) || (movesLast && runsOn(values.at(-1)))) return undefined;
  return wording.replace(placeholder, (_, place: string, kind?: string) => {
    const at = Number(place) - format.first;
    const value = values[at] ?? '';
    return isOpen(format.verbs[at] ?? '') ? (phrase(value, kind ?? '') ?? translate(value, tongue, depth + 1)) : value;
  });
}

// Messages are chained with colons, semicolons and full stops. From each clause, the longest known run of clauses is taken.
// A clause that is left over may still be an action, such as what a question asks about.
function translate(line: string, tongue: 'en' | 'zh', depth: number, onlyWhole = false): string {
  if (line.length > maxLine || depth > maxDepth) return line;
  const candidates = formats.filter((format) => format.literals.every((literal) => line.includes(literal)));
  const clauses = clausesOf(line);
  const takeRun = (): string | undefined => {
    for (let count = Math.min(clauses.length, maxClauses); count > 0; count--) {
      const joint = clauses[count - 1]?.[2] ?? '';
      const run = clauses.slice(0, count).map(([whole]) => whole).join('');
      for (const format of candidates) {
        const said = apply(format, run.slice(0, run.length - joint.length), tongue, depth);
        if (said === undefined) continue;
        clauses.splice(0, count);
        return said + (tongue === 'zh' ? chineseMarks[joint.trim()] ?? '' : joint);
      }
    }
    const [, first = '', joint = ''] = clauses[0] ?? [];
    const uncapitalized = first.replace(/^./, (letter) => letter.toLowerCase());
    const action = tongue === 'zh' ? (phrase(uncapitalized, 'action') ?? phrase(first, 'action')) : undefined;
    if (action !== undefined) clauses.shift();
    return action && action + (chineseMarks[joint.trim()] ?? '');
  };
  let result = '';
  while (clauses.length > 0) {
    const said = takeRun();
    if (said === undefined && onlyWhole) return line;
    result += said ?? clauses.shift()?.[0] ?? '';
  }
  return result;
}

function sayLines(text: string, onlyWhole: boolean): string {
  const tongue = language();
  return text.replace(/\S.*/g, (line) => (tongue === 'zh' && phrase(bare(line), 'line')) || translate(line, tongue, 0, onlyWhole));
}

/** The engine's text in the console's language and terms, as plain text. Quoted values and unknown text stay as they are. */
export const say = (text: string): string => sayLines(text, false);

/** Like say, for a text that may be a model's own. A line is translated only if all of it is the engine's. */
export const sayWhole = (text: string): string => sayLines(text, true);

/** A value of a kind that static/phrases.json names. */
export const sayPhrase = (text: string, kind: string): string => (language() === 'zh' && phrase(text, kind)) || text;
