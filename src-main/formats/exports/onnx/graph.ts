import protos from 'onnx-proto';

export const { onnx: proto } = protos;
export const { DataType } = proto.TensorProto;
const { AttributeType } = proto.AttributeProto;

export type Attribute = number | string | number[] | string[] | Float32Array;
type Values = Float32Array | Float64Array | BigInt64Array;

/** Plain numbers are integers. */
function attribute(name: string, value: Attribute): protos.onnx.IAttributeProto {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: value };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if (value instanceof Float32Array) return { name, type: AttributeType.FLOATS, floats: Array.from(value) };
  if (typeof value[0] !== 'string') return { name, type: AttributeType.INTS, ints: value as number[] };
  const bytes = new Map([...new Set(value as string[])].map((text) => [text, Buffer.from(text)]));
  return {
    name,
    type: AttributeType.STRINGS,
    strings: value.map((text) => bytes.get(text as string) as Buffer),
  };
}

export const TREE_OPERATOR = 'TreeEnsembleRegressor';
export const TEXT_OPERATOR = 'CategoryMapper';
export const ML_DOMAIN = 'ai.onnx.ml';

/** Each method adds to the graph, and returns the name of the tensor that results. */
export class Graph {
  readonly node: protos.onnx.INodeProto[] = [];
  readonly initializer: protos.onnx.ITensorProto[] = [];

  #add(opType: string, input: string[], given: Record<string, Attribute>, outputs: number): string[] {
    const name = `${opType}_${this.node.length}`;
    const output = Array.from({ length: outputs }, (_, at) => `${name}_${at}`);
    const attributes = Object.entries(given).map(([key, value]) => attribute(key, value));
    const domain = opType === TREE_OPERATOR || opType === TEXT_OPERATOR ? ML_DOMAIN : '';
    this.node.push({ name, opType, domain, input, output, attribute: attributes });
    return output;
  }

  op(opType: string, inputs: string[], attributes: Record<string, Attribute> = {}): string {
    return this.#add(opType, inputs, attributes, 1)[0];
  }

  /** The `count` smallest of each row, in order, and where they were. */
  smallest(values: string, count: number): string[] {
    return this.#add('TopK', [values, this.integers([count])], { axis: 1, largest: 0 }, 2);
  }

  constant(values: Values, dims = [values.length]): string {
    const name = `constant_${this.initializer.length}`;
    const wide = values instanceof Float64Array ? DataType.DOUBLE : DataType.INT64;
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.initializer.push({
      name,
      dims,
      dataType: values instanceof Float32Array ? DataType.FLOAT : wide,
      rawData,
    });
    return name;
  }

  text(value: string): string {
    const name = `constant_${this.initializer.length}`;
    this.initializer.push({ name, dims: [1], dataType: DataType.STRING, stringData: [Buffer.from(value)] });
    return name;
  }

  /** Gives every tensor, wherever it is named, the name that `newName` has for it. */
  rename(newName: (name: string) => string): void {
    for (const node of this.node)
      [node.input, node.output] = [node.input?.map(newName), node.output?.map(newName)];
    for (const constant of this.initializer) constant.name = newName(constant.name as string);
  }

  floats(values: ArrayLike<number>, dims?: number[]): string {
    return this.constant(Float32Array.from(values), dims);
  }

  doubles(values: ArrayLike<number>, dims?: number[]): string {
    return this.constant(Float64Array.from(values), dims);
  }

  integers(values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** An operation between a tensor of doubles and one number. */
  with(opType: string, values: string, number: number): string {
    return this.op(opType, [values, this.doubles([number])]);
  }

  toFloat(values: string): string {
    return this.op('Cast', [values], { to: DataType.FLOAT });
  }

  toDouble(values: string): string {
    return this.op('Cast', [values], { to: DataType.DOUBLE });
  }

  columns(values: string, positions: number[]): string {
    return this.op('Gather', [values, this.integers(positions)], { axis: 1 });
  }

  sideBySide(parts: string[]): string {
    return this.op('Concat', parts, { axis: 1 });
  }

  /** [N, 1]. */
  rowSums(values: string): string {
    return this.op('ReduceSum', [values, this.integers([1])]);
  }

  /** Unlike Clip, Min and Max, it is sure to pass NaN on. */
  clamp(values: string, low: string, high: string): string {
    const raised = this.op('Where', [this.op('Less', [values, low]), low, values]);
    return this.op('Where', [this.op('Greater', [raised, high]), high, raised]);
  }
}
