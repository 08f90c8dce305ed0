// The steps from a file's own columns to the features. Each tensor is [N], or [1] if it is the same for every event.
import { range } from 'd3-array';
import { getOrInsert } from '../../../numerics/memo.ts';
import { type Computation, listObstacle } from '../columns/computation.ts';
import { LIMB } from '../columns/integers.ts';
import type { Operator, Value } from '../columns/values.ts';
import { derived } from './functions.ts';
import { DataType, type Graph, TEXT_OPERATOR } from './graph.ts';

const OPERATORS: Partial<Record<Operator, string>> = {
  '+': 'Add',
  '-': 'Sub',
  '*': 'Mul',
  '/': 'Div',
  '<': 'Less',
  '<=': 'LessOrEqual',
  '==': 'Equal',
  and: 'And',
  or: 'Or',
  not: 'Not',
  where: 'Where',
  fabs: 'Abs',
  sqrt: 'Sqrt',
  pow: 'Pow',
  exp: 'Exp',
  log: 'Log',
  rint: 'Round',
  sin: 'Sin',
  tanh: 'Tanh',
};

/** The last is the sign. */
const BIT_WEIGHTS = range(54).map((bit) => (bit < 53 ? 2 ** bit : -(2 ** bit)));

const isConstant = ({ kind }: Value): boolean => kind === 'constant';

export function columnsObstacle(computation: Computation): string | undefined {
  const isBeyond = (step: Value): boolean =>
    step.kind === 'operation' &&
    (step.name === 'contains' ||
      step.name === 'bytes' ||
      (step.name === 'same' && !step.operands.some(isConstant)));
  return (
    listObstacle(computation) ??
    (computation.steps.some(isBeyond)
      ? 'ONNX can only compare a text with one that is written out'
      : undefined)
  );
}

/** The name that an input has until the graph is done. */
export const columnInput = (index: number): string => `column_${index}`;

/** Gives a function from a value to its tensor. */
function tensorsOf(graph: Graph, { inputs, steps }: Computation): (value: Value) => string {
  const tensors = new Map<Value, string>();
  // Derived functions repeat each other's steps.
  const made = new Map<string, string>();
  const tensorOf = (value: Value): string =>
    getOrInsert(tensors, value, () => {
      if (value.kind === 'constant') {
        const { value: given } = value;
        const write = (): string => (typeof given === 'string' ? graph.text(given) : graph.doubles([given]));
        return getOrInsert(made, `${value.type} ${given}`, write);
      }
      if (value.kind === 'reading') return read(value);
      const { name } = value as Extract<Value, { kind: 'operation' }>;
      const key = [name, ...value.operands.map(tensorOf)].join();
      return getOrInsert(made, key, () => operate(name, value.operands));
    });

  function read({ name, column }: Extract<Value, { kind: 'reading' }>): string {
    const at = inputs.findIndex((input) => input.name === column.name);
    const [input, { passedAs }] = [columnInput(at), inputs[at]];
    if (name === 'column')
      return passedAs === 'double' || passedAs === 'text' ? input : graph.toDouble(input);
    // Arithmetic on uint64 is not in every onnxruntime, so its top bit is read as a sign and then put right.
    const [signed, limb] = [graph.op('Cast', [input], { to: DataType.INT64 }), graph.integers([LIMB])];
    const low = graph.op('Mod', [signed, limb]);
    if (name === 'low') return graph.toDouble(low);
    const high = graph.op('Div', [graph.op('Sub', [signed, low]), limb]);
    return graph.toDouble(passedAs === 'uint64' ? graph.op('Mod', [high, limb]) : high);
  }

  /** [N, 54], in two's complement. Opset 13 has no bitwise operators. */
  function bitsOf(whole: string): string {
    const spans = graph.doubles(BIT_WEIGHTS.map((weight) => 2 * Math.abs(weight)));
    const rest = graph.op('Mod', [graph.op('Unsqueeze', [whole, graph.integers([1])]), spans], { fmod: 1 });
    const half = graph.doubles(BIT_WEIGHTS.map(Math.abs));
    const below = graph.op('And', [
      graph.with('Less', rest, 0),
      graph.op('LessOrEqual', [graph.op('Neg', [half]), rest]),
    ]);
    return graph.op('Or', [graph.op('LessOrEqual', [half, rest]), below]);
  }

  function operate(name: Operator, operands: Value[]): string {
    const lowered = derived[name]?.(...operands);
    if (lowered) return tensorOf(lowered);
    const names = operands.map(tensorOf);
    if (name === 'fmod') return graph.op('Mod', names, { fmod: 1 });
    if (name === '&') {
      const shared = graph.op('Mul', [
        graph.toDouble(graph.op('And', names.map(bitsOf))),
        graph.doubles(BIT_WEIGHTS),
      ]);
      const sum = graph.op('ReduceSum', [shared, graph.integers([1])], { keepdims: 0 });
      // This carries NaN along.
      return graph.op('Add', [sum, graph.with('Mul', graph.op('Add', names), 0)]);
    }
    if (name !== 'same') return graph.op(OPERATORS[name] as string, names);
    const at = operands.findIndex(isConstant);
    const { value } = operands[at] as Extract<Value, { kind: 'constant' }>;
    const found = graph.op(TEXT_OPERATOR, [names[1 - at]], {
      cats_strings: [String(value)],
      cats_int64s: [1],
      default_int64: 0,
    });
    return graph.op('Cast', [found], { to: DataType.BOOL });
  }

  // In order, so that no chain of calls grows long.
  steps.forEach(tensorOf);
  return tensorOf;
}

/** `features` is [N, F] float32, `scored` is [N, 1], and `event` is [N] int64. */
export function computeColumns(
  graph: Graph,
  computation: Computation,
): { features: string; scored: string; event: string | null } {
  const { features, scored, event } = computation;
  const tensorOf = tensorsOf(graph, computation);
  const shape = graph.op('Shape', [columnInput(0)]);
  const each = (value: Value): string => graph.op('Expand', [tensorOf(value), shape]);
  const column = (value: Value): string => graph.op('Unsqueeze', [each(value), graph.integers([1])]);
  const [high, low] = (event ?? []).map((limb) => graph.op('Cast', [each(limb)], { to: DataType.INT64 }));
  return {
    features: graph.toFloat(graph.sideBySide(features.map(column))),
    scored: column(scored),
    event: event && graph.op('Add', [graph.op('Mul', [high, graph.integers([LIMB])]), low]),
  };
}
