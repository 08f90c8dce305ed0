// A greedy search. Each round screens every candidate against the present model, cross-validates the best few, and keeps one.
import { greatest, range, sort } from 'd3-array';
import { quoteName } from '../../contract/expressions.ts';
import { isUsed } from '../../contract/particles.ts';
import type { Estimate } from '../../contract/performance.ts';
import {
  type Construction,
  type ConstructionInput,
  freeName,
  type Ingredients,
  type Proposal,
  rebuildWarning,
} from '../../contract/runs/features/construction.ts';
import { kFolds } from '../../frames/folds.ts';
import { type Frame, type FrameColumn, memoryColumn } from '../../frames/frame.ts';
import { extract, oneRowPerEvent, sampleRows } from '../../frames/sampling.ts';
import { weightedRows } from '../../frames/classes.ts';
import { checkValues } from '../../inspection/particles/values.ts';
import { axisFor } from '../../inspection/views/binning.ts';
import { balancedSet } from '../../learners/balance.ts';
import { fitDesign } from '../../learners/fit.ts';
import { evaluator, outOfFoldMargins } from '../../learners/trials.ts';
import { aucMetric } from '../../metrics/auc.ts';
import { classHistogram } from '../../metrics/histograms.ts';
import { type Scored, scoredEvents } from '../../metrics/scored.ts';
import { deriveSeed } from '../../numerics/random.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { batches } from '../../numerics/slices.ts';
import { normalCdf } from '../../numerics/tails.ts';
import type { TrialContext } from '../../validation/cross-validate.ts';
import { gainShares } from '../importance.ts';
import { screenPairs } from '../pairs.ts';
import { meanEstimate, meanImprovement, quickBdt } from '../wrapper.ts';
import { type Candidate, combinations } from './candidate.ts';
import { evaluatorOf } from './evaluate.ts';
import { generalCandidates, type Operand, operandOf } from './general.ts';
import { kinematicCandidates } from './kinematics.ts';
import { coarseBins, screen } from './screen.ts';
import { rebuiltSpectator } from './spectators.ts';

const FOLDS = 3;
/** Of a wide table, the model that judges candidates keeps only this many features, the most used first. */
const MAX_FEATURES = 50;
/** General formulas are made of this many features: fewer where there are particles, which promise more. */
const MAX_OPERANDS = { alone: 24, besideParticles: 8 };
const MAX_DEPTH = 2;
const CONFIRMED_EACH_ROUND = 4;
/** The search ends after this many rounds in a row that keep nothing. */
const PATIENCE = 2;
/** The chance that the screen lets a first formula through where none helps. */
const FALSE_ALARM = 0.05;
/** In standard deviations: of the screen after the first formula, of a first and a later gain, and of the AUC over chance. */
const SIGMAS = { screen: 2, firstGain: 2, gain: 0.5, overChance: 3.5 };
/** A smaller gain in AUC is not worth a formula. */
const MIN_GAIN = 1e-4;
const MAX_VALUES = 4e7;
const HISTOGRAM_BINS = 40;

/** A cross-validated model. */
interface Model {
  columns: FrameColumn[];
  margins: Float64Array;
  folds: Scored[];
  /** Each column's share of the gain of the splits. */
  shares: number[];
}

/** The most events that a copy of a frame may hold, so that a wide one fits in memory. */
export const eventLimit = (frame: Frame, wanted: number): number =>
  Math.min(wanted, Math.ceil(MAX_VALUES / (frame.columns.length + frame.auxiliary.length + 1)));

/** A frame whose columns are all that formulas can read. The features come first. */
export const readable = (frame: Frame): Frame => ({
  ...frame,
  columns: [...frame.columns, ...frame.auxiliary],
});

function modelOf(sample: Frame, columns: FrameColumn[], seed: number): Model {
  const frame = { ...sample, columns };
  const specs = kFolds(FOLDS, deriveSeed(seed, 'construction'));
  const { evaluate, foldOf } = evaluator(fitDesign, frame);
  if (columns.length === 0) {
    const chance = (rows: Rows): Scored => scoredEvents(frame, new Float64Array(rows.length), rows);
    const folds = specs.map((spec) => chance(foldOf(spec).heldOut));
    return { columns, margins: new Float64Array(frame.rowCount), folds, shares: [] };
  }
  const design = quickBdt(frame.rowCount);
  const outcomes = [...evaluate(specs.map((fold) => ({ design, fold, seed })))];
  const shares = outcomes.map(({ classifier }) => gainShares(classifier, columns.length) ?? []);
  return {
    columns,
    margins: outOfFoldMargins(frame, outcomes, FOLDS)[0],
    folds: outcomes.map(({ sides }) => sides[0].events),
    shares: columns.map((_, at) => shares.reduce((total, own) => total + own[at], 0) / FOLDS),
  };
}

