// The BDT on several classes and on a value.
import { mean } from 'd3-array';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { logProbabilities } from '../../../src-main/models/link.ts';
import { outputs } from '../../../src-main/models/score.ts';
import { fitter, FIXED, sizeText } from '../boosting.ts';
import { labelledFile } from '../labelled-file.ts';
import { withPeakMemory } from '../peak-memory.ts';
import { type OurTiming, pythonPeers, type Row, timed, timedAsync } from '../row.ts';
import { CLASSES, type Shape, tables } from '../table.ts';

function errorText({ target, labels }, found: Float64Array[]): string {
  if (target.kind === 'values')
    return `RMSE ${Math.sqrt(mean(found[0], (value, row) => (value - target.values[row]) ** 2)).toFixed(4)}`;
  const logs = logProbabilities(found);
  return `log-loss ${mean(labels, (label, row) => -logs[label][row]).toFixed(4)}`;
}

function fit(name: string, title: string, shape: Shape, given = {}): Row {
  // The peers take the classes as they come.
  const settings = { ...FIXED, balance: 'none', ...given };
  return {
    name,
    title: `BDT of ${title}, ${sizeText(shape)}, ${settings.trees} rounds of depth ${settings.depth}`,
    target: 3,
    ours() {
      const [train, test] = Object.values(tables(shape)).map((table) => table.frame());
      const { seconds, result } = timed(fitter(train, settings));
      return { seconds, note: errorText(test, outputs(result, test)) };
    },
    peers() {
      const { train, test } = tables(shape);
      return pythonPeers('targets.py', {
        train: train.folder,
        test: test.folder,
        settings,
        target: shape.target,
      });
    },
  };
}

async function peakMemory(): Promise<OurTiming[]> {
  const five = `kind=${[-0.8, -0.25, 0.25, 0.8].map((edge) => `(x0 + x2 > ${2 * edge})`).join(' + ')}`;
  const timings = [];
  for (const [part, words] of Object.entries({
    [`${CLASSES} classes`]: ['--define', five, '--label', 'kind', '--multiclass', '--set'],
    'three quantiles': ['--target', 'x0 + x2 + label', '--set', 'loss=quantile'],
  })) {
    const all = [
      'train',
      labelledFile(10_000_000),
      '--threads',
      threadCount(),
      ...words,
      'trees=5',
      'patience=0',
    ];
    const { seconds, result } = await timedAsync(() => withPeakMemory(...all));
    const gigabytes = result.bytes / 1e9;
    timings.push({
      part,
      seconds,
      figures: [{ text: `${gigabytes.toPrecision(2)} GB, of at most 4`, met: gigabytes <= 4 }],
    });
  }
  return timings;
}

const size = { events: 1_000_000, features: 28 };

export const rows: Row[] = [
  fit('targets-classes', `${CLASSES} classes`, { ...size, target: 'classes' }, { trees: 40 }),
  fit('targets-values', 'a value', { ...size, target: 'values' }),
  { name: 'targets-memory', title: 'train on 10M × 28, for 5 rounds', ours: peakMemory },
];
