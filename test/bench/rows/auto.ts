// Auto without construction, against CatBoost's defaults, LightGBM tuned by Optuna, and the mean of two of our defaults.
import { mean, range } from 'd3-array';
import { designOf } from '../../../src-main/contract/design.ts';
import { MAX_MODELS } from '../../../src-main/contract/runs/portfolio.ts';
import type { Frame } from '../../../src-main/frames/frame.ts';
import { storedMargins } from '../../../src-main/jobs/runs/model-folder.ts';
import { fitDesign } from '../../../src-main/learners/fit.ts';
import { aucMetric } from '../../../src-main/metrics/auc.ts';
import { rankEvents, scoredEvents } from '../../../src-main/metrics/scored.ts';
import { margins } from '../../../src-main/models/score.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { type Scores, peerScores, type SearchLimits, splitFolder } from '../auto/peers.ts';
import { generatedTables, publicTables, type Split, withSplit } from '../auto/tables.ts';
import type { Measurement, Row } from '../row.ts';
import { aucOn } from '../table.ts';

const FOUR_MINUTES = { seconds: 240 };
const SPEED_TARGET = 4;

async function timedScores(score: () => Float64Array | Promise<Float64Array>): Promise<Scores> {
  const started = performance.now();
  return { margins: await score(), seconds: (performance.now() - started) / 1000 };
}

const autoScores = ({ engine }: Split, seconds: number): Promise<Scores> =>
  timedScores(async () => {
    const { id } = await engine.api.auto({ seconds, trials: MAX_MODELS, construct: false });
    return storedMargins(engine.runs.record(id).folder, 'test');
  });

const meanOfDefaults = ({ train, test }: Split, seed: number): Promise<Scores> =>
  timedScores(() => {
    const [bdt, mlp] = ['bdt', 'mlp'].map((learner) => {
      const design = designOf({ learner, settings: {} });
      const { classifier } = fitDesign(design, train, allRows(train.rowCount), { seed, report() {} });
      return margins(classifier, test);
    });
    return bdt.map((margin, row) => (margin + mlp[row]) / 2);
  });

function accuracyRow(name: string, seeds: number, seconds: number, limits: SearchLimits): Row {
  const splits: { folder: string; test: Frame; auto: Scores; defaults: Scores }[] = [];
  const summary = (scores: Scores[]) => ({
    seconds: mean(scores, (own) => own.seconds),
    auc: mean(scores, (own, index) => aucOn(splits[index].test, own.margins)),
  });

  /** The error is that of the paired difference on the test events, as if different splits were independent. */
  function measurement(peer: string, scores: Scores[]): Measurement {
    const leads = splits.map(({ test, auto }, index) => {
      const [ours, theirs] = [auto, scores[index]].map((own) => rankEvents(scoredEvents(test, own.margins)));
      return aucMetric.difference(ours, theirs);
    });
    const different = new Set(splits.map(({ folder }) => folder)).size;
    const error = Math.sqrt(mean(leads, (lead) => lead.error ** 2) / different);
    const trials = scores[0].trials ? `, after ${scores[0].trials} trials` : '';
    const note = `Auto leads by ${mean(leads, ({ value }) => value).toFixed(4)} ± ${error.toFixed(4)}${trials}`;
    return { name: peer, ...summary(scores), note };
  }

  return {
    name: `auto-${name}`,
    title: `Auto for ${seconds} s on ${name}`,
    async ours() {
      for (const seed of range(1, seeds + 1))
        await withSplit(name, seed, async (split) => {
          const [auto, defaults] = [await autoScores(split, seconds), await meanOfDefaults(split, seed)];
          splits.push({ folder: splitFolder(name, split), test: split.test, auto, defaults });
        });
      return summary(splits.map(({ auto }) => auto));
    },
    peers() {
      const folders = splits.map(({ folder }) => folder);
      return [
        measurement("CatBoost's defaults", peerScores(folders, 'catboost')),
        measurement('LightGBM with Optuna', peerScores(folders, 'optuna', limits)),
        measurement(
          'Default BDT and network',
          splits.map(({ defaults }) => defaults),
        ),
      ];
    },
  };
}

/** Auto's budget is doubled until its model is as good as the peer's. Only the last run counts. */
function speedRow(name: string, firstSeconds: number): Row {
  let peer: Measurement;
  return {
    name: `reach-${name}`,
    title: `Auto, to the AUC of four minutes of Optuna, on ${name}`,
    target: SPEED_TARGET,
    async ours() {
      for (let budget = firstSeconds; ; budget *= 2) {
        const ours = await withSplit(name, 1, async (split) => {
          const [tuned] = peerScores([splitFolder(name, split)], 'optuna', FOUR_MINUTES);
          peer = {
            name: 'LightGBM with Optuna',
            seconds: tuned.seconds,
            auc: aucOn(split.test, tuned.margins),
          };
          const { seconds, margins: own } = await autoScores(split, budget);
          return { seconds, auc: aucOn(split.test, own), note: `with a budget of ${budget} s` };
        });
        if (ours.auc >= peer.auc || budget >= FOUR_MINUTES.seconds) return ours;
      }
    },
    peers: () => [peer],
  };
}

export const rows: Row[] = [
  ...Object.keys(publicTables).map((name) => accuracyRow(name, 3, 10, { seconds: 40, trials: 30 })),
  ...Object.keys(generatedTables).map((name) => accuracyRow(name, 1, 60, FOUR_MINUTES)),
  speedRow('collisions-100k', 7.5),
  speedRow('collisions-1m', 15),
];
