// A greedy search. Each round screens every candidate against the present model, cross-validates the best few, and keeps one.
import { greatest, sort } from 'd3-array';
import { plainName } from '../../contract/expressions.ts';
import { isUsed, particleNotes } from '../../contract/particles.ts';
import {
  type Construction,
  type ConstructionInput,
  freeName,
  type Ingredients,
  type Proposal,
  rebuildWarning,
} from '../../contract/runs/features/construction.ts';
import { weightedRows } from '../../frames/classes.ts';
import { type Frame, type FrameColumn, memoryColumn, type TrainingSet } from '../../frames/frame.ts';
import { extract, oneRowPerEvent, sampleRows } from '../../frames/sampling.ts';
import { checkValues } from '../../frames/momenta.ts';
import { axisFor } from '../../frames/axis.ts';
import { balancedSet } from '../../learners/balance.ts';
import { aucMetric } from '../../metrics/auc.ts';
import { classHistogram } from '../../metrics/histograms.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import { normalCdf } from '../../numerics/tails.ts';
import type { TrialContext } from '../../validation/cross-validate.ts';
import { meanEstimate, meanImprovement } from '../wrapper.ts';
import { firstModel, type Model, modelOf } from './model.ts';
import { type Entry, Pool } from './pool.ts';
import { screen } from './screen.ts';
import { rebuiltSpectator } from './spectators.ts';

/** Each round cross-validates this many candidates of each sort. */
const CONFIRMED = { physical: 3, general: 2 };
/** It goes on to this many more physical ones, for as long as none has gained beyond doubt. */
const RESERVES = 5;
/** The search ends after this many rounds in a row that keep nothing. */
const PATIENCE = 3;
/** The chance that the strict screen lets any candidate through where none helps. */
const FALSE_ALARM = 0.05;
/** In standard deviations: of the lenient screen, of the gain in AUC, and of the model's AUC over chance. */
const SIGMAS = { screen: 1.5, gain: { strict: 2, lenient: 0.5 }, overChance: 3.5 };
/** A smaller gain in AUC is not worth a formula. */
const MIN_GAIN = 2e-4;
const MAX_VALUES = 4e7;
const HISTOGRAM_BINS = 40;

/** The most events that a copy of a frame may hold, so that a wide one fits in memory. */
export const eventLimit = (frame: Frame, wanted: number): number =>
  Math.min(wanted, Math.ceil(MAX_VALUES / (frame.columns.length + frame.auxiliary.length + 1)));

/** A frame whose columns are all that formulas can read. The features come first. */
export const readable = (frame: Frame): Frame => ({
  ...frame,
  columns: [...frame.columns, ...frame.auxiliary],
});

/**
 * The first formula must show beyond chance that any helps, and so must each general one, as they are many and mean little.
 * Once physics has helped, more of it is likely to, and is held to less.
 */
const isStrict = ({ isGeneral }: Entry, isFirst: boolean): boolean => isFirst || isGeneral === true;

/** The candidates that pass the screen, the most promising first. */
function screened(pool: Pool, training: TrainingSet, { margins }: Model, isFirst: boolean): Entry[] {
  const entries = [...pool.entries];
  const passing = screen(
    entries.map(({ bins }) => bins),
    training,
    margins,
  )
    .map((evidence, at) => ({ ...evidence, entry: entries[at] }))
    .filter(({ entry, significance }) =>
      isStrict(entry, isFirst)
        ? normalCdf(-significance) * entries.length < FALSE_ALARM
        : significance > SIGMAS.screen,
    );
  return sort(passing, ({ gain }) => -gain).map(({ entry }) => entry);
}

