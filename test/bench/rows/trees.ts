import { mean, range } from 'd3-array';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { resolveChoice } from '../../../src-main/learners/fit.ts';
import { margins } from '../../../src-main/models/score.ts';
import { hasRoot, runMacro } from '../../support/root-peer.ts';
import { fitter, FIXED, sizeText } from '../boosting.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { aucOn, type Shape, tables } from '../table.ts';

interface Options extends Partial<Pick<Row, 'title' | 'target'>> {
  /** What the clock covers. Fitting includes binning. */
  timing?: 'fit' | 'score';
  /** The AUC is the mean over this many training sets, as that of a small one is mostly luck. The first is timed. */
  sets?: number;
  /** The peers keep their own default settings. */
  asShipped?: boolean;
}

function bdt(name: string, shape: Shape, given = {}, options: Options = {}): Row {
  const { timing = 'fit', sets = 1, asShipped = false, ...row } = options;
  const settings = { ...FIXED, ...given };
  const sampled = settings.subsample < 1 ? ', subsampled' : '';
  const data = () => tables({ ...shape, events: shape.events * sets });
  return {
    name,
    title: `BDT, ${sizeText(shape)}, ${settings.trees} trees of depth ${settings.depth}${sampled}`,
    target: 2,
    ...row,
    ours() {
      const [train, test] = Object.values(data()).map((table) => table.frame());
      const [first, ...others] = range(sets).map((set) =>
        fitter(train, settings, set * shape.events, shape.events),
      );
      const fitted = timed(first);
      const scored = timed(() => margins(fitted.result, test));
      const all = [scored.result, ...others.map((fit) => margins(fit(), test))];
      return {
        seconds: (timing === 'fit' ? fitted : scored).seconds,
        auc: mean(all, (some) => aucOn(test, some)),
      };
    },
    peers() {
      const { train, test } = data();
      return pythonPeers('boosting.py', {
        train: train.folder,
        test: test.folder,
        settings,
        timing,
        sets,
        asShipped,
      });
    },
  };
}

const tiny = { events: 2000, features: 28, testEvents: 20_000 };
const small = { events: 20_000, features: 28 };
const medium = { events: 200_000, features: 28 };
const SAMPLED = { subsample: 0.8, colsample: 0.7 };
const DEFAULTS = resolveChoice({ learner: 'bdt', settings: {} }).settings;

/** We keep our 255 bins, however many cuts TMVA tries. Its default is 20. */
function tmva(cuts: number): Row {
  const row = bdt(`tmva-${cuts}`, medium, {}, { target: 100 });
  return {
    ...row,
    title: `${row.title}, against TMVA with nCuts=${cuts}`,
    peers() {
      if (!hasRoot) return [];
      const { train, test } = tables(medium);
      const { trees, depth, rate } = FIXED;
      const given = [train.folder, test.folder, medium.features, trees, depth, rate, cuts, threadCount()];
      const output = runMacro('test/bench/peers/tmva.C', ...given);
      const [seconds, auc] = /^measured (.*)$/m.exec(output)[1].split(' ').map(Number);
      return [{ name: 'TMVA', seconds, auc }];
    },
  };
}

export const rows = [
  bdt('bdt-long', { events: 1_000_000, features: 28 }, {}, { target: 3 }),
  bdt('bdt-wide', { events: 200_000, features: 300 }, {}, { target: 3 }),
  bdt('bdt-huge', { events: 10_000_000, features: 28 }, { trees: 30 }, { target: 3 }),
  bdt('bdt-shallow', small, { trees: 400, depth: 3 }, { sets: 5 }),
  bdt('bdt-deep', small, { trees: 400, depth: 8 }),
  bdt('bdt-score', medium, {}, { title: 'BDT, scoring 100,000 events with 100 trees', timing: 'score' }),
  bdt('bdt-defaults', small, DEFAULTS, { title: `BDT, ${sizeText(small)}, all with our default settings` }),
  // Ours choose the number of trees, and so do about ten times the work. Only the AUC has a goal.
  bdt('bdt-as-shipped', small, DEFAULTS, {
    title: `BDT, ${sizeText(small)}, each with its own default settings`,
    target: undefined,
    asShipped: true,
  }),
  tmva(20),
  tmva(255),

  bdt('shape-tiny', tiny, {}, { sets: 20 }),
  bdt('shape-tiny-sampled', tiny, SAMPLED, { sets: 20 }),
  bdt('shape-few', { events: 5000, features: 8 }, { depth: 4, trees: 300 }, { sets: 4 }),
  bdt('shape-narrow', { events: 1_000_000, features: 3 }),
  bdt('shape-2000-features', { events: 10_000, features: 2000 }, { trees: 30 }),
  bdt('shape-stumps', { events: 50_000, features: 17 }, { depth: 1, trees: 500 }),
  bdt('shape-depth-2', medium, { depth: 2 }),
  bdt('shape-depth-12', medium, { depth: 12, trees: 50 }),
  bdt('shape-sampled', medium, SAMPLED),
  ...['weighted', 'missing', 'discrete', 'imbalanced'].map((twist) =>
    bdt(`shape-${twist}`, { ...medium, twist }),
  ),
  bdt('shape-sparse', { events: 100_000, features: 100, twist: 'sparse' }),
];
