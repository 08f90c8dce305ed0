import type { Migration, Stored } from './migration.ts';
import { withDesign, withDesigns } from './version-2-designs.ts';
import { maskAnalysis, maskRecipe } from './version-2-sentinels.ts';
import { balancedAccuracyAt, boundedShare, cutIndex } from '../../statistics/cuts.ts';
import { wholeClasses } from '../../statistics/yields.ts';

/** Version 1 divided a cross-section by the whole weight of the entries, and passed over a tree's own weight. */
function keepYields(analysis: Stored): Stored {
  const samples = analysis.samples?.map((sample: Stored) => {
    const { scale, sources, weight } = sample;
    const isSummed = scale?.kind === 'crossSection' && scale.sumOfWeights === null;
    return {
      ...sample,
      ...(isSummed && { scale: { ...scale, sumOfWeights: weight ?? analysis.weight ?? '1' } }),
      ...(sources.some(({ tree, path }: Stored) => tree !== null || path.endsWith('.root')) && {
        ignoreTreeWeight: true,
      }),
    };
  });
  return samples ? { ...analysis, samples } : analysis;
}

/** The last program of version 1 had these kinds of run at their first version, and all others at their second. */
const AT_FIRST_VERSION = [
  'components',
  'correlate',
  'modelCopy',
  'rank',
  'redundancy',
  'screenPairs',
  'treeView',
];

const runOf = ({ kind, options, ...run }: Stored): Stored => ({
  ...run,
  kind,
  // Version 1 kept the version of a run's kind only within its ID.
  version: AT_FIRST_VERSION.includes(kind) ? 1 : 2,
  // A model from a file carries its recipe in the order to evaluate it.
  options: kind === 'outsideModel' ? { ...options, recipe: maskRecipe(options.recipe) } : options,
});

/** Version 1 kept the step, the tabs and the chosen models in one flat record. */
function viewsByName(views: Stored): Stored {
  const named = {
    navigation: { step: views.step },
    data: { tab: views.dataTab },
    features: { current: views.featuresTab },
    train: { tab: views.trainTab },
    evaluate: { tab: views.evaluateTab },
    models: { picked: views.focusedModel, ticked: views.overlaidModels },
  };
  // JSON has no place for what was left undefined.
  return JSON.parse(JSON.stringify(named));
}

const bounded = (share: number): number => boundedShare(share, 1);
const boundedBand = (band: Stored): Stored => ({
  ...band,
  low: band.low.map(bounded),
  high: band.high.map(bounded),
});

function boundedPerformance(performance: Stored): Stored {
  const { cuts, averagePrecision, efficiencies, band, signalBands } = performance;
  return {
    ...performance,
    balancedAccuracy: balancedAccuracyAt(wholeClasses(cuts), cutIndex(cuts, 0.5)).value,
    averagePrecision: bounded(averagePrecision),
    efficiencies: efficiencies.map((point: Stored) => ({ ...point, efficiency: bounded(point.efficiency) })),
    band: boundedBand(band),
    signalBands: signalBands?.map(boundedBand),
  };
}

/** In version 1 negative weights could carry a share past 0 or 1, and the balanced accuracy did not scale the samples. */
function boundedFigures(result: Stored): Stored {
  const parts = ['train', 'test', 'outOfFold'].filter((part) => result?.[part]?.cuts);
  return parts.reduce((newer, part) => ({ ...newer, [part]: boundedPerformance(result[part]) }), result);
}

/** Version 1 missed all but gross sculpting, so only what it found still stands. */
const sculptingOf = (spectator: Stored): Stored => ({
  ...spectator,
  efficiency: null,
  untested: spectator.sculpted ? null : 'this result is from a version with a weaker test',
});

/** By kind of run. */
const RESULTS: Partial<Record<string, (result: Stored) => Stored>> = {
  modelCopy: maskRecipe,
  sculpting: (spectators) => spectators.map(sculptingOf),
};

export const toVersion2: Migration = {
  // Joining copies would move events across the split that the stored models were tested on.
  analysis: (analysis) => ({ ...keepYields(maskAnalysis(analysis)), copiesBy: null }),
  model: (model) => ({ ...model, recipe: maskRecipe(model.recipe) }),
  session: (index) => ({
    ...index,
    analyses: index.analyses.map(toVersion2.analysis),
    runs: withDesigns(index.runs.map(runOf)),
    auto: [],
    views: viewsByName(index.views),
  }),
  result: (result, kind) => RESULTS[kind]?.(result) ?? withDesign(boundedFigures(result)),
};
