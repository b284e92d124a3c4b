import { language } from './words.js';
const minWeight = 10;
const maxLine = 2000;
const maxClauses = 12;
const maxDepth = 6;
const maxPhraseDepth = 10;
const verb = /(“%s”|%[.\d[\]]*[a-z])/;
const placeholder = /\{(\d+)(?::([a-z]+))?\}/g;
const quoted = String.raw `"(?:[^"\\]|\\.)*"|“[^“”]*”`;
const openText = `((?:${quoted}|[^"“])*?)`;
const clause = new RegExp(String.raw `((?:${quoted}|.)+?)([:;.] +|\.$|$)`, 'g');
const chineseMarks = { ':': '：', ';': '；', '.': '。' };
const isOpen = (token) => /^%.*[svw]$/.test(token);
const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const bare = (line) => line.trim().replace(/[.。]$/, '');
const clausesOf = (text) => [...text.matchAll(clause)];
const load = async (name) => (await fetch(new URL(`../${name}`, import.meta.url))).json();
function patternOf(token) {
    if (isOpen(token))
        return `\0${openText}`;
    if (token === '“%s”')
        return '“([^“”]*)”';
    return token.endsWith('q') ? `(${quoted})` : String.raw `(-?\d{1,20}(?:\.\d{1,20})?)`;
}
function compile(line, first, zh, en) {
    const tokens = bare(line).split(verb);
    const literals = tokens.filter((_, at) => at % 2 === 0);
    const verbs = tokens.filter((_, at) => at % 2 === 1);
    const pattern = tokens.map((token, at) => (at % 2 ? patternOf(token) : escape(token))).join('');
    const original = tokens.map((token, at) => (at % 2 ? token.replace(/%[^”]*/, `{${first + (at - 1) / 2}}`) : token)).join('');
    const weight = literals.join('').length + 6 * verbs.filter((token) => !isOpen(token)).length;
    const stretches = `${pattern}$`.split('\0').map((stretch) => new RegExp(stretch, 'y'));
    return { first, literals, verbs, weight, stretches, zh: bare(zh), en: bare(en ?? original) };
}
function compileLines([key, value]) {
    const [en, zh] = typeof value === 'string' ? [undefined, value] : value;
    return key.split('\n').map((line, at, lines) => {
        const verbsBefore = (lines.slice(0, at).join('\n').split(verb).length - 1) / 2;
        return compile(line, verbsBefore, zh.split('\n')[at] ?? '', en?.split('\n')[at]);
    });
}
const loadTopic = (name) => load(`messages/${name}`);
const [index, kinds] = await Promise.all([load('messages/index.json'), load('phrases.json')]);
const topics = await Promise.all(index.map(loadTopic));
const formats = topics.flatMap((topic) => Object.entries(topic)).flatMap(compileLines).filter((format) => format.weight >= minWeight);
formats.sort((a, b) => b.weight - a.weight);
const phrases = new Map(Object.entries(kinds).map(([kind, entries]) => [kind, Object.entries(entries).flatMap(compileLines)]));
function valuesIn(text, format) {
    const values = [];
    let at = 0;
    for (const stretch of format.stretches) {
        stretch.lastIndex = at;
        const found = stretch.exec(text);
        if (!found)
            return undefined;
        values.push(...found.slice(1));
        at = stretch.lastIndex;
    }
    return values;
}
function phrase(text, kind, depth = 0) {
    if (text.length > maxLine || depth > maxPhraseDepth)
        return undefined;
    for (const format of phrases.get(kind) ?? []) {
        const values = valuesIn(text, format);
        if (!values)
            continue;
        const parts = [];
        const said = format.zh.replace(placeholder, (_, place, inner) => {
            const value = values[Number(place)] ?? '';
            if (!inner)
                return value;
            parts.push(phrase(value, inner, depth + 1));
            return parts.at(-1) ?? value;
        });
        if (parts.length === 0 || parts.some((part) => part !== undefined))
            return said;
    }
    return undefined;
}
function apply(format, text, tongue, depth) {
    const values = valuesIn(text, format);
    if (!values)
        return undefined;
    const wording = format[tongue];
    const places = wording.replace(placeholder, '{$1}');
    const movesFirst = format.literals[0] === '' && !places.startsWith(`{${format.first}}`);
    const movesLast = format.literals.at(-1) === '' && !places.endsWith(`{${format.first + values.length - 1}}`);
    const runsOn = (value = '') => clausesOf(value).length > 1;
    if ((movesFirst && runsOn(values[0])) || (movesLast && runsOn(values.at(-1))))
        return undefined;
    return wording.replace(placeholder, (_, place, kind) => {
        const at = Number(place) - format.first;
        const value = values[at] ?? '';
        return isOpen(format.verbs[at] ?? '') ? (phrase(value, kind ?? '') ?? translate(value, tongue, depth + 1)) : value;
    });
}
function translate(line, tongue, depth, onlyWhole = false) {
    if (line.length > maxLine || depth > maxDepth)
        return line;
    const candidates = formats.filter((format) => format.literals.every((literal) => line.includes(literal)));
    const clauses = clausesOf(line);
    const takeRun = () => {
        for (let count = Math.min(clauses.length, maxClauses); count > 0; count--) {
            const joint = clauses[count - 1]?.[2] ?? '';
            const run = clauses.slice(0, count).map(([whole]) => whole).join('');
            for (const format of candidates) {
                const said = apply(format, run.slice(0, run.length - joint.length), tongue, depth);
                if (said === undefined)
                    continue;
                clauses.splice(0, count);
                return said + (tongue === 'zh' ? chineseMarks[joint.trim()] ?? '' : joint);
            }
        }
        const [, first = '', joint = ''] = clauses[0] ?? [];
        const uncapitalized = first.replace(/^./, (letter) => letter.toLowerCase());
        const action = tongue === 'zh' ? (phrase(uncapitalized, 'action') ?? phrase(first, 'action')) : undefined;
        if (action !== undefined)
            clauses.shift();
        return action && action + (chineseMarks[joint.trim()] ?? '');
    };
    let result = '';
    while (clauses.length > 0) {
        const said = takeRun();
        if (said === undefined && onlyWhole)
            return line;
        result += said ?? clauses.shift()?.[0] ?? '';
    }
    return result;
}
function sayLines(text, onlyWhole) {
    const tongue = language();
    return text.replace(/\S.*/g, (line) => (tongue === 'zh' && phrase(bare(line), 'line')) || translate(line, tongue, 0, onlyWhole));
}
export const say = (text) => sayLines(text, false);
export const sayWhole = (text) => sayLines(text, true);
export const sayPhrase = (text, kind) => (language() === 'zh' && phrase(text, kind)) || text;
