// The arguments of a call to the addon, as a tree of arrays and objects with numbers and typed arrays as leaves.
const isTyped = ArrayBuffer.isView;
const isBranch = (value) => Array.isArray(value) || value?.constructor === Object;

function mapLeaves(value, change) {
  if (!isBranch(value)) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

/** Everything in the tree, with where it is: `owner[key]`. */
function placesIn(owner, path = '') {
  return Object.entries(owner).flatMap(([key, value]) => [
    { owner, key, value, path: path + key },
    ...(isBranch(value) ? placesIn(value, `${path}${key}.`) : []),
  ]);
}

const typeOf = (array) => globalThis[array[Symbol.toStringTag]];

/** In an allocation of exactly its size, so that the sanitiser sees a step past its end. */
const copyOf = (value) => (isTyped(value) ? new (typeOf(value))(value) : value);

module.exports = { copyOf, isTyped, mapLeaves, placesIn, typeOf };
