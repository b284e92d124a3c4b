// Holds a reply to a JSON Schema, a byte at a time, so that a token may end in the middle of a character.
// It knows the keywords that errand's tools use, and writes an object's members in the schema's order.

export interface Schema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

/** One way in which the text may go on. If it takes a single byte, only is that. */
export interface Way {
  only?: number;
  take(byte: number): Way[];
}

type Then = () => Way[];

const end: Way = { take: () => [] };
const encoder = new TextEncoder();
const [quote, backslash, mostDigits] = [0x22, 0x5c, 15];

function literal(text: string, then: Then): Way[] {
  const bytes = encoder.encode(text);
  const from = (at: number): Way[] => (at === bytes.length ? then() : [{ only: bytes[at], take: (byte) => (byte === bytes[at] ? from(at + 1) : []) }]);
  return from(0);
}

function oneOf(pattern: RegExp, then: Then): Way {
  return { take: (byte) => (pattern.test(String.fromCharCode(byte)) ? then() : []) };
}

/** The rest of a character of UTF-8. */
function following(count: number, then: Then): Way[] {
  return count === 0 ? then() : [{ take: (byte) => (byte >> 6 === 2 ? following(count - 1, then) : []) }];
}

function text({ minLength = 0, maxLength = Infinity }: Schema, then: Then): Way[] {
  const from = (length: number): Way[] => {
    const next = (): Way[] => from(length + 1);
    const character: Way = {
      take(byte) {
        if (byte === backslash) return [oneOf(/["\\/nt]/, next)];
        if (byte < 0x80) return byte < 0x20 || byte === quote ? [] : next();
        return byte < 0xc2 || byte > 0xf4 ? [] : following(byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3, next);
      },
    };
    return [...(length < maxLength ? [character] : []), ...(length >= minLength ? literal('"', then) : [])];
  };
  return literal('"', () => from(0));
}

function number(whole: boolean, then: Then): Way[] {
  const digits = (left: number, after: Then): Way[] => [...(left > 0 ? [oneOf(/\d/, () => digits(left - 1, after))] : []), ...after()];
  const fraction = (): Way[] => [...(whole ? [] : literal('.', () => [oneOf(/\d/, () => digits(mostDigits, then))])), ...then()];
  const unsigned = (): Way[] => [...literal('0', fraction), oneOf(/[1-9]/, () => digits(mostDigits, fraction))];
  return [...literal('-', unsigned), ...unsigned()];
}

function list({ items = {}, minItems = 0, maxItems = Infinity }: Schema, then: Then): Way[] {
  const from = (count: number): Way[] => [
    ...(count < maxItems ? literal(count ? ', ' : '', () => value(items, () => from(count + 1))) : []),
    ...(count >= minItems ? literal(']', then) : []),
  ];
  return literal('[', () => from(0));
}

function object({ properties = {}, required = [] }: Schema, then: Then): Way[] {
  const members = Object.entries(properties);
  const from = (at: number, lead: string): Way[] => {
    const [name, schema] = members[at] ?? [];
    if (name === undefined || !schema) return literal('}', then);
    const given = literal(`${lead}${JSON.stringify(name)}: `, () => value(schema, () => from(at + 1, ', ')));
    return required.includes(name) ? given : [...given, ...from(at + 1, lead)];
  };
  return literal('{', () => from(0, ''));
}

function value(schema: Schema, then: Then): Way[] {
  const choices = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (schema.anyOf) return schema.anyOf.flatMap((one) => value(one, then));
  if (choices) return choices.flatMap((choice) => literal(JSON.stringify(choice), then));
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

export const start = (schema: Schema): Way[] => value(schema, () => [end]);

export const isOver = (ways: Way[]): boolean => ways.includes(end);

/** The ways that are left after some bytes. There are none if the schema forbids them. */
export function after(ways: Way[], bytes: Iterable<number>): Way[] {
  for (const byte of bytes) if ((ways = ways.flatMap((way) => way.take(byte))).length === 0) break;
  return ways;
}

/** The bytes that must come next, whatever the model thinks. */
export function forced(ways: Way[]): number[] {
  const bytes = [];
  for (let only; (only = ways[0]?.only) !== undefined && ways.every((way) => way.only === ways[0]?.only); ways = after(ways, [only])) bytes.push(only);
  return bytes;
}
