// Ensemble selection (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004), on the log-loss of out-of-fold margins.
import { least } from 'd3-array';
import { lossTerms } from '../../kernels/linear.ts';
import { WRONG_SIDE_LIMIT } from '../../learners/objectives/objective.ts';

/** The weights are signed, and the classes balanced. */
export interface Truth {
  labels: Uint8Array;
  weights: Float64Array;
}

export interface Ensemble<Model> {
  /** They add up to 1. */
  weights: Map<Model, number>;
  margins: Float64Array;
  loss: number;
}

/** Each step adds one model, which may be there already. Finer weights would only follow the noise. */
const STEPS = 20;

export const lossOf = (truth: Truth, margins: Float64Array): number =>
  lossTerms('logistic', truth, margins, WRONG_SIDE_LIMIT).total;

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
