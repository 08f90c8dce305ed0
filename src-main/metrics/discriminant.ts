// A discriminant turns a model of K classes into one score and two classes, which is all that metrics and cuts know.
import type { Discriminant } from '../contract/target.ts';
import type { Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { discriminantMargins, predictionOf } from '../models/link.ts';
import type { Rows } from '../numerics/rows.ts';
import { type Scored, scoredEvents } from './scored.ts';

/** Sets some classes against others. Events of a class that is on neither side get no weight. */
export function contrasted(
  events: Scored,
  logits: Float64Array[],
  labels: Uint8Array,
  given: Discriminant,
): Scored {
  const { signal, background } = given;
  return {
    ...events,
    margins: discriminantMargins(logits, given),
    labels: labels.map((label) => Number(signal[label] > 0)),
    weights: events.weights.map((weight, event) =>
      signal[labels[event]] + background[labels[event]] > 0 ? weight : 0,
    ),
  };
}

/**
 * `outputs` are a model's for `rows`, or for all. One output of two classes is already a margin. K outputs go through the given
 * discriminant, or the frame's, or else set class 1 against the rest. A regression's margin is its prediction.
 */
export function project(
  outputs: Float64Array[],
  frame: Frame,
  rows?: Rows,
  given?: Discriminant,
  quantiles?: number[],
): Scored {
  const { target } = frame;
  const pick = <T extends NodeJS.TypedArray>(values: T): T => (rows ? gather(values, rows) : values);
  if (target.kind === 'values') {
    const prediction = { outputs, truths: pick(target.values), quantiles };
    return { ...scoredEvents(frame, predictionOf(outputs, quantiles), rows), prediction };
  }
  const truths = pick(frame.labels);
  const events = { ...scoredEvents(frame, outputs[0], rows), prediction: { outputs, truths } };
  if (outputs.length === 1) return events;
  if (!given && target.sides)
    return { ...events, margins: discriminantMargins(outputs, target.sides.discriminant) };
  const signal = outputs.map((_, label) => Number(label === 1));
  return contrasted(events, outputs, truths, given ?? { signal, background: signal.map((own) => 1 - own) });
}
