import { SIZES, type ValueType } from '../../../contract/sources.ts';
import type { NumberType } from '../../arrays.ts';
import { MAX_DEPTH, verify } from '../cursor.ts';
import type { Key, RootFile } from '../file.ts';
import { NESTED_LISTS, type Stream, type RootTable } from '../table.ts';
import { readDescriptor, Role, type Field, type StoredColumn } from './descriptor.ts';
import { isKnownEncoding } from './encodings.ts';
import { PageSource } from './pages.ts';
import { constantSizes, type CountedStream, lengths, lists, optionals, strings } from './shapes.ts';

export const isNtuple = (className: string): boolean => /^ROOT::(Experimental::)?RNTuple$/.test(className);

const NUMBER_TYPES = new Map<string, NumberType>([
  ['bool', 'bool'],
  ['char', 'int32'],
  ['std::byte', 'int32'],
  ['std::int8_t', 'int32'],
  ['std::uint8_t', 'int32'],
  ['std::int16_t', 'int32'],
  ['std::uint16_t', 'int32'],
  ['std::int32_t', 'int32'],
  ['std::uint32_t', 'int64'],
  ['std::int64_t', 'int64'],
  ['std::uint64_t', 'uint64'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

interface Readable {
  type: ValueType;
  /** A list is `fixed` while all the arrays that it is made of have fixed lengths. */
  shape: 'single' | 'fixed' | 'varying' | 'nested';
  /** The length of the array that it is, if it has one dimension, and that of its rows if it has two. */
  length?: number;
  width?: number;
  open(pages: PageSource): CountedStream;
}

/** One column under a field, with the names that lead from the field to it. */
type Leaf = { path: string[]; field: Field } & (Readable | { reason: string });

const columnsAt = (field: Field, position: number): StoredColumn[] =>
  field.representations.flatMap((columns) => columns[position] ?? []);

function plainValue(field: Field): Readable | undefined {
  const first = columnsAt(field, 0);
  if (field.typeName === 'std::string') {
    // Bytes travel in the array that booleans use.
    const open: Readable['open'] = (pages) =>
      strings(pages.sizes(first), pages.values(columnsAt(field, 1), 'bool'));
    return { type: 'text', shape: 'single', open };
  }
  if (field.typeName.includes('RNTupleCardinality<'))
    return { type: 'int32', shape: 'single', open: (pages) => pages.sizes(first) };
  const type = field.typeName.startsWith('std::bitset<') ? 'bool' : NUMBER_TYPES.get(field.typeName);
  return type && { type, shape: 'single', open: (pages) => pages.values(first, type) };
}

/** Wraps an item in the array, collection or optional value that a field makes of it. */
function contain(field: Field, item: Readable): Readable | { reason: string } {
  const { type, shape } = item;
  const { repetition, role, typeName } = field;
  if (repetition === undefined && role !== Role.collection) return item;
  const opener =
    (join: typeof optionals): Readable['open'] =>
    (pages) => {
      const items = item.open(pages);
      const sizes =
        repetition === undefined ? pages.sizes(columnsAt(field, 0)) : constantSizes(repetition, items);
      return join(sizes, items, type);
    };
  if (/^std::(optional|unique_ptr)</.test(typeName) && shape === 'single')
    return { type, shape, open: opener(optionals) };
  if (shape === 'nested') return { reason: `${NESTED_LISTS} (${typeName || 'a collection'})` };
  const own = shape === 'varying' ? 'nested' : repetition === undefined ? 'varying' : 'fixed';
  const length = shape === 'single' ? repetition : undefined;
  return { type, shape: own, length, width: item.length, open: opener(lists) };
}

function leavesOf(field: Field, depth: number): Leaf[] {
  verify(depth < MAX_DEPTH, 'fields nest without end');
  const refuse = (reason: string): Leaf[] => [{ path: [], field, reason }];
  if (field.role === Role.variant) return refuse(`its type varies between events (${field.typeName})`);
  if (field.role > Role.variant) return refuse(`it holds whole objects (${field.typeName})`);
  if (!field.representations.flat().every(isKnownEncoding))
    return refuse('it is stored in an unknown encoding');

  let leaves = field.children.flatMap((child): Leaf[] => {
    // Only a record's members have names of their own; its base classes are called ":_0" and so on.
    const names = field.role === Role.record && !child.name.startsWith(':') ? [child.name] : [];
    return leavesOf(child, depth + 1).map((leaf) => ({ ...leaf, path: [...names, ...leaf.path] }));
  });
  if (field.children.length === 0 && field.role !== Role.record) {
    const value = plainValue(field);
    if (!value) return refuse(`its type is not supported (${field.typeName})`);
    leaves = [{ path: [], field, ...value }];
  }
  return leaves.flatMap((leaf): Leaf[] => {
    if ('reason' in leaf) return [leaf];
    const whole = { ...leaf, ...contain(field, leaf) };
    if (leaf.shape !== 'varying' || whole.shape !== 'nested') return [whole];
    const sizes = contain(field, {
      type: 'int32',
      shape: 'fixed',
      open: (pages) => lengths(leaf.open(pages)),
    });
    return [whole, { ...whole, ...sizes, shape: 'nested', path: [...leaf.path, SIZES.slice(1)] }];
  });
}

/** Converting a TTree puts counted arrays in a nameless collection, and projects them under their own names. */
const isConversionCopy = (top: Field, leaf: Leaf): boolean =>
  /^_collection\d+$/.test(top.name) && leaf.field.isProjected === true;

export async function openNtuple(file: RootFile, key: Key): Promise<RootTable> {
  const { entries, fields, pageLists } = await readDescriptor(file, key);
  const table: RootTable = { entries, columns: [], unreadable: [] };
  const taken = new Set<string>();
  let pages: Promise<PageSource> | undefined;
  for (const field of fields) {
    for (const leaf of leavesOf(field, 0)) {
      if (isConversionCopy(field, leaf)) continue;
      const name = [field.name, ...leaf.path].join('.');
      if (taken.has(name)) table.unreadable.push({ name, reason: 'an earlier field has the same name' });
      else if ('reason' in leaf) table.unreadable.push({ name, reason: leaf.reason });
      else {
        const open = async (): Promise<Stream> => {
          const stream = leaf.open(await (pages ??= PageSource.open(file, pageLists)));
          verify(stream.length >= entries, 'a column ends early');
          return stream;
        };
        const { type, shape, width } = leaf;
        table.columns.push({ name, type, list: shape !== 'single', width, open });
      }
      taken.add(name);
    }
  }
  return table;
}
