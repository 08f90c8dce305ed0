// Kursa and Rudnicki, "Feature Selection with the Boruta Package", J. Stat. Softw. 36(11), 2010.
import { ascending, max, quantileSorted, range, shuffler } from 'd3-array';
import type { BorutaPlot, Box, Verdict } from '../../contract/runs/features/selection.ts';
import { contrastsOf } from '../contrasts.ts';
import { deriveSeed, randomStream } from '../../numerics/random.ts';
import { gather } from '../../kernels/gather.ts';
import { allRows } from '../../numerics/rows.ts';
import { coinTail } from '../../numerics/tails.ts';
import { contentsOf } from '../redundancy.ts';
import { binnedColumns } from '../../frames/binned.ts';
import type { TrainingSet } from '../../learners/learner.ts';
import { forestImportances } from '../../learners/trees/forest.ts';
import { spreadOf } from '../../validation/cross-validate.ts';
import { everyEvent } from '../table.ts';
import { sampleFrame } from '../../frames/sampling.ts';
import { defineSelector, eventsSetting } from './selector.ts';

/** The best of fewer would be too easy to beat. */
const MIN_SHADOWS = 5;

/** Finer cuts take longer to search, and find no more features. */
const BINS = 64;

function zScore(losses: Float64Array): number {
  const { mean, sd } = spreadOf([...losses]);
  return sd > 0 ? (mean / sd) * Math.sqrt(losses.length) : 0;
}

/** Grows one forest on some columns and on shuffled shadows of them, and gives each its permutation importance. */
function shadowImportances(
  training: TrainingSet,
  columns: number[],
  forest: { trees: number; depth: number; seed: number },
): { real: number[]; shadows: number[] } {
  const binned = binnedColumns(training.frame, BINS);
  const real = columns.map((column) => binned[column]);
  // Correlated noise gains importance by being shuffled apart. Shadows share one shuffle, so that they gain as much.
  const shuffle = shuffler(randomStream(forest.seed, 'shadows'));
  const shadows = range(Math.ceil(MIN_SHADOWS / real.length)).flatMap(() => {
    const order = shuffle(allRows(training.frame.rowCount));
    return real.map(({ bins, edges }) => ({ edges, bins: gather(bins, order) }));
  });
  const byContrast = contrastsOf(training).map((own) =>
    forestImportances(own, [...real, ...shadows], forest).map(zScore),
  );
  // Shadows get their best contrast too, so the test stays fair.
  const scores = byContrast[0].map((_, column) => Math.max(...byContrast.map((own) => own[column])));
  return { real: scores.slice(0, real.length), shadows: scores.slice(real.length) };
}

interface Contender {
  name: string;
  column: number;
  verdict: Verdict;
  hits: number;
  importances: number[];
}

function boxOf(values: number[]): Box {
  const sorted = values.toSorted(ascending);
  return [0, 0.25, 0.5, 0.75, 1].map((share) => quantileSorted(sorted, share) ?? 0) as Box;
}

function plotOf(contenders: Contender[], bestShadows: number[]): BorutaPlot {
  const features = contenders.map(({ name, verdict, hits, importances }) => ({
    name,
    verdict,
    hits,
    runs: importances.length,
    box: boxOf(importances),
  }));
  features.sort((a, b) => b.box[2] - a.box[2]);
  return { kind: 'boruta', runs: bestShadows.length, features, bestShadow: boxOf(bestShadows) };
}

/** A feature no better than the best shadow beats it in at most half of the forests. */
export function verdictOf(hits: number, runs: number, level: number): Verdict {
  if (coinTail(hits, runs) < level) return 'confirmed';
  return coinTail(runs - hits, runs) < level ? 'rejected' : 'tentative';
}

export const boruta = defineSelector({
  name: 'boruta',
  title: 'Boruta',
  summary:
    'Finds every relevant feature, redundant or not: those that a random forest values above shuffled shadows.',
  settings: {
    runs: {
      type: 'integer',
      label: 'Forests',
      help: 'The most forests to grow. Features still undecided then are tentative.',
      default: 100,
      min: 1,
      max: 1000,
    },
    trees: {
      type: 'integer',
      label: 'Trees',
      help: 'The trees in each forest.',
      default: 400,
      min: 10,
      max: 10_000,
    },
    alpha: {
      type: 'number',
      label: 'Significance level',
      help: 'Of the test of each feature’s hits, before Bonferroni’s correction.',
      default: 0.01,
      min: 1e-9,
      max: 0.5,
    },
    depth: {
      type: 'integer',
      label: 'Depth',
      help: 'The deepest that a tree may grow. Shallow ones are quicker, and miss features that matter only together.',
      default: 12,
      min: 2,
      max: 100,
    },
    events: eventsSetting(20_000),
  },
  select(given, { runs, trees, depth, alpha, events }, { seed, report, show }) {
    const { frame, notes } = sampleFrame(given, events, seed);
    const training = everyEvent(frame);
    // The forests take the features in an order set by their values, so that the file's order changes nothing.
    const contents = frame.columns.map((column) => contentsOf(column.values(), training.rows) + column.name);
    const contenders = range(contents.length)
      .sort((a, b) => ascending(contents[a], contents[b]))
      .map((column): Contender => ({
        name: frame.columns[column].name,
        column,
        verdict: 'tentative',
        hits: 0,
        importances: [],
      }));
    const having = (verdict: Verdict): Contender[] => contenders.filter((one) => one.verdict === verdict);

    const bestShadows: number[] = [];
    for (let run = 1; run <= runs && having('tentative').length > 0; run++) {
      report({
        fraction: (run - 1) / runs,
        message: `Forest ${run}, ${having('tentative').length} undecided`,
      });
      const playing = contenders.filter(({ verdict }) => verdict !== 'rejected');
      const columns = playing.map(({ column }) => column);
      const { real, shadows } = shadowImportances(training, columns, {
        trees,
        depth,
        seed: deriveSeed(seed, 'boruta', run),
      });
      const bestShadow = max(shadows) ?? 0;
      bestShadows.push(bestShadow);
      for (const [position, contender] of playing.entries()) {
        contender.importances.push(real[position]);
        if (real[position] > bestShadow) contender.hits++;
        if (contender.verdict === 'tentative')
          contender.verdict = verdictOf(contender.hits, run, alpha / contenders.length);
      }
      show(() => plotOf(contenders, bestShadows));
    }

    const plot = plotOf(contenders, bestShadows);
    const [confirmed, tentative, rejected] = (['confirmed', 'tentative', 'rejected'] as const).map(
      (verdict) => having(verdict).length,
    );
    notes.push(
      `After ${plot.runs} forests: ${confirmed} confirmed, ${tentative} tentative and ${rejected} rejected. Only the confirmed are selected.`,
    );
    return {
      selected: plot.features.filter(({ verdict }) => verdict === 'confirmed').map(({ name }) => name),
      plot,
      notes,
    };
  },
});
