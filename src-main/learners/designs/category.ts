// One model for each value of a column, with their margins put on one scale.
import { mean } from 'd3-array';
import { type Design, designOf, isBalanced } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import { type Classifier, constantClassifier, interceptsOf } from '../../contract/model/classifier.ts';
import { stageOf } from '../../contract/progress.ts';
import { categoryText, MIN_CATEGORY_EVENTS } from '../../contract/routing.ts';
import { quantilesOf } from '../../contract/target.ts';
import { classSums, hasBothClasses } from '../../frames/classes.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';
import { categoryValues } from '../../frames/levels.ts';
import { gather } from '../../kernels/gather.ts';
import type { StratumSums } from '../../kernels/strata.ts';
import { weightedQuantiles } from '../../numerics/quantiles.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { filterRows, type Rows } from '../../numerics/rows.ts';
import { balancedSet } from '../balance.ts';
import type { Fitted } from '../learner.ts';
import { type FitNode, inputsOf } from './node.ts';

/** An event in no category scores next to 0, so that no cut selects it. */
const OUTSIDE_MARGIN = -20;

/** What a target makes of the categories. Each of these has a number for each output. */
interface Levels {
  /** It is added to the outputs of a member that was fitted on these rows. */
  offset(rows: Rows, member: Design): number[];
  /** The outputs for all of a category that has too few rows for a model. */
  constant(rows: Rows): number[];
  outside: number[];
}

/** A member learns from its own balanced classes. Adding the logs of their shares of all events makes one cut serve all. */
function classLevels(design: Design, frame: Frame, all: StratumSums[], isSignal = [false, true]): Levels {
  const relative = (logits: number[]): number[] => (logits.length === 2 ? [logits[1] - logits[0]] : logits);
  const logitsOf = (weights: number[]): number[] =>
    relative(weights.map((weight, label) => Math.log(weight / (isBalanced(design) ? all[label].weight : 1))));
  return {
    offset: (rows, member) =>
      logitsOf(classSums(frame, rows).map(({ weight }) => (isBalanced(member) ? weight : 1))),
    // Half a mean event is added to each class, so that one with no events has a share too.
    constant: (rows) =>
      logitsOf(
        classSums(frame, rows).map(
          ({ weight }, label) => Math.max(weight, 0) + all[label].absolute / all[label].rows / 2,
        ),
      ),
    outside: relative(isSignal.map((own) => (own ? OUTSIDE_MARGIN : 0))),
  };
}

/** Values need no offset. Without a model an event gets the median, or the quantiles, of all the training events. */
function valueLevels(design: Design, frame: Frame, values: Float32Array, all: Rows): Levels {
  const shares = quantilesOf(design) ?? [0.5];
  const outside = weightedQuantiles(gather(values, all), gather(frame.weights, all), shares);
  return {
    offset(_, member) {
      if (String(quantilesOf(member) ?? [0.5]) === String(shares)) return shares.map(() => 0);
      throw new InputError('Its model must predict the same quantiles as the others.');
    },
    constant: () => outside,
    outside,
  };
}

/** The design of one category's model, and the positions of its features. */
function memberOf(
  { column, own, children: [common] }: Design<'category'>,
  value: number,
  frame: Frame,
): { design: Design; inputs: number[] } {
  const { features, choice } = own.find((it) => Math.fround(it.value) === value) ?? {};
  const inputs = frame.columns.flatMap(({ name }, position) => {
    const isWanted = !features || features.includes(name);
    return name !== column && isWanted ? position : [];
  });
  if (inputs.length === 0) throw new InputError('None of its features is ticked.');
  return { design: choice ? designOf(choice) : common, inputs };
}

export const fitCategories: FitNode<'category'> = (
  design,
  frame,
  rows,
  { seed, report, fit, validation },
) => {
  const { column } = design;
  const [input] = inputsOf({ features: [column] }, frame);
  const routes = frame.columns[input].values();
  const values = categoryValues(column, routes, rows);
  const all = classSums(frame, balancedSet(frame, rows).rows);
  const { target } = frame;
  const levels =
    target.kind === 'values'
      ? valueLevels(design, frame, target.values, rows)
      : classLevels(design, frame, all, target.sides?.isSignal);
  const fits: (Fitted & { where: string; shift: number })[] = [];

  function fitMember(value: number, place: number): Classifier {
    const within = (some: Rows): Rows => filterRows(some, (row) => routes[row] === value);
    const own = within(rows);
    const sums = classSums(frame, own);
    if (sums.some(({ rows: count, weight }) => count < MIN_CATEGORY_EVENTS || weight <= 0))
      return constantClassifier(levels.constant(own));

    const stage = stageOf(report, place, values.length, `Category ${place + 1} of ${values.length}`);
    stage({ fraction: 0 });
    const { design: child, inputs } = memberOf(design, value, frame);
    const offsets = interceptsOf(levels.offset(own, child));
    const watched = validation && within(validation);
    const fitted = fit(child, selectColumns(frame, inputs), own, {
      seed: deriveSeed(seed, 'category', value),
      report: stage,
      validation: watched && hasBothClasses(frame, watched) ? watched : undefined,
    });
    fits.push({ ...fitted, where: categoryText(column, value), shift: offsets.intercept });
    const members = [{ weight: 1, inputs, classifier: fitted.classifier }];
    return { predictor: { kind: 'ensemble', combines: 'margins', ...offsets, members } };
  }

  const members = values.map((value, place) => {
    try {
      return fitMember(value, place);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`Where ${categoryText(column, value)}: ${error.message}`)
        : error;
    }
  });
  if (fits.length === 0)
    throw new InputError(
      `No value of ${column} has ${MIN_CATEGORY_EVENTS} training events${target.kind === 'classes' ? ' of each class' : ''}. Choose wider categories.`,
    );
  const byCategory = fits.flatMap(({ where, shift, coefficients: own }) =>
    own
      ? { where, coefficients: { ...own, intercept: own.intercept === null ? null : own.intercept + shift } }
      : [],
  );
  const rounds = validation && mean(fits, ({ bestRound }) => bestRound);
  return {
    classifier: {
      predictor: {
        kind: 'categories',
        input,
        values,
        members: [...members, constantClassifier(levels.outside)],
      },
    },
    ...(byCategory.length > 0 && { byCategory }),
    // A search takes its number of trees from this. It would mislead in a result, which has no one curve.
    bestRound: rounds && Math.round(rounds),
    notes: fits.flatMap(({ where, notes = [] }) => notes.map((note) => `Where ${where}: ${note}`)),
  };
};
