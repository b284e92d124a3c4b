// The engine's messages arrive as finished English text. static/messages has their Go formats, each with its Chinese, or with
// a pair [English, Chinese] where the original speaks of the command line. {0}, {1}… stand for a format's verbs in order.

import { language } from './words.js';

const minWeight = 10; // a format with less literal text would also match what a page says
const maxLine = 2000; // with the next two, this keeps the time linear in the length of a text
const maxClauses = 12;
const maxDepth = 6;

const verb = /(“%s”|%[.\d[\]]*[a-z])/;
const quoted = String.raw`"(?:[^"\\]|\\.)*"|“[^“”]*”`;
const openText = `((?:${quoted}|[^"“])*?)`;
const clause = new RegExp(String.raw`((?:${quoted}|.)+?)([:;.] +|\.$|$)`, 'g');
const chineseMarks: Record<string, string> = { ':': '：', ';': '；', '.': '。' };

const isOpen = (token: string): boolean => /^%.*[svw]$/.test(token);
const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const bare = (line: string): string => line.trim().replace(/[.。]$/, '');
const clausesOf = (text: string): RegExpMatchArray[] => [...text.matchAll(clause)];
const load = async <T>(name: string): Promise<T> => (await fetch(new URL(`../messages/${name}`, import.meta.url))).json() as Promise<T>;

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

const topics = await Promise.all((await load<string[]>('index.json')).map(load<Record<string, string | [string, string]>>));
const formats = topics.flatMap((topic) => Object.entries(topic)).flatMap(compileLines).filter((format) => format.weight >= minWeight);
formats.sort((a, b) => b.weight - a.weight);

function apply(format: Format, text: string, tongue: 'en' | 'zh', depth: number): string | undefined {
  const values: string[] = [];
  let at = 0;
  for (const stretch of format.stretches) {
    stretch.lastIndex = at;
    const found = stretch.exec(text);
    if (!found) return undefined;
    values.push(...found.slice(1));
    at = stretch.lastIndex;
  }
  // A value at either end may have run on into the neighbouring message. That does no harm only while it stays at that end.
  const wording = format[tongue];
  const movesFirst = format.literals[0] === '' && !wording.startsWith(`{${format.first}}`);
  const movesLast = format.literals.at(-1) === '' && !wording.endsWith(`{${format.first + values.length - 1}}`);
  const runsOn = (value = ''): boolean => clausesOf(value).length > 1;
  if ((movesFirst && runsOn(values[0])) || (movesLast && runsOn(values.at(-1)))) return undefined;
  const said = values.map((value, place) => (isOpen(format.verbs[place] ?? '') ? translate(value, tongue, depth + 1) : value));
  return wording.replace(/\{(\d+)\}/g, (_, place: string) => said[Number(place) - format.first] ?? '');
}

// Messages are chained with colons, semicolons and full stops. From each clause, the longest known run of clauses is taken.
function translate(line: string, tongue: 'en' | 'zh', depth: number): string {
  if (line.length > maxLine || depth > maxDepth) return line;
  const candidates = formats.filter((format) => format.literals.every((literal) => line.includes(literal)));
  const clauses = clausesOf(line);
  const takeRun = (): string => {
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
    return clauses.shift()?.[0] ?? '';
  };
  let result = '';
  while (clauses.length > 0) result += takeRun();
  return result;
}

/** The engine's text in the console's language and terms, as plain text. Quoted values and unknown text stay as they are. */
export function say(text: string): string {
  const tongue = language();
  return text.replace(/\S.*/g, (line) => translate(line, tongue, 0));
}
