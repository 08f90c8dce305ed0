// Inputs are [N, F] float32 between steps, and doubles within one, as in the app.
import { max } from 'd3-array';
import { type Curve, STANDARD_LIMIT, type Step } from '../../../contract/model/steps.ts';
import type { Graph } from './graph.ts';

/** Each column along its own curve, in doubles. ONNX has no search, so a bisection is spelled out. */
export function alongCurves(graph: Graph, inputs: string, curves: Curve[]): string {
  const width = 2 ** Math.ceil(Math.log2(max(curves, ({ x }) => x.length) ?? 1));
  const table = (valueAt: (curve: Curve, at: number) => number, padding: number): string =>
    graph.doubles(
      curves.flatMap((curve) =>
        Array.from({ length: width }, (_, at) => (at < curve.x.length ? valueAt(curve, at) : padding)),
      ),
    );
  const knots = table(({ x }, at) => x[at], Infinity);
  const heights = table(({ y }, at) => y[at], 0);
  const slopes = table(
    ({ x, y }, at) => (at + 1 < x.length ? (y[at + 1] - y[at]) / (x[at + 1] - x[at]) : 0),
    0,
  );

  const [first, last] = [0, -1].map((end) => graph.doubles(curves.map(({ x }) => x.at(end) as number)));
  const held = graph.clamp(graph.toDouble(inputs), first, last);
  let below = graph.integers(curves.map((_, curve) => curve * width));
  for (let step = width / 2; step >= 1; step /= 2) {
    const further = graph.op('Add', [below, graph.integers([step])]);
    const reached = graph.op('LessOrEqual', [graph.op('Gather', [knots, further]), held]);
    below = graph.op('Where', [reached, further, below]);
  }
  const [knot, height, slope] = [knots, heights, slopes].map((values) => graph.op('Gather', [values, below]));
  return graph.op('Add', [height, graph.op('Mul', [graph.op('Sub', [held, knot]), slope])]);
}

export function withoutSentinels(graph: Graph, inputs: string, sentinels: number[][]): string {
  let marked = inputs;
  for (let turn = 0; sentinels.some((values) => turn < values.length); turn++) {
    const isSentinel = graph.op('Equal', [
      inputs,
      graph.floats(sentinels.map((values) => values[turn] ?? NaN)),
    ]);
    marked = graph.op('Where', [isSentinel, graph.floats([NaN]), marked]);
  }
  return marked;
}

export function afterStep(graph: Graph, inputs: string, step: Step): string {
  switch (step.kind) {
    case 'impute': {
      const absent = graph.op('Or', [graph.op('IsNaN', [inputs]), graph.op('IsInf', [inputs])]);
      const filled = graph.op('Where', [absent, graph.floats(step.fill), inputs]);
      if (step.flagged.length === 0) return filled;
      return graph.sideBySide([filled, graph.columns(graph.toFloat(absent), step.flagged)]);
    }
    case 'standardise': {
      const centred = graph.op('Sub', [graph.toDouble(inputs), graph.doubles(step.mean)]);
      const scaled = graph.op('Mul', [centred, graph.doubles(step.factor)]);
      return graph.toFloat(
        graph.clamp(scaled, graph.doubles([-STANDARD_LIMIT]), graph.doubles([STANDARD_LIMIT])),
      );
    }
    case 'gaussianise':
      return graph.toFloat(alongCurves(graph, inputs, step.curves));
    case 'project': {
      const matrix = graph.doubles(step.matrix.flat(), [step.matrix.length, step.matrix[0].length]);
      return graph.toFloat(graph.op('MatMul', [graph.toDouble(inputs), graph.op('Transpose', [matrix])]));
    }
  }
}
