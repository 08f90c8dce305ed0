// Ways to spoil a call's arguments. Each changes them in place, and says what it did.
import { isTyped, placesIn, typeOf } from './values.cjs';

const WHOLE = [0, 1, 2, 3, 7, 64, 255, 256, 257, 65535, 65536, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, -1];
const NUMBERS = [...WHOLE, 0.5, 1e-45, 1e-300, 3e38, -3e38, 1e308, 2 ** 53, NaN, Infinity, -Infinity];
const strangers = () => [undefined, null, true, 1, 1n, 'text', Symbol(), {}, [], [[]], [null], () => 0];
const ARRAY_TYPES = [Uint8Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
const LENGTHS = [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 63, 64, 65, 255, 257];

const isNumeric = (value) => isTyped(value) && !value[Symbol.toStringTag].startsWith('Big');
const isFilled = (value) => isNumeric(value) && value.length > 0;
const resized = (array, length) =>
  typeOf(array).from({ length }, (_, index) => array[index % array.length] ?? 0);

/** For each, the values that it suits, and then what it puts in the place of one. */
const mutations = {
  'another type': [() => true, (_, { pick }) => pick(strangers())],
  'an edge number': [(value) => typeof value === 'number', (_, { pick }) => pick(NUMBERS)],
  'a near number': [(value) => typeof value === 'number', (value, { pick }) => value + pick([-1, 1, value])],
  'another text': [
    (value) => typeof value === 'string',
    (text, { pick }) => pick(['', `${text}μ`, `${text}\0`]),
  ],
  'the opposite': [(value) => typeof value === 'boolean', (value) => !value],
  'another element type': [isNumeric, (array, { pick }) => pick(ARRAY_TYPES).from(array)],
  'another length': [
    isNumeric,
    (array, { pick }) => resized(array, pick([0, 1, Math.max(array.length - 1, 0), array.length + 1])),
  ],
  'an edge element': [
    isFilled,
    (array, { pick, below, lengths }) => {
      const at = pick([0, array.length - 1, below(array.length)]);
      return array.fill(pick([pick(NUMBERS), pick(lengths), array[at] + 1]), at, at + 1);
    },
  ],
  'one edge value throughout': [isFilled, (array, { pick }) => array.fill(pick(NUMBERS))],
  'edge values scattered': [
    isFilled,
    (array, { pick, below }) => array.map((value) => (below(8) === 0 ? pick(NUMBERS) : value)),
  ],
  reversed: [isFilled, (array) => array.reverse()],
  'off its alignment': [
    isFilled,
    (array) => {
      const shifted = new (typeOf(array))(array.length + 1).subarray(1);
      shifted.set(array);
      return shifted;
    },
  ],
  detached: [
    isFilled,
    (array) => {
      structuredClone(array.buffer, { transfer: [array.buffer] });
      return array;
    },
  ],
  aliased: [
    isFilled,
    (array, { pick, arrays }) => {
      const { buffer } = pick(arrays.filter((other) => other.buffer.byteLength >= array.byteLength));
      const alias = new (typeOf(array))(buffer, 0, array.length);
      alias.set(array);
      return alias;
    },
  ],
  'more or fewer items': [
    Array.isArray,
    (items, { pick }) => pick([[], items.slice(1), items.slice(0, 1), [...items, ...items.slice(0, 1)]]),
  ],
};

/** Gives every array that runs over the same events a new length, which gets past the checks to the loops. */
function resizeTogether(places, { pick, lengths }) {
  const [from, to] = [pick(lengths) || 1, pick(LENGTHS)];
  for (const { owner, key, value } of places.filter(({ value }) => isFilled(value))) {
    const array = value.length % from === 0 ? resized(value, (value.length / from) * to) : value;
    const holdsRows = array instanceof Uint32Array && array.every((row) => row < from);
    owner[key] = holdsRows ? array.map((row) => row % to) : array;
  }
  return `lengths of ${from} made ${to}`;
}

function mutateOnce(args, random) {
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  const places = placesIn(args);
  const arrays = places.map(({ value }) => value).filter(isNumeric);
  const tools = { below, pick, arrays, lengths: arrays.map(({ length }) => length) };
  if (arrays.length > 0 && below(6) === 0) return resizeTogether(places, tools);
  const suited = Object.entries(mutations).filter(([, [suits]]) => places.some(({ value }) => suits(value)));
  const [name, [suits, change]] = pick(suited);
  const { owner, key, value, path } = pick(places.filter((place) => suits(place.value)));
  owner[key] = change(value, tools);
  return `argument ${path}: ${name}${typeof owner[key] === 'number' ? ` (${owner[key]})` : ''}`;
}

export function mutate(args, random) {
  const changes = [];
  // A detached array cannot be changed further.
  while (!changes.at(-1)?.endsWith('detached') && (changes.length === 0 || random() < 0.3))
    changes.push(mutateOnce(args, random));
  return changes;
}