const mostUsed = ({ columns, shares }: Pick<Model, 'columns' | 'shares'>): FrameColumn[] =>
  sort(range(columns.length), (at) => -shares[at]).map((at) => columns[at]);

/** One short fit finds the features of a wide table that matter. */
function narrowed(sample: Frame, columns: FrameColumn[], seed: number): FrameColumn[] {
  if (columns.length <= MAX_FEATURES) return columns;
  const context = { seed, report: () => undefined };
  const { classifier } = fitDesign(
    quickBdt(sample.rowCount),
    { ...sample, columns },
    allRows(sample.rowCount),
    context,
  );
  return mostUsed({ columns, shares: gainShares(classifier, columns.length) ?? [] }).slice(0, MAX_FEATURES);
}

const columnOperand = (column: FrameColumn): Operand =>
  operandOf(
    { name: column.name, title: column.name, expression: quoteName(column.name), depth: 0 },
    column.values(),
  );

const plainName = (name: string): string =>
  name
    .replaceAll(/\[(\d+)\]/g, '$1')
    .replaceAll(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^(?=\p{N})/u, '_')
    .replace(/_$/, '');

function whyGeneral(particles: Construction['particles']): string[] {
  const refused = particles.filter(({ use, problem }) => use !== 'off' && problem !== null);
  if (particles.some(isUsed))
    return refused.map(({ name, problem }) => `The object ${name} is not used. ${problem}`);
  const why =
    refused.at(0)?.problem ??
    (particles.length > 0
      ? 'Every object is turned off.'
      : 'No features are named as pT and φ, or as px and py.');
  return [`There are no objects to use, so only ratios, differences, sums and products were tried. ${why}`];
}

