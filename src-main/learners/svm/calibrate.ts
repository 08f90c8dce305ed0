import type { Kernel, Linear } from '../../contract/model/predictors.ts';
import { type Report, stageOf } from '../../contract/progress.ts';
import { gather } from '../../kernels/gather.ts';
import { classCounts } from '../../frames/classes.ts';
import { pack, unpack } from '../../models/predictors.ts';
import { margins } from '../../models/score.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { joined, type Rows } from '../../numerics/rows.ts';
import type { FitContext, TrainingSet } from '../learner.ts';
import { fitLinear } from '../linear/newton.ts';
import { usableFolds } from '../training-set.ts';

type Machine = Kernel | Linear;

const FOLDS = 5;
/** This many events of the rarer class fix a sigmoid's two parameters well, so a large sample needs only one fold. */
const ENOUGH_HELD_OUT = 1000;
/** The penalty keeps the sigmoid finite where the classes do not overlap. */
const PENALTY = 0.1;
/** A sigmoid may flatten the scores of a useless model, but never reverse them. */
const MIN_SLOPE = 0.01;

function rescaled(machine: Machine, slope: number, offset: number): Machine {
  const intercept = slope * machine.intercept + offset;
  const scale = (coefficient: number): number => slope * coefficient;
  return machine.kind === 'linear'
    ? { ...machine, intercept, coefficients: machine.coefficients.map(scale) }
    : { ...machine, intercept, coefficients: pack(unpack(machine.coefficients).map(scale)) };
}

/** Turns decision values into log-odds, by a sigmoid fitted to events that the machine did not see (Platt, 1999). */
export function fitCalibrated(
  training: TrainingSet,
  { seed, report }: FitContext,
  fit: (rows: Rows, report: Report) => Machine,
): Machine {
  const { frame, rows, weights } = training;
  const wanted = Math.ceil((FOLDS * ENOUGH_HELD_OUT) / Math.min(...classCounts(frame, rows)));
  const folds = usableFolds(training, FOLDS, deriveSeed(seed, 'calibration')).slice(0, wanted);
  const stages = folds.length + 1;
  const machine = fit(rows, stageOf(report, 0, stages, 'Solving'));
  const parts = folds.map(({ train, heldOut }, fold) => ({
    predictor: fit(train, stageOf(report, fold + 1, stages, 'Calibrating')),
    heldOut,
  }));
  if (parts.length === 0) parts.push({ predictor: machine, heldOut: rows });

  const scored = joined(
    Uint32Array,
    parts.map(({ heldOut }) => heldOut),
  );
  const values = joined(
    Float32Array,
    parts.map(({ predictor, heldOut }) => margins({ predictor }, frame, heldOut)),
  );
  const events = { inputs: [values], labels: gather(frame.labels, scored), weights: gather(weights, scored) };
  const { coefficients, intercept } = fitLinear('logistic', events, PENALTY);
  return rescaled(machine, Math.max(coefficients[0], MIN_SLOPE), intercept);
}
