// Ensemble selection (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004), on the loss of out-of-fold outputs.
import { least, range } from 'd3-array';
import { resolveSettings, type SettingValues } from '../../contract/settings.ts';
import { lossIn } from '../../contract/target.ts';
import { type Frame, type Target, targetKind } from '../../frames/frame.ts';
import { extract } from '../../frames/sampling.ts';
import { gather } from '../../kernels/gather.ts';
import { lossTerms } from '../../kernels/linear.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { chosenObjective, lossSettings } from '../objectives/index.ts';
import { derivatives, type Objective, WRONG_SIDE_LIMIT } from '../objectives/objective.ts';

/** The weights are signed, and the classes balanced. */
export interface Truth {
  labels: Uint8Array;
  weights: Float64Array;
  /** Any target but two classes has this. A model's `margins` are then all its outputs, one column after another. */
  other?: { target: Target; objective: Objective };
}

export interface Ensemble<Model> {
  /** They add up to 1. */
  weights: Map<Model, number>;
  margins: Float64Array;
  loss: number;
}

/** Each step adds one model, which may be there already. Finer weights would only follow the noise. */
const STEPS = 20;

/** The truth of some rows. A regression is weighed by the loss that these settings name. */
export function truthOf(frame: Frame, rows: Rows, weights: Float64Array, settings: SettingValues): Truth {
  const truth = { labels: gather(frame.labels, rows), weights: gather(weights, rows) };
  if (targetKind(frame) === 'binary') return truth;
  const loss = resolveSettings(lossSettings, lossIn(settings));
  return {
    ...truth,
    other: { target: extract(frame, rows).target, objective: chosenObjective(frame, loss) },
  };
}

export const columnsIn = (margins: Float64Array, events: number): Float64Array[] =>
  range(0, margins.length, events).map((start) => margins.subarray(start, start + events));

/** The summed loss of the first `count` events. */
export function lossOf(
  { labels, weights, other }: Truth,
  margins: Float64Array,
  count = labels.length,
): number {
  const truth = { labels: labels.subarray(0, count), weights: weights.subarray(0, count) };
  if (!other) return lossTerms('logistic', truth, margins.subarray(0, count), WRONG_SIDE_LIMIT).total;
  const outputs = columnsIn(margins, labels.length);
  return derivatives(other.objective, { ...truth, target: other.target }, allRows(count), outputs).loss;
}

function mixed(margins: Float64Array, added: Float64Array, share: number): Float64Array {
  const mix = new Float64Array(margins.length);
  for (let event = 0; event < mix.length; event++)
    mix[event] = (1 - share) * margins[event] + share * added[event];
  return mix;
}

/** Whether one step towards these margins would lower an ensemble's loss. */
export const wouldHelp = (truth: Truth, ensemble: Ensemble<unknown>, margins: Float64Array): boolean =>
  lossOf(truth, mixed(ensemble.margins, margins, 1 / STEPS)) < ensemble.loss;

/** `admits` says whether a model may join the members so far. It must admit some model to none. */
export function weigh<Model extends { margins: Float64Array }>(
  truth: Truth,
  pool: Model[],
  admits: (members: Model[], model: Model) => boolean = () => true,
): Ensemble<Model> {
  const counts = new Map<Model, number>();
  let best = { margins: pool[0].margins, loss: Infinity };
  for (let step = 1; step <= STEPS; step++) {
    const options = pool
      .filter((model) => counts.has(model) || admits([...counts.keys()], model))
      .map((model) => {
        const margins = mixed(best.margins, model.margins, 1 / step);
        return { model, margins, loss: lossOf(truth, margins) };
      });
    const { model, ...chosen } = least(options, ({ loss }) => loss) ?? options[0];
    counts.set(model, (counts.get(model) ?? 0) + 1);
    best = chosen;
  }
  const weights = [...counts].map(([model, count]) => [model, count / STEPS] as const);
  return { ...best, weights: new Map(weights.sort((a, b) => b[1] - a[1])) };
}
