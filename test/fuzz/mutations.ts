// Ways to spoil bytes, text and JSON. Each function makes one change, or a few.

const EDGES = [
  0,
  1,
  2,
  3,
  7,
  127,
  128,
  255,
  256,
  32767,
  32768,
  65535,
  2 ** 24,
  2 ** 30,
  2 ** 31 - 1,
  2 ** 31,
  -1,
  -2,
];
const NUMBERS = [...EDGES, 0.5, -0.5, 1e5, 1e6, 1e9, 1e12, 2 ** 53, 1e-320, 3.5e38, 1e308, -1e308];
const NUMERALS = [
  ...NUMBERS.map(String),
  '1e999',
  'nan',
  'inf',
  '-0',
  '',
  '0x10',
  '9'.repeat(20),
  '9'.repeat(400),
];
const WORDS = [
  '',
  ' ',
  '__proto__',
  'constructor',
  'toString',
  'length',
  '"',
  "'",
  '`',
  '\\',
  '\0',
  '\ud800',
  'η😀',
  '../x',
  '$&',
];
/** Enough to show a cost that grows as the square, or a recursion without a limit. */
const REPEATS = [2, 3, 30, 300, 5000, 60_000];
const MAX_ADDED = 300_000;

function several(dice, value, change) {
  for (let left = dice.pick([1, 1, 1, 2, 3, 6]); left > 0; left--) value = change(value);
  return value;
}

const repeated = (piece, { pick }) => piece.repeat(Math.min(pick(REPEATS), MAX_ADDED / (piece.length + 1)));

/** Keeps their length, as a format with positions in it would otherwise fail at once. */
export function spoilBytes(original, dice) {
  const { below, pick } = dice;
  return several(dice, Buffer.from(original), (bytes) => {
    const at = below(bytes.length);
    const put = (patch) => (patch.copy(bytes, at), bytes);
    const integer = (value) => {
      const wide = Buffer.from(BigInt64Array.of(BigInt(value)).buffer).subarray(0, pick([2, 4, 4, 8]));
      return dice.oneIn(2) ? wide : wide.reverse();
    };
    return pick([
      () => put(Buffer.of(bytes[at] ^ (1 << below(8)))),
      () => put(Buffer.of(below(256))),
      () => put(Buffer.of(bytes[at] + pick([-1, 1, 4, -4]))),
      () => put(integer(pick(EDGES))),
      () => put(integer(below(bytes.length))),
      () => put(Buffer.alloc(1 + below(16), pick([0, 255]))),
      () => put(Buffer.from(bytes.subarray(below(bytes.length)).subarray(0, 1 + below(64)))),
    ])();
  });
}

/** `phrases` are those of its format. */
export function spoilText(original, dice, phrases = []) {
  const { below, pick } = dice;
  return several(dice, original, (text) => {
    const at = below(text.length + 1);
    const splice = (length, piece) => text.slice(0, at) + piece + text.slice(at + length);
    const swap = (pattern, replace) => {
      const found = pick([...text.matchAll(pattern)]);
      if (!found) return text;
      return text.slice(0, found.index) + replace(found[0]) + text.slice(found.index + found[0].length);
    };
    const phrase = () => pick(dice.oneIn(4) || phrases.length === 0 ? WORDS : phrases);
    const [word, unit] = [/[\p{L}_]+/gu, /<[^<>]{0,300}>|^.*\n/gm];
    return pick([
      () => swap(/-?[\d.]+/g, () => pick(NUMERALS)),
      () => swap(/\d+/g, (digits) => Number(digits) + pick([-1, 1])),
      () => swap(word, phrase),
      () => swap(word, () => pick(text.match(word))),
      () => swap(unit, () => ''),
      () => swap(unit, (piece) => repeated(piece, dice)),
      () => splice(0, phrase()),
      () => splice(0, phrase()),
      () => splice(0, repeated(phrase(), dice)),
      () => splice(0, repeated(text.slice(at, at + 1 + below(12)), dice)),
      () => splice(1 + below(12), ''),
      () => splice(0, text.substr(below(text.length), below(80))),
      () => (dice.oneIn(4) ? text.slice(0, at) : splice(1, String.fromCharCode(below(256)))),
    ])();
  });
}

/** Long arrays would otherwise draw every change, so each step down picks evenly among a value's parts. */
function placeIn(parent, key, dice) {
  const value = parent[key];
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  return keys.length === 0 || dice.oneIn(7) ? [parent, key] : placeIn(value, dice.pick(keys), dice);
}

/** The result is still JSON, so that it reaches the checks behind the parser. */
export function spoilJson(original, dice) {
  const { pick } = dice;
  return several(dice, original, (json) => {
    if (json.length > MAX_ADDED) return json;
    const top = { whole: JSON.parse(json) };
    const [parent, key] = placeIn(top, 'whole', dice);
    const value = parent[key];
    const other = () => {
      const [otherParent, otherKey] = placeIn(top, 'whole', dice);
      return structuredClone(otherParent[otherKey]);
    };
    const changes = [
      other,
      () => pick([undefined, null, true, 0, 'x', [], {}, [[]], [null], { toString: 0, valueOf: 0 }]),
    ];
    if (typeof value === 'number')
      changes.push(
        ...Array(3).fill(() => pick(NUMBERS)),
        () => value + pick([-1, 1]),
        () => -value,
      );
    if (typeof value === 'string')
      changes.push(
        () => pick(WORDS),
        () => pick(NUMERALS),
        () => spoilText(value, dice),
      );
    if (typeof value === 'boolean') changes.push(() => !value);
    if (Array.isArray(value)) {
      const many = () => JSON.parse(`[${repeated(`${JSON.stringify(value[0] ?? 0)},`, dice).slice(0, -1)}]`);
      changes.push(
        () => value.slice(1),
        () => [...value, value[0]],
        () => value.toReversed(),
        many,
      );
    }
    parent[key] = pick(changes)();
    return JSON.stringify(top.whole) ?? 'null';
  });
}
