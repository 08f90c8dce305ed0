import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { beatsProbes } from '../../../src-main/contract/runs/features/ranking.ts';
import { correlationsOf } from '../../../src-main/features/correlations.ts';
import { sizesFrom } from '../../../src-main/features/elimination.ts';
import { DEFAULT_RANKING, rankFeatures } from '../../../src-main/features/ranking.ts';
import { everyEvent } from '../../../src-main/features/table.ts';
import { selectColumns } from '../../../src-main/frames/frame.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { margins } from '../../../src-main/models/score.ts';
import { spambase } from '../../support/public-frames.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { quiet, select } from '../../unit/features/tables.ts';
import { fitter, FIXED, sizeText } from '../boosting.ts';
import { labelledFile } from '../labelled-file.ts';
import { pythonPeers, timed } from '../row.ts';
import { aucOn, tables } from '../table.ts';
import { peerScript, settingWords, timedCommand, WHOLE } from '../whole-command.ts';

const wide = { events: 200_000, features: 300 };
const wideFile = () => labelledFile(wide.events, wide.features);

/** `alone` takes a frame and `command` is the words around the file. Each has a way to describe its result. */
function wideRow(work, title, target, alone, command) {
  return {
    name: `features-${work}`,
    title: `${title}, 200,000 × 300`,
    target,
    ours() {
      const table = tables(wide).train;
      table.frame();
      const { seconds, result } = timed(() => alone.run(table.frame()));
      const timing = { part: 'alone', seconds, note: alone.describe(result) };
      const [name, ...flags] = command.words;
      const whole = timedCommand(name, wideFile(), '--test-fraction', 0, ...flags);
      return [timing, { ...WHOLE, seconds: whole.seconds, note: command.describe(whole.result) }];
    },
    peers: () => peerScript('features.py', wideFile(), { work }),
  };
}

function correlationRow(method, title, target) {
  const describe = ({ matrix }) => `mean |r| ${mean(matrix.flat(), (value) => Math.abs(value)).toFixed(6)}`;
  return wideRow(
    method,
    title,
    target,
    { run: (frame) => correlationsOf(frame, method, 'both'), describe },
    { words: ['correlate', '--method', method, '--among', 'both'], describe },
  );
}

/** The selector looks at no more events than these. */
const selecting = { events: 100_000, features: 300 };

/** Both sides' features are judged by the same BDT, on separate events. */
function worthOf(kept: number[]) {
  const [train, test] = Object.values(tables(selecting)).map((table) => selectColumns(table.frame(), kept));
  return { auc: aucOn(test, margins(fitter(train, FIXED)(), test)), note: `${kept.length} kept` };
}

const auto = {
  name: 'features-auto',
  title: `Selecting with auto, ${sizeText(selecting)}`,
  target: 2,
  ours() {
    const table = tables(selecting).train;
    const names = table.frame().columns.map(({ name }) => name);
    const { seconds, result } = timed(() => select('auto', table.frame()));
    return { seconds, ...worthOf(result.selected.map((name) => names.indexOf(name))) };
  },
  peers() {
    const given = { train: tables(selecting).train.folder, sizes: sizesFrom(selecting.features, 0.3) };
    return pythonPeers('elimination.py', given).map((peer) => ({ ...peer, ...worthOf(peer.kept) }));
  },
};

const FORESTS = 11;
const spambaseFile = () => realFile('uci/spambase.data');

const boruta = {
  name: 'features-boruta',
  title: `Boruta, Spambase, ${FORESTS} forests of 500 trees`,
  target: 10,
  ours() {
    const frame = spambase();
    const settings = { runs: FORESTS, trees: 500 };
    const alone = timed(() => select('boruta', frame, settings));
    const data = [spambaseFile(), '--label', 'c58', '--test-fraction', 0];
    const whole = timedCommand('select', ...data, '--method', 'boruta', '--set', ...settingWords(settings));
    const noteOf = ({ plot }) => `${plot.features.filter(({ hits }) => hits === FORESTS).length} always hit`;
    return [
      { part: 'alone', seconds: alone.seconds, note: noteOf(alone.result) },
      { ...WHOLE, seconds: whole.seconds, note: noteOf(whole.result) },
    ];
  },
  peers() {
    const rscript = join(process.env.SEPARATRIX_R ?? '', 'bin/Rscript');
    if (!existsSync(rscript)) return [];
    const script = `
      events <- read.csv(commandArgs(TRUE)[1], header = FALSE)
      taken <- system.time(found <- Boruta::Boruta(events[-58], factor(events[[58]]), maxRuns = ${FORESTS + 1}, num.threads = ${threadCount()}))
      hits <- found$ImpHistory[, 1:57] > found$ImpHistory[, "shadowMax"]
      cat(taken[["elapsed"]], sum(colSums(hits) == ${FORESTS}))`;
    const whole = timed(() => execFileSync(rscript, ['-e', script, spambaseFile()], { encoding: 'utf8' }));
    const [seconds, always] = whole.result.split(' ').map(Number);
    const peer = { name: 'R Boruta', note: `${always} always hit` };
    return [
      { ...peer, part: 'alone', seconds },
      { ...peer, part: 'whole', seconds: whole.seconds },
    ];
  },
};

export const rows = [
  correlationRow('pearson', 'Pearson', 2),
  correlationRow('spearman', 'Spearman', 5),
  wideRow(
    'rank',
    'Ranking, 100 bootstraps and 100 probes',
    10,
    {
      run: (frame) => rankFeatures(everyEvent(frame), DEFAULT_RANKING, quiet()),
      describe: ({ features }) => `${features.filter((feature) => beatsProbes(feature, 3)).length} kept`,
    },
    { words: ['rank'], describe: ({ features }) => `${features.filter(({ keep }) => keep).length} kept` },
  ),
  auto,
  ...(hasRealData ? [boruta] : []),
];
