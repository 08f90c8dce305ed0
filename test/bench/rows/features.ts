import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { beatsProbes } from '../../../src-main/contract/runs/features/ranking.ts';
import { correlationsOf } from '../../../src-main/features/correlations.ts';
import { DEFAULT_RANKING, rankFeatures } from '../../../src-main/features/ranking.ts';
import { everyEvent } from '../../../src-main/features/table.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { spambase } from '../../support/public-frames.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { quiet, select } from '../../unit/features/tables.ts';
import { pythonPeers, timed } from '../row.ts';
import { tables } from '../table.ts';

const wide = () => tables({ events: 200_000, features: 300 }).train;

function wideRow(work, title, target, run, describe) {
  return {
    name: `features-${work}`,
    title: `${title}, 200,000 × 300`,
    target,
    ours() {
      const table = wide();
      table.frame();
      const { seconds, result } = timed(() => run(table.frame()));
      return { seconds, note: describe(result) };
    },
    peers: () => pythonPeers('features.py', { folder: wide().folder, work }),
  };
}

const magnitude = ({ matrix }) => `mean |r| ${mean(matrix.flat(), (value) => Math.abs(value)).toFixed(6)}`;
const FORESTS = 11;

const boruta = {
  name: 'features-boruta',
  title: `Boruta, Spambase, ${FORESTS} forests of 500 trees`,
  target: 10,
  ours() {
    const frame = spambase();
    return { seconds: timed(() => select('boruta', frame, { runs: FORESTS })).seconds };
  },
  peers() {
    const rscript = join(process.env.SEPARATRIX_R ?? '', 'bin/Rscript');
    if (!existsSync(rscript)) return [];
    const script = `
      given <- commandArgs(TRUE); events <- read.csv(given[1], header = FALSE)
      cat(system.time(Boruta::Boruta(events[-58], factor(events[[58]]), maxRuns = ${FORESTS + 1}, num.threads = ${threadCount()}))[["elapsed"]])`;
    return [
      {
        name: 'R Boruta',
        seconds: Number(
          execFileSync(rscript, ['-e', script, realFile('uci/spambase.data')], { encoding: 'utf8' }),
        ),
      },
    ];
  },
};

export const rows = [
  wideRow('pearson', 'Pearson', 2, (frame) => correlationsOf(frame, 'pearson', 'both'), magnitude),
  wideRow('spearman', 'Spearman', 5, (frame) => correlationsOf(frame, 'spearman', 'both'), magnitude),
  wideRow(
    'rank',
    'Ranking, 100 bootstraps and 100 probes',
    10,
    (frame) => rankFeatures(everyEvent(frame), DEFAULT_RANKING, quiet()),
    ({ features }) => `${features.filter((feature) => beatsProbes(feature, 3)).length} kept`,
  ),
  wideRow(
    'auto',
    'Selecting with auto',
    1,
    (frame) => select('auto', frame),
    ({ selected }) => `${selected.length} kept`,
  ),
  ...(hasRealData ? [boruta] : []),
];
