import manifest from '../../../package.json' with { type: 'json' };
import type { Exported } from '../../contract/exports.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Target } from './format.ts';
import { quoted } from './inputs.ts';

function metricLines({ metrics, testAuc, earlierTestAuc }: Model['training']): string[] {
  if (earlierTestAuc !== undefined)
    return [
      `Retrained on all events. While some were held out, the test AUC was ${earlierTestAuc.toFixed(4)}.`,
    ];
  if (!metrics) return [testAuc === null ? 'Not measured.' : `Test AUC ${testAuc.toFixed(4)}`];
  return metrics.map(
    ({ part, rows, auc, aucError, accuracy }) =>
      `${rows} ${part === 'train' ? 'training' : 'test'} events: ` +
      `AUC ${auc.toFixed(4)} ± ${aucError.toFixed(4)}, accuracy ${accuracy.toFixed(4)} at a score of 0.5`,
  );
}

/** Plain text, so that no name is ever taken for markup. */
export function modelCard(
  { training }: Model,
  { file, summary }: Target,
  { check, notes }: Pick<Exported, 'check' | 'notes'>,
): string {
  const settings = Object.entries(training.settings).map(
    ([name, value]) => `${name}=${JSON.stringify(value)}`,
  );
  const sections = {
    'Inputs and output': [...summary, ...notes],
    Training: [
      `Learner: ${training.learner}`,
      `Settings: ${settings.join(', ') || 'the defaults'}`,
      `Seed: ${training.seed}`,
      `Samples: ${training.samples.map(quoted).join(', ') || 'not known'}`,
    ],
    Performance: metricLines(training),
    'Test vectors': [
      `Each row of ${quoted(`${file}.vectors.csv`)} holds inputs and then the output to expect, to 1e-5.`,
      check,
    ],
  };
  const body = Object.entries(sections).map(([title, lines]) =>
    [title, '-'.repeat(title.length), ...lines].join('\n'),
  );
  return `${[`${quoted(file)}, exported by Separatrix ${manifest.version}`, ...body].join('\n\n')}\n`;
}
