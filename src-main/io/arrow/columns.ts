// Arrow's types as columns. A struct's members become columns of their own, as Parquet's do.
import { type Data, DataType, Precision, Vector } from 'apache-arrow';
import { type ColumnInfo, SIZES, type UnreadableColumn } from '../../contract/sources.ts';
import { allFlags, keepFlagsOfBits } from '../../kernels/gaps.ts';
import { bytesOf } from '../../kernels/gather.ts';
import { ARRAYS, DTYPES, evenOffsets, type Numbers } from '../arrays.ts';
import { type BatchColumn, sliceRows } from '../batch.ts';

export interface Leaf extends ColumnInfo {
  /** It holds lists within a list, or their sizes. */
  isNested?: boolean;
  read(data: Data): BatchColumn;
}

const FLOATS = { [Precision.HALF]: 'f2', [Precision.SINGLE]: 'f4', [Precision.DOUBLE]: 'f8' };

export const hasNulls = (data: Data): boolean => data.nullCount > 0 && data.nullable;

/** Arrow may leave anything in the place of a null. */
function withNulls(column: BatchColumn, data: Data): BatchColumn {
  const { values, offsets, valid } = column;
  if (!hasNulls(data) || offsets) return column;
  if (Array.isArray(values))
    return { values: values.map((value, row) => (data.getValid(row) ? value : null)) };
  return { values, valid: keepFlagsOfBits(data.nullBitmap, valid ?? allFlags(values.length)) };
}

const bitsOf = ({ values, length }: Data): Uint8Array =>
  keepFlagsOfBits(values, allFlags(Math.min(length, 8 * values.length)));

/** The library's own lookup fails for indices of 64 bits, which Awkward's categories have. */
function lookedUp(data: Data): (string | null)[] {
  const { dictionary, values: indices } = data as Required<Data>;
  const found = [];
  for (let row = 0; row < data.length; row++) {
    const [isThere, index] = [data.getValid(row), Number(indices[row])];
    if (isThere && !(index >= 0 && index < dictionary.length))
      throw new RangeError('A dictionary lacks a value.');
    found.push(isThere ? dictionary.get(index) : null);
  }
  return found;
}

function plainValues(type: DataType): Pick<Leaf, 'type' | 'read'> | undefined {
  if (DataType.isUtf8(type) || DataType.isLargeUtf8(type) || DataType.isUtf8View(type))
    return { type: 'text', read: (data) => ({ values: [...new Vector([data])] }) };
  if (DataType.isBool(type)) return { type: 'bool', read: (data) => ({ values: bitsOf(data) }) };
  if (DataType.isDictionary(type)) {
    const own = plainValues(type.dictionary)?.type;
    if (!own || own === 'text') return own && { type: own, read: (data) => ({ values: lookedUp(data) }) };
    const [convert, isFloat] = [own.endsWith('int64') ? BigInt : Number, own.startsWith('float')];
    const read = (data: Data): BatchColumn => {
      const [found, values] = [lookedUp(data), new ARRAYS[own](data.length)];
      found.forEach((value, row) => (values[row] = convert(value ?? (isFloat ? NaN : 0))));
      return isFloat ? { values } : { values, valid: Uint8Array.from(found, (value) => +(value !== null)) };
    };
    return { type: own, read };
  }
  const code = DataType.isInt(type)
    ? `${type.isSigned ? 'i' : 'u'}${type.bitWidth / 8}`
    : DataType.isFloat(type) && FLOATS[type.precision];
  if (!code) return undefined;
  const [own, decode] = DTYPES[code];
  return {
    type: own,
    read: (data) => ({ values: decode(bytesOf((data.values as Numbers).subarray(0, data.length))) }),
  };
}

function offsetsOf(data: Data): Uint32Array {
  if (DataType.isFixedSizeList(data.type)) return evenOffsets(data.length, data.type.listSize);
  if (data.length > data.valueOffsets.length) throw new RangeError('A column ends early.');
  const offsets = new Uint32Array(data.length + 1);
  for (let row = 0; data.length > 0 && row <= data.length; row++) {
    offsets[row] = Number(data.valueOffsets[row]);
    if (offsets[row] < offsets[row - 1]) throw new RangeError('A list ends before it starts.');
  }
  return offsets;
}

/** Items that are lists themselves are laid end to end. */
function listsOf(read: Leaf['read']): Leaf['read'] {
  return (data) => {
    const own = offsetsOf(data);
    const { offsets: inner, ...items } = read(data.children[0]);
    const offsets = inner ? own.map((item) => inner[item]) : own;
    const [first, end] = [offsets[0], offsets[data.length]];
    if (own[data.length] > data.children[0].length) throw new RangeError('A list is longer than its values.');
    return { ...sliceRows(items, first, end), offsets: first ? offsets.map((at) => at - first) : offsets };
  };
}

const sizesOf =
  (read: Leaf['read']): Leaf['read'] =>
  (data) => {
    const { offsets = new Uint32Array(1) } = read(data);
    return { values: Int32Array.from(offsets.subarray(1), (end, at) => end - offsets[at]) };
  };

export function leavesOf(name: string, type: DataType): (Leaf | UnreadableColumn)[] {
  if (DataType.isStruct(type)) {
    return type.children.flatMap((member, at) =>
      leavesOf(`${name}.${member.name}`, member.type).map((leaf) =>
        'reason' in leaf
          ? leaf
          : { ...leaf, read: (data: Data) => withNulls(leaf.read(data.children[at]), data) },
      ),
    );
  }
  if (DataType.isList(type) || DataType.isLargeList(type) || DataType.isFixedSizeList(type)) {
    return leavesOf(name, type.children[0].type).flatMap((leaf): (Leaf | UnreadableColumn)[] => {
      if ('reason' in leaf) return [leaf];
      if (leaf.isNested)
        return leaf.name.endsWith(SIZES) ? [] : [{ name: leaf.name, reason: 'it holds lists three deep' }];
      const whole = { ...leaf, list: true, isNested: leaf.list, read: listsOf(leaf.read) };
      return leaf.list
        ? [whole, { ...whole, name: leaf.name + SIZES, type: 'int32', read: listsOf(sizesOf(leaf.read)) }]
        : [whole];
    });
  }
  const plain = plainValues(type);
  if (!plain) return [{ name, reason: `it holds values of type ${type}` }];
  function read(data: Data): BatchColumn {
    // The library trusts a column's length, and would make that many values of too few bytes.
    if (data.length > 8 * data.byteLength) throw new RangeError('A column ends early.');
    const column = (plain as Leaf).read(data);
    if (column.values.length !== data.length) throw new RangeError('A column ends early.');
    return withNulls(column, data);
  }
  return [{ name, type: plain.type, list: false, read }];
}
