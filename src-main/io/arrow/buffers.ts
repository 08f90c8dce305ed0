// Finds a record batch's plain numbers in its file, as Arrow's "Columnar Format" lays them out.
import { CompressionType, DataType, type Field, type Message, type MessageHeader } from 'apache-arrow';
import { sum } from 'd3-array';
import type { ValueType } from '../../contract/sources.ts';
import { type BatchBuffers, type NumberBuffers, Packing } from '../../kernels/buffers.ts';
import { ARRAYS } from '../arrays.ts';
import type { Span } from '../../numerics/slices.ts';
import { fillsGroup } from '../parquet/write.ts';

const PACKINGS = { [CompressionType.LZ4_FRAME]: Packing.lz4Frame, [CompressionType.ZSTD]: Packing.zstd };

/** The kernel holds one whole column of a batch. */
const MAX_ROWS = 30e6;

/** A field whose values are stored as the type that they have. */
export interface PlainField {
  field: number;
  column: number;
  type: ValueType;
  width: number;
}

export function plainField(arrow: DataType, type: ValueType, field: number, column: number): PlainField[] {
  const isNumber = DataType.isInt(arrow) || DataType.isFloat(arrow);
  if (!isNumber || type === 'text' || arrow.ArrayType !== ARRAYS[type]) return [];
  return [{ field, column, type, width: ARRAYS[type].BYTES_PER_ELEMENT }];
}

/** It is too few for most unions, and never too many. */
function ownBuffers(type: DataType): number {
  if (DataType.isNull(type)) return 0;
  if (DataType.isStruct(type) || DataType.isFixedSizeList(type) || DataType.isUnion(type)) return 1;
  return DataType.isUtf8(type) ||
    DataType.isLargeUtf8(type) ||
    DataType.isBinary(type) ||
    DataType.isLargeBinary(type)
    ? 3
    : 2;
}

/** Each field's first node and buffer, and then the numbers of both. */
function firstsOf(types: DataType[], variadicCounts: number[]): [node: number, buffer: number][] {
  let [nodes, buffers, views] = [0, 0, 0];
  function pass(type: DataType): void {
    nodes++;
    buffers += ownBuffers(type);
    if (DataType.isUtf8View(type) || DataType.isBinaryView(type)) buffers += variadicCounts[views++];
    if (!DataType.isDictionary(type)) type.children?.forEach((child) => pass(child.type));
  }
  const firsts: [number, number][] = [[0, 0]];
  for (const type of types) {
    pass(type);
    firsts.push([nodes, buffers]);
  }
  return firsts;
}

/** A record batch's description. */
export type Header = Pick<
  Extract<ReturnType<Message<MessageHeader.RecordBatch>['header']>, { nodes: unknown }>,
  'length' | 'nodes' | 'buffers' | 'compression' | 'variadicBufferCounts'
>;

/** The library would fill every column up to the longest, and list as many buffers as a damaged one claims. */
export function checkCounts(
  { length, nodes, buffers, variadicBufferCounts }: Header,
  types: DataType[],
): void {
  const firsts = firstsOf(types, variadicBufferCounts).slice(0, -1);
  if (firsts.some(([node]) => nodes[node]?.length !== length))
    throw new RangeError('A column is not as long as its batch.');
  if (sum(variadicBufferCounts, Math.abs) > buffers.length) throw new RangeError('A column lacks buffers.');
}

export interface Layout {
  buffers: BatchBuffers;
  /** The batch as it would be without the plain fields. */
  rest: Header;
  /** The stretches of its body that hold those other fields. */
  stretches: Span[];
}

/** It gives nothing for too few or too many rows, or an unusual layout. */
export function findBuffers(
  path: string,
  header: Header,
  [bodyStart, bodyBytes]: Span,
  fields: Field[],
  plain: PlainField[],
  isLast: boolean,
): Layout | undefined {
  const { length: rows, nodes, buffers, compression, variadicBufferCounts } = header;
  if (rows < 1 || rows > MAX_ROWS || !(isLast || fillsGroup(rows))) return undefined;
  const types = fields.map(({ type }) => type);
  checkCounts(header, types);
  const firsts = firstsOf(types, variadicBufferCounts);
  if (`${firsts.at(-1)}` !== `${nodes.length},${buffers.length}`) return undefined;
  const packing = compression ? PACKINGS[compression.type] : Packing.none;

  const [takenNodes, takenBuffers] = [new Set<number>(), new Set<number>()];
  const spanOf = (index: number): Span => [bodyStart + buffers[index].offset, buffers[index].length];
  const columns = plain.map(({ field, column, type, width }): NumberBuffers => {
    const [node, buffer] = firsts[field];
    takenNodes.add(node);
    takenBuffers.add(buffer).add(buffer + 1);
    const missing = fields[field].nullable ? nodes[node].nullCount : 0;
    const validity: Span = missing > 0 ? spanOf(buffer) : [0, 0];
    if (missing < 0 || missing > (validity[1] > 0 ? rows : 0))
      throw new RangeError('A column is not as its batch says.');
    return { column, type, validity, values: spanOf(buffer + 1), presentBytes: width * (rows - missing) };
  });

  const stretches: Span[] = [];
  let stretch: Span | undefined;
  for (let index = 0, end = 0; index < buffers.length; index++) {
    const { offset, length } = buffers[index];
    if (length === 0) continue;
    if (offset < end || length < 0 || offset + length > bodyBytes) return undefined;
    end = offset + length;
    if (takenBuffers.has(index)) stretch = undefined;
    else if (stretch) stretch[1] = end - stretch[0];
    else stretches.push((stretch = [offset, length]));
  }
  const rest = {
    length: rows,
    nodes: nodes.filter((_, index) => !takenNodes.has(index)),
    buffers: buffers.filter((_, index) => !takenBuffers.has(index)),
    compression,
    variadicBufferCounts,
  };
  return { buffers: { path, packing, rows, columns }, rest, stretches };
}
