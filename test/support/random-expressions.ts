// A table of awkward values, and seeded expressions over it.
import fc from 'fast-check';
import { functionHelp } from '../../src-main/contract/expressions.ts';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { randomStream } from '../../src-main/numerics/random.ts';

const REALS = [0, 1, -1, 2, 3, 0.5, -0.5, 2.5, -1.5, 0.1, 0.75, -2.25, 8, 40, 1000, NaN, -999];
const WIDE = [0n, 5n, 2n ** 32n, 2n ** 53n + 1n, 2n ** 53n, 2n ** 62n + 12345n, 2n ** 63n - 1n];
export const TEXTS = ['ee', 'e"\\n*/??/', 'Δη', '+-', ''];
const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  text: Array,
};

const random = randomStream(1, 'awkward values');
const pick = (values) => values[Math.floor(random() * values.length)];
export const ROWS = 150;

export const COLUMNS = [
  ['x', 'float64', [...REALS, -999.9, -0]],
  ['y', 'float32', [...REALS, -999.9]],
  ['n', 'int32', [0, 1, 2, 3, -7, 12, -1, -999]],
  ['run', 'int32', [2 ** 31 - 1, -(2 ** 31), 123456789, 7]],
  ['ok', 'bool', [0, 1]],
  ['event', 'int64', [...WIDE, ...WIDE.map((value) => -value)]],
  ['mask', 'uint64', [...WIDE, 2n ** 63n, 2n ** 64n - 3n]],
  ['channel', 'text', TEXTS],
  ['v', 'float32[]', REALS],
  ['w', 'int32[]', [0, 1, 2, -1, 5, -999]],
  ['ids', 'int64[]', [...WIDE, -(2n ** 53n) - 1n]],
].map(([name, given, values]) => {
  const list = given.endsWith('[]');
  const type = given.replace('[]', '');
  const one = () => (type === 'float32' ? Math.fround(pick(values)) : pick(values));
  const cell = () => (list ? Array.from({ length: pick([0, 1, 2, 3, 4]) }, one) : one());
  return { name, type, list, cells: Array.from({ length: ROWS }, cell) };
});

export const SENTINELS = [-999, -999.9].map((value) => ({ value, columns: ['x', 'y', 'n', 'v', 'w'] }));

export function writeAwkwardTable(path) {
  const values = COLUMNS.map(({ type, list, cells }) => {
    const offsets = new Uint32Array(ROWS + 1);
    if (list) cells.forEach(({ length }, at) => (offsets[at + 1] = offsets[at] + length));
    return { values: ARRAYS[type].from(cells.flat()), ...(list && { offsets }) };
  });
  const columns = COLUMNS.map(({ name, type, list }) => ({ name, type, list }));
  return writeRootFile(path, [{ name: 'events', columns, batches: [{ rows: ROWS, columns: values }] }]);
}

const words = (text) => text.trim().split(/\s*[;\n]\s*/);
const textOf = (text) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** Every target rounds these alike, so any of them may decide a comparison. */
const EXACT = words(`(# + #); (# - #); (# * #); (# / #); (# % #); (# & #); (# | #); (# >> #); (-#); (!#); (~#)
  (# < #); (# <= #); (# > #); (# >= #); (# == #); (# != #); (# && #); (# || #); (# && # || #); (# ? # : #)
  abs(#); sqrt(#); sq(#); floor(#); ceil(#); round(#); rint(#); int(#); sign(#); copysign(#, #); min(#, #); max(#, #)
  fmod(#, #); hypot(#, #); deltaPhi(#, #); isnan(#); isfinite(#); present(#, #); masked(#); masked(# + #); Alt$(#, #)`);
const LOOPS = words(
  `v[#]; w[#]; Sum$(#); Max$(#); Min$(#); MaxIf$(#, #); MinIf$(#, #); Length$(#); Alt$(v, #)`,
);
const LEAVES = [
  ...words('x; y; n; ok; x; y; n; 0; 1; 2; 0.5; true; pi; (x == -999); (-999 != n); (y == -999.9)'),
  ...TEXTS.map((text) => `(channel == ${textOf(text)})`),
  '((x > 0 ? channel : "ee") != "ee")',
];

function expressions(leaves, patterns, count, seed) {
  const filled = ([pattern, ...operands]) => pattern.replaceAll('#', () => operands.shift());
  const ofDepth = (depth) => {
    if (depth === 0) return fc.constantFrom(...leaves);
    const operand = fc.oneof(ofDepth(0), ofDepth(depth - 1), ofDepth(depth - 1));
    return fc.tuple(fc.constantFrom(...patterns), operand, operand, operand).map(filled);
  };
  return fc.sample(ofDepth(3), { seed, numRuns: count, unbiased: true });
}

/** Each function of plain numbers, once. */
const EVERY_FUNCTION = Object.entries(functionHelp).flatMap(([name, { parameters }]) => {
  if (/\$|strstr|present/.test(name)) return [];
  const count = name.startsWith('invariantMass') ? 8 : parameters.split(',').filter(Boolean).length;
  return `${name}(${words('x; y; n; x / 3; y + 1; n / 4; x; 2').slice(0, count).join(', ')})`;
});

const WIDE_INTEGERS = words(`event % 7; mask % 10; mask % event; event % run; event % x; (event + 1) % 1000
  (event - mask) % 97; -event % 5; abs(event) % 9; (run * 2654435761) % 1000; (event * n) % 1001; (run * run) % 11
  event == 9007199254740993; event < mask; mask >= 18446744073709551613; max(event, mask) % 13; (ok ? event : n) % 3
  (event & mask) % 1009; (event | n) % 1009; ~event % 17; (mask >> 63) & 1; (event >> n) % 101; (n << 60) % 1003
  (mask & (1 << 63)) != 0; event / 3; event - (event - 1); floor(log10(abs(x))); floor(log2(y)); x ^ y; atan2(-n, -1)`);

export const scalarExpressions = (count, seed) => [
  ...EVERY_FUNCTION,
  ...WIDE_INTEGERS,
  ...expressions(LEAVES, EXACT, count, seed),
];

/** Any of them may be a list. */
export const listExpressions = (count, seed) => [
  ...words(`Sum$(ids) % 1000; Max$(ids) % 1000; Min$(ids % 7); ids[1] == event; Sum$(masked(v)); Sum$(x)
    strstr(channel, "e"); Length$(Alt$(v, 0) + Alt$(w, 0)); masked(v[0] == -999); Sum$(Iteration$)
    v.size(); @w.size(); v.at(1)`),
  ...expressions(
    [...LEAVES.slice(4, 16), ...words('v; w; v; w; Iteration$')],
    [...EXACT, ...LOOPS, ...LOOPS],
    count,
    seed,
  ),
];