/** Searches on some of the frame's rows, and sees no others. The frame's columns are the present model's features. */
export function searchFormulas(
  frame: Frame,
  rows: Rows,
  { search, ingredients }: ConstructionInput,
  { seed, report }: TrialContext<Proposal>,
): Omit<Construction, 'auc'> {
  const { inputs, spectators, taken, ...named } = ingredients as Ingredients;
  const drawn = sampleRows(frame, weightedRows(frame, rows), eventLimit(frame, search.events), seed);
  const sample = extract(readable(frame), drawn);
  const byName = new Map(sample.columns.map((column) => [column.name, column]));
  const columnOf = (name: string): FrameColumn => byName.get(name) as FrameColumn;
  const training = oneRowPerEvent(balancedSet(sample, allRows(sample.rowCount)));
  const valuesOf = evaluatorOf(sample);
  const particles = checkValues(named.particles, (name) => columnOf(name).values());
  const used = particles.filter(isUsed);
  const notes = whyGeneral(particles);

  report({ fraction: 0, message: 'Training on the features' });
  let model = modelOf(sample, narrowed(sample, sample.columns.slice(0, frame.columns.length), seed), seed);

  const seen = new Set<string>();
  let pool: (Candidate & { bins: Uint8Array })[] = [];
  function offer(candidates: Candidate[]): void {
    const fresh = candidates.filter(({ expression }) => !seen.has(expression) && seen.add(expression));
    for (const some of batches(fresh, 32)) {
      const bins = coarseBins(some.map(({ expression }) => valuesOf(expression)));
      pool.push(...some.map((candidate, at) => ({ ...candidate, bins: bins[at] })));
    }
  }

  // An azimuth, or a component across the beam, means nothing but through its particle.
  const directions = used.flatMap(({ columns: { phi, px, py } }) => [phi, px, py]);
  const free = new Set(inputs.filter((name) => !directions.includes(name)));
  const ranked = new Set([...mostUsed(model).map(({ name }) => name), ...free]);
  const operands = [...ranked]
    .filter((name) => free.has(name))
    .slice(0, used.length > 1 ? MAX_OPERANDS.besideParticles : MAX_OPERANDS.alone)
    .map((name) => columnOperand(columnOf(name)));
  // Two features that separate only together offer a tree no first split, and so are not among its most used.
  const others = [...free].slice(0, 5000).map(columnOf);
  const hidden =
    others.length > operands.length
      ? screenPairs({ ...training, frame: { ...sample, columns: others } }, () => undefined).pairs.slice(
          0,
          20,
        )
      : [];
  const pairs = [
    ...combinations(operands, 2),
    ...hidden.map(({ features }) => features.map((name) => columnOperand(columnOf(name)))),
  ];
  report({ fraction: 0, message: 'Computing candidates' });
  const presenceOf = (expression: string): number =>
    valuesOf(expression).filter(Number.isFinite).length / sample.rowCount;
  offer([...kinematicCandidates(used, presenceOf), ...pairs.flatMap(([a, b]) => generalCandidates(a, b))]);

  const formulas: Proposal[] = [];
  const names = new Set(taken);
  const skipped = new Map<string, string>();
  for (let idle = 0; idle < PATIENCE && formulas.length < search.most;) {
    report({ fraction: formulas.length / search.most, message: `Trying ${pool.length} formulas` });
    const isFirst = formulas.length === 0;
    const evidence = screen(
      pool.map(({ bins }) => bins),
      training,
      model.margins,
    );
    const stands = (sigmas: number): boolean =>
      isFirst ? normalCdf(-sigmas) * pool.length < FALSE_ALARM : sigmas > SIGMAS.screen;
    const order = sort(
      range(pool.length).filter((at) => stands(evidence[at].significance)),
      (at) => -evidence[at].gain,
    );

    const failed = new Set<Candidate>();
    const trials: {
      candidate: Candidate;
      values: Float32Array;
      model: Model;
      gain: Estimate;
      rebuilds: Proposal['rebuilds'];
    }[] = [];
    for (const candidate of order.map((at) => pool[at])) {
      if (trials.length === CONFIRMED_EACH_ROUND) break;
      const values = valuesOf(candidate.expression);
      const rebuilds = rebuiltSpectator(values, spectators.map(columnOf));
      if (rebuilds && search.rebuilds === 'skip') {
        failed.add(candidate);
        if (!skipped.has(rebuilds.spectator))
          skipped.set(rebuilds.spectator, `Left out ${candidate.title}: it ${rebuildWarning(rebuilds)}.`);
        continue;
      }
      const own = modelOf(sample, [...model.columns, memoryColumn(candidate.name, values)], seed);
      trials.push({
        candidate,
        values,
        model: own,
        gain: meanImprovement(aucMetric, own.folds, model.folds),
        rebuilds,
      });
    }
    const confirmed = trials.filter(({ candidate, gain, model: own }) => {
      const auc = meanEstimate(aucMetric, own.folds);
      const helps = gain.value > Math.max(MIN_GAIN, gain.error * (isFirst ? SIGMAS.firstGain : SIGMAS.gain));
      if (helps && auc.value - 0.5 > SIGMAS.overChance * auc.error) return true;
      failed.add(candidate);
      return false;
    });
    const best = greatest(confirmed, ({ gain }) => gain.value);
    pool = pool.filter((candidate) => !failed.has(candidate) && candidate !== best?.candidate);
    idle = best ? 0 : idle + 1;
    if (!best) continue;

    const { candidate, values, gain, rebuilds } = best;
    model = best.model;
    const name = freeName(plainName(candidate.name), (own) => names.has(own));
    names.add(name);
    const histogram = classHistogram(
      sample,
      axisFor(values, training.rows, HISTOGRAM_BINS),
      (row) => values[row],
    );
    const point = {
      name,
      title: candidate.title,
      expression: `masked(${candidate.expression})`,
      gain,
      histogram,
      rebuilds,
    };
    report({ fraction: formulas.push(point) / search.most, point });
    if (candidate.depth >= MAX_DEPTH) continue;
    const operand = operandOf(candidate, values);
    offer(operands.flatMap((other) => generalCandidates(operand, other)));
    operands.push(operand);
  }
  return { formulas, particles, tried: seen.size, notes: [...notes, ...skipped.values()] };
}
