import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Engine } from '../../../src-main/engine/engine.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { deriveSeed, mixHash } from '../../../src-main/numerics/random.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { labelledFile } from '../labelled-file.ts';
import { withPeakMemory } from '../peak-memory.ts';
import { type OurTiming, pythonPeers, type Row, timed, timedAsync } from '../row.ts';
import { dataFolder } from '../table.ts';

const SETTINGS = ['trees=100', 'depth=6', 'rate=0.1', 'subsample=1', 'colsample=1', 'patience=0'];

interface Work {
  paths(): string[];
  defaults?: boolean;
  /** Where only the reading differs from `command-large`, its faster learner stands for both. */
  learners?: string[];
}

function trainWords({ paths, defaults }: Work): string[] {
  const [first, second] = paths();
  return [
    'train',
    ...(second ? ['--signal', first, '--background', second] : [first]),
    ...(defaults ? [] : ['--set', ...SETTINGS]),
    ...['--out', join(dataFolder, 'model.json'), '--threads', String(threadCount())],
  ];
}

function scripts({ paths, defaults = false, learners = ['XGBoost', 'LightGBM'] }: Work, labels = {}) {
  return pythonPeers('scripts.py', {
    paths: paths(),
    out: join(dataFolder, 'peer-model'),
    sourceKeys: paths().map((_, number) => mixHash(1, number)),
    splitSeed: deriveSeed(1, 'split'),
    defaults,
    learners,
    labels,
  });
}

function wholeCommand(name: string, input: string, work: Work): Row {
  return {
    name: `command-${name}`,
    title: `train, the whole command: ${input}, ${work.defaults ? 'default settings' : '100 trees of depth 6'}`,
    target: name === 'small' ? 2 : 3,
    ours() {
      const words = trainWords(work);
      const { seconds, result } = timed(() => cliJson(...words));
      return { seconds, auc: result.test.auc, note: `the fit takes ${result.fitSeconds.toFixed(2)} s` };
    },
    peers: () => scripts(work),
  };
}

const oneFile = (...shape: Parameters<typeof labelledFile>): Work => ({
  paths: () => [labelledFile(...shape)],
});
const learners = ['LightGBM'];

async function growth(): Promise<OurTiming[]> {
  const timings = [];
  let last;
  for (const [part, events] of Object.entries({ '100k': 1e5, '1M': 1e6, '10M': 1e7 })) {
    const words = trainWords(oneFile(events));
    const { seconds, result } = await timedAsync(() => withPeakMemory(...words));
    const gigabytes = result.bytes / 1e9;
    const atMost = (value, most, unit) => ({
      text: `${value.toPrecision(2)}${unit}, of at most ${most}`,
      met: value <= most,
    });
    const figures = [
      last && atMost(seconds / last.seconds, 12, ' times the time'),
      last && gigabytes && atMost(gigabytes / last.gigabytes, 10, ' times the memory'),
      gigabytes && atMost(gigabytes, 4, ' GB'),
    ];
    timings.push({ part, seconds, auc: result.json.test.auc, figures: figures.filter(Boolean) });
    last = { seconds, gigabytes };
  }
  return timings;
}

function otherCommands(): OurTiming[] {
  const [file, threads] = [labelledFile(1_000_000), ['--threads', threadCount()]];
  const convert = (ending) =>
    cliJson('convert', file, '--cut', 'x0 > 0', '--out', join(dataFolder, `converted.${ending}`), ...threads);
  return [
    { part: 'starting, for --help', seconds: timed(() => cli('--help')).seconds, limit: 0.3 },
    { part: 'inspect', seconds: timed(() => cliJson('inspect', file, ...threads)).seconds },
    ...['parquet', 'csv'].map((ending) => ({
      part: `convert to .${ending}, with a cut`,
      seconds: timed(() => convert(ending)).seconds,
    })),
  ];
}

/** From the request until the job has ended and its process has gone. */
async function cancelling(): Promise<OurTiming[]> {
  const engine = new Engine(threadCount());
  const cancel = async (part, outcome: Promise<unknown>) => {
    const start = performance.now();
    engine.queue.cancel(engine.queue.statuses[0].id);
    if (
      await outcome.then(
        () => true,
        () => false,
      )
    )
      throw new Error(`${part} ended before it was cancelled.`);
    return { part, seconds: (performance.now() - start) / 1000 };
  };
  try {
    const opening = engine.api.openFiles({ paths: [labelledFile(10_000_000)] });
    await setTimeout(500);
    const opened = await cancel('opening 10M × 28', opening);
    await engine.api.openFiles({ paths: [labelledFile(1_000_000)] });
    const { points, result } = engine.runs.start('train', {});
    while (points.length === 0) await setTimeout(10);
    return [opened, await cancel('training on 1M × 28', result)];
  } finally {
    await engine.close();
  }
}

async function sessionOfTenModels(): Promise<{ seconds: number; note: string }> {
  const path = join(dataFolder, 'ten-models.separatrix');
  const [engine, elsewhere] = [new Engine(threadCount()), new Engine(threadCount())];
  try {
    await engine.api.openFiles({ paths: [labelledFile(1_000_000)] });
    for (let model = 0; model < 10; model++) {
      await engine.api.edit({
        edit: { settings: { bdt: { trees: 100, rate: 0.1 + model / 100, patience: 0 } } },
      });
      await engine.runs.complete('train', {});
    }
    const saving = await timedAsync(() => engine.api.saveSession({ path, overwrite: true }));
    const opening = await timedAsync(async () => {
      await elsewhere.api.openSession({ path });
      await Promise.all(elsewhere.state.runs.map((run) => elsewhere.api.runResult(run)));
    });
    return { seconds: saving.seconds, note: `to save, and ${opening.seconds.toFixed(3)} s to open` };
  } finally {
    await Promise.all([engine.close(), elsewhere.close()]);
  }
}

export const rows: Row[] = [
  wholeCommand('small', 'a ROOT file of 20,000 × 28', oneFile(20_000)),
  wholeCommand('large', 'a ROOT file of 1M × 28', oneFile(1_000_000)),
  wholeCommand('wide', 'a ROOT file of 200k × 300', oneFile(200_000, 300)),
  wholeCommand('csv', 'a CSV file of 1M × 28', { ...oneFile(1_000_000, 28, 'csv'), learners }),
  wholeCommand('parquet', 'a Parquet file of 1M × 28', { ...oneFile(1_000_000, 28, 'parquet'), learners }),
  wholeCommand('two-files', 'ROOT files of signal and background, 1M × 28 in all', {
    paths: () => [labelledFile(1_000_000, 28, 'signal.root'), labelledFile(1_000_000, 28, 'background.root')],
    learners,
  }),
  wholeCommand('defaults', 'a ROOT file of 100k × 28', { ...oneFile(100_000), defaults: true }),
  {
    name: 'growth',
    title: 'train, the whole command, on ever more events of 28 features',
    target: 3,
    ours: growth,
    peers: () => scripts({ ...oneFile(10_000_000), learners }, { part: '10M' }),
  },
  { name: 'data-commands', title: 'Other commands, on a ROOT file of 1M × 28', ours: otherCommands },
  { name: 'cancel', title: 'Cancelling', limit: 0.2, ours: cancelling },
  {
    name: 'session',
    title: 'A session of 1M × 28 with ten models, within 2 s each way',
    ours: sessionOfTenModels,
  },
];
