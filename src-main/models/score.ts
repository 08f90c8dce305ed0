import { InputError } from '../contract/errors.ts';
import {
  type Categories,
  type Classifier,
  type Ensemble,
  isRouted,
  type Routed,
} from '../contract/model/classifier.ts';
import type { ModelTarget } from '../contract/target.ts';
import { type Frame, memoryColumn, memoryFrame, NO_EVENT_ID, selectColumns } from '../frames/frame.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { discriminantMargins, logProbabilities, logSigmoid, logSumExp, predictionOf } from './link.ts';
import { predictorOutputs } from './predictors.ts';
import { preprocess } from './steps.ts';
import { stagedOutputs } from './trees.ts';
import { counted } from '../contract/wording.ts';

/** This limit holds a sum of scores clear of 0, where its logarithm would not be finite. */
const MAX_MARGIN = 700;

/** `parts` has one output of each member. */
function ensembleMargins(
  { combines, members }: Ensemble,
  parts: Float64Array[],
  intercept: number,
): Float64Array {
  const [signal, background] = [0, 1].map(() => new Float64Array(parts[0].length));
  members.forEach(({ weight }, member) => {
    const own = parts[member];
    for (let event = 0; event < own.length; event++) {
      if (combines === 'margins') signal[event] += weight * own[event];
      else {
        // Each class's share is summed apart, so that scores near 1 keep their order.
        const odds = Math.exp(Math.min(Math.max(own[event], -MAX_MARGIN), MAX_MARGIN));
        signal[event] += weight * (odds / (1 + odds));
        background[event] += weight / (1 + odds);
      }
    }
  });
  return signal.map(
    (sum, event) => intercept + (combines === 'margins' ? sum : Math.log(sum / background[event])),
  );
}

function ensembleOutputs(ensemble: Ensemble, frame: Frame, rows?: Rows): Float64Array[] {
  const { combines, members } = ensemble;
  const parts = members.map(({ inputs, classifier }) =>
    outputs(classifier, selectColumns(frame, inputs), rows),
  );
  const interceptOf = (k: number): number => ensemble.intercepts?.[k] ?? ensemble.intercept;
  if (combines === 'classes')
    return parts.map(([own], k) =>
      own.map((margin) => logSigmoid(interceptOf(k) + members[k].weight * margin)),
    );
  const byOutput = (all: Float64Array[][]): Float64Array[][] =>
    all[0].map((_, k) => all.map((own) => own[k]));
  if (combines === 'margins' || parts[0].length === 1)
    return byOutput(parts).map((own, k) => ensembleMargins(ensemble, own, interceptOf(k)));
  const weights = members.map(({ weight }) => weight);
  return byOutput(parts.map(logProbabilities)).map((own, k) =>
    logSumExp(own, weights).map((log) => interceptOf(k) + log),
  );
}

/** Gives every row an ID for its fold: its own where `byEventId` and it has one, and otherwise its key. */
export function withFoldIds(frame: Frame, byEventId: boolean): Frame {
  const own = byEventId ? frame.eventIds() : null;
  const ids = new BigInt64Array(frame.rowCount).map((_, row) =>
    own && own[row] !== NO_EVENT_ID ? own[row] : BigInt(frame.keys[row]),
  );
  return { ...frame, eventIds: () => ids };
}

/** Gives, for each row of the frame, its event's ID modulo `count`, which is never negative. Each of `rows` must have an ID. */
export function eventFolds(frame: Frame, rows: Rows, count: number): Uint8Array {
  const ids = frame.eventIds();
  if (!ids) throw new InputError('A k-fold model needs an event ID. Choose its column, or pass --event.');
  const lacking = filterRows(rows, (row) => ids[row] === NO_EVENT_ID).length;
  if (lacking > 0) {
    throw new InputError(
      `A k-fold model picks its member by the event ID, which in ${counted(lacking, 'row')} is missing, is no whole number, ` +
        'or is a float too large to have kept its last digits. Store the IDs as integers, or cut those rows.',
    );
  }
  const k = BigInt(count);
  return new Uint8Array(ids.length).map((_, row) => (Number(ids[row] % k) + count) % count);
}

/** Gives, for each row of the frame, the place of its member among the `values`, or else their number. */
export function eventCategories(frame: Frame, { input, values }: Omit<Categories, 'members'>): Uint8Array {
  const column = frame.columns[input].values();
  const places = new Uint8Array(column.length).fill(values.length);
  values.forEach((value, place) => {
    for (let row = 0; row < column.length; row++) if (column[row] === value) places[row] = place;
  });
  return places;
}

/** Gives, by frame row, the member that scores each of `rows`. */
export const routesOf = (predictor: Routed, frame: Frame, rows: Rows): Uint8Array =>
  predictor.kind === 'folds'
    ? eventFolds(frame, rows, predictor.members.length)
    : eventCategories(frame, predictor);

function routedOutputs(predictor: Routed, frame: Frame, rows = allRows(frame.rowCount)): Float64Array[] {
  const routes = routesOf(predictor, frame, rows);
  const byMember = predictor.members.map((member, route) => {
    const own = filterRows(rows, (row) => routes[row] === route);
    return outputs(member, frame, own);
  });
  return byMember[0].map((_, output) => {
    const taken = byMember.map(() => 0);
    return new Float64Array(rows).map((row) => byMember[routes[row]][output][taken[routes[row]]++]);
  });
}

function uncheckedOutputs({ steps = [], predictor }: Classifier, frame: Frame, rows?: Rows): Float64Array[] {
  if (predictor.kind === 'ensemble') return ensembleOutputs(predictor, frame, rows);
  if (isRouted(predictor)) return routedOutputs(predictor, frame, rows);
  if (predictor.kind !== 'trees') return predictorOutputs(predictor, preprocess(steps, frame, rows));
  if (steps.length === 0) return stagedOutputs(predictor, frame, [Infinity], rows)[0];
  const inputs = preprocess(steps, frame, rows).map((values) => memoryColumn('', values));
  return uncheckedOutputs({ predictor }, memoryFrame(inputs));
}

function checked(values: Float64Array): Float64Array {
  for (let position = 0; position < values.length; position++) {
    if (!Number.isFinite(values[position]))
      throw new InputError('The model is damaged: it gives a score that is not a number.');
  }
  return values;
}

/**
 * Gives each of the model's outputs, before its objective's link, for `rows` or for every row: the log-odds of signal, a logit
 * for each of K classes, or a value. The frame's columns are the model's features.
 */
export function outputs(classifier: Classifier, frame: Frame, rows?: Rows): Float64Array[] {
  return uncheckedOutputs(classifier, frame, rows).map(checked);
}

/** Gives the log-odds of signal: the one output of a two-class model, or the discriminant of several classes. */
export function margins(classifier: Classifier, frame: Frame, rows?: Rows): Float64Array {
  return marginsFrom(classifier, outputs(classifier, frame, rows));
}

/** The same from the model's outputs, or else a regression's prediction. */
export function marginsFrom(
  { discriminant }: Classifier,
  found: Float64Array[],
  target?: ModelTarget,
): Float64Array {
  if (target?.kind === 'values') return predictionOf(found, target.quantiles);
  if (discriminant) return discriminantMargins(found, discriminant);
  if (found.length > 1) throw new InputError(`This needs a model of one output, and not of ${found.length}.`);
  return found[0];
}