/** Searches on some of the frame's rows, and sees no others. The frame's columns are the present model's features. */
export function searchFormulas(
  frame: Frame,
  rows: Rows,
  { search, ingredients }: ConstructionInput,
  { seed, report }: TrialContext<Proposal>,
): Omit<Construction, 'auc'> {
  const { inputs, spectators, taken, particles: named } = ingredients as Ingredients;
  const drawn = sampleRows(frame, weightedRows(frame, rows), eventLimit(frame, search.events), seed);
  const sample = extract(readable(frame), drawn);
  const byName = new Map(sample.columns.map((column) => [column.name, column]));
  const columnOf = (name: string): FrameColumn => byName.get(name) as FrameColumn;
  const training = oneRowPerEvent(balancedSet(sample, allRows(sample.rowCount)));
  const particles = checkValues(named, (name) => columnOf(name).values());

  report({ fraction: 0, message: 'Computing candidates' });
  let model = firstModel(sample, sample.columns.slice(0, frame.columns.length), seed);
  const fair = new Set(inputs.map(columnOf));
  const ranked = new Set([...model.mostUsed.filter((column) => fair.has(column)), ...fair]);
  const pool = new Pool(training, particles.filter(isUsed), [...ranked]);

  const formulas: Proposal[] = [];
  const names = new Set(taken);
  const skipped = new Map<string, string>();

  /** Cross-validates the best few. One that fails is not tried again. */
  function* confirmed(): Generator<Pick<Proposal, 'gain' | 'rebuilds'> & { entry: Entry; model: Model }> {
    const isFirst = formulas.length === 0;
    const places = { ...CONFIRMED };
    let reserves = RESERVES;
    for (const entry of screened(pool, training, model, isFirst)) {
      const sort = entry.isGeneral ? 'general' : 'physical';
      if (places[sort] + (entry.isGeneral ? 0 : reserves) <= 0) continue;
      const values = pool.valuesOf(entry.expression);
      const rebuilds = rebuiltSpectator(values, spectators.map(columnOf));
      if (rebuilds && search.rebuilds === 'skip') {
        pool.entries.delete(entry);
        if (!skipped.has(rebuilds.spectator))
          skipped.set(rebuilds.spectator, `Left out ${entry.title}: it ${rebuildWarning(rebuilds)}.`);
        continue;
      }
      places[sort]--;
      const tried = modelOf(sample, [...model.columns, memoryColumn(entry.name, values)], seed);
      const gain = meanImprovement(aucMetric, tried.folds, model.folds);
      const auc = meanEstimate(aucMetric, tried.folds);
      if (gain.value > SIGMAS.gain.strict * gain.error) reserves = 0;
      const least = Math.max(
        MIN_GAIN,
        gain.error * SIGMAS.gain[isStrict(entry, isFirst) ? 'strict' : 'lenient'],
      );
      if (gain.value > least && auc.value - 0.5 > SIGMAS.overChance * auc.error)
        yield { entry, model: tried, gain, rebuilds };
      else pool.entries.delete(entry);
    }
  }

  for (let idle = 0; idle < PATIENCE && formulas.length < search.most;) {
    report({ fraction: formulas.length / search.most, message: `Trying ${pool.entries.size} formulas` });
    // A general formula must beat a physical one by more than luck would.
    const best = greatest(confirmed(), ({ entry, gain }) => gain.value - (entry.isGeneral ? gain.error : 0));
    idle = best ? 0 : idle + 1;
    if (!best) continue;
    const { entry, gain, rebuilds } = best;
    model = best.model;
    pool.keep(entry);
    const name = freeName(plainName(entry.name), (own) => names.has(own));
    names.add(name);
    const values = pool.valuesOf(entry.expression);
    const histogram = classHistogram(
      sample,
      axisFor(values, training.rows, HISTOGRAM_BINS),
      (row) => values[row],
    );
    const point = {
      name,
      title: entry.title,
      expression: `masked(${entry.expression})`,
      gain,
      histogram,
      rebuilds,
    };
    report({ fraction: formulas.push(point) / search.most, point });
  }
  return {
    formulas,
    particles,
    tried: pool.tried,
    notes: [...particleNotes(particles), ...skipped.values()],
  };
}
