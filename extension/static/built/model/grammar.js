const end = { take: () => [] };
const encoder = new TextEncoder();
const [quote, backslash, mostDigits] = [0x22, 0x5c, 15];
function literal(text, then) {
    const bytes = encoder.encode(text);
    const from = (at) => (at === bytes.length ? then() : [{ only: bytes[at], take: (byte) => (byte === bytes[at] ? from(at + 1) : []) }]);
    return from(0);
}
function oneOf(pattern, then) {
    return { take: (byte) => (pattern.test(String.fromCharCode(byte)) ? then() : []) };
}
function following(count, then) {
    return count === 0 ? then() : [{ take: (byte) => (byte >> 6 === 2 ? following(count - 1, then) : []) }];
}
function text({ minLength = 0, maxLength = Infinity }, then) {
    const from = (length) => {
        const next = () => from(length + 1);
        const character = {
            take(byte) {
                if (byte === backslash)
                    return [oneOf(/["\\/nt]/, next)];
                if (byte < 0x80)
                    return byte < 0x20 || byte === quote ? [] : next();
                return byte < 0xc2 || byte > 0xf4 ? [] : following(byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3, next);
            },
        };
        return [...(length < maxLength ? [character] : []), ...(length >= minLength ? literal('"', then) : [])];
    };
    return literal('"', () => from(0));
}
function number(whole, then) {
    const digits = (left, after) => [...(left > 0 ? [oneOf(/\d/, () => digits(left - 1, after))] : []), ...after()];
    const fraction = () => [...(whole ? [] : literal('.', () => [oneOf(/\d/, () => digits(mostDigits, then))])), ...then()];
    const unsigned = () => [...literal('0', fraction), oneOf(/[1-9]/, () => digits(mostDigits, fraction))];
    return [...literal('-', unsigned), ...unsigned()];
}
function list({ items = {}, minItems = 0, maxItems = Infinity }, then) {
    const from = (count) => [
        ...(count < maxItems ? literal(count ? ', ' : '', () => value(items, () => from(count + 1))) : []),
        ...(count >= minItems ? literal(']', then) : []),
    ];
    return literal('[', () => from(0));
}
function object({ properties = {}, required = [] }, then) {
    const members = Object.entries(properties);
    const from = (at, lead) => {
        const [name, schema] = members[at] ?? [];
        if (name === undefined || !schema)
            return literal('}', then);
        const given = literal(`${lead}${JSON.stringify(name)}: `, () => value(schema, () => from(at + 1, ', ')));
        return required.includes(name) ? given : [...given, ...from(at + 1, lead)];
    };
    return literal('{', () => from(0, ''));
}
function value(schema, then) {
    const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if (schema.anyOf)
        return schema.anyOf.flatMap((one) => value(one, then));
    if (choices)
        return choices.flatMap((choice) => literal(JSON.stringify(choice), then));
    switch ([schema.type].flat().find((type) => type !== 'null')) {
        case 'object':
            return object(schema, then);
        case 'array':
            return list(schema, then);
        case 'boolean':
            return value({ enum: [true, false] }, then);
        case 'integer':
            return number(true, then);
        case 'number':
            return number(false, then);
        default:
            return text(schema, then);
    }
}
export const start = (schema) => value(schema, () => [end]);
export const isOver = (ways) => ways.includes(end);
export function after(ways, bytes) {
    for (const byte of bytes)
        if ((ways = ways.flatMap((way) => way.take(byte))).length === 0)
            break;
    return ways;
}
export function forced(ways) {
    const bytes = [];
    for (let only; (only = ways[0]?.only) !== undefined && ways.every((way) => way.only === ways[0]?.only); ways = after(ways, [only]))
        bytes.push(only);
    return bytes;
}
