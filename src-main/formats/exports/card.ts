import manifest from '../../../package.json' with { type: 'json' };
import type { Exported } from '../../contract/exports.ts';
import type { Model } from '../../contract/model/file.ts';
import { figureText } from '../../contract/wording.ts';
import { learners } from '../../learners/index.ts';
import type { Target } from './target.ts';
import { quoted } from './inputs.ts';

function metricLines({ metrics, retrained }: Model['training']): string[] {
  if (metrics.length === 0) return ['Not measured.'];
  const lines = metrics.map(({ part, rows, auc, aucError = 0, accuracy = 0, logLoss, rmse, mae }) => {
    const figures = [
      ...Object.entries({ 'log-loss': logLoss, RMSE: rmse, MAE: mae }).flatMap(([title, value]) =>
        value === undefined ? [] : `${title} ${figureText(value)}`,
      ),
      ...(auc === undefined
        ? []
        : [
            `AUC ${auc.toFixed(4)} ± ${aucError.toFixed(4)}, accuracy ${accuracy.toFixed(4)} at a score of 0.5`,
          ]),
    ];
    return `${rows} ${part === 'train' ? 'training' : 'test'} events: ${figures.join(', ')}`;
  });
  return retrained
    ? ['Retrained on all events. This is an earlier estimate, from when some were held out.', ...lines]
    : lines;
}

function settingLines({ learner, settings }: Model['training']): string[] {
  const spelled = (pairs: [string, unknown][]): string =>
    pairs.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(', ') || 'none';
  const defaults = Object.entries(learners.find(({ name }) => name === learner)?.settings ?? {})
    .filter(([name]) => !Object.hasOwn(settings, name))
    .map(([name, setting]): [string, unknown] => [name, setting.default]);
  return [
    `Settings given: ${spelled(Object.entries(settings))}`,
    ...(defaults.length > 0 ? [`This release's defaults for the rest: ${spelled(defaults)}`] : []),
  ];
}

/** Plain text, so that no name is ever taken for markup. */
export function modelCard(
  { training, target }: Model,
  { file, summary }: Target,
  { check, notes }: Pick<Exported, 'check' | 'notes'>,
): string {
  const sections = {
    'Inputs and output': [...summary, ...notes],
    Training: [
      `Learner: ${training.learner}`,
      ...settingLines(training),
      `Seed: ${training.seed}`,
      `Samples: ${training.samples.map(quoted).join(', ') || 'not known'}`,
    ],
    Performance: metricLines(training),
    'Test vectors': [
      `Each row of ${quoted(`${file}.vectors.csv`)} holds inputs and then the output to expect, to 1e-5${target?.kind === 'values' ? ' of the largest' : ''}.`,
      check,
    ],
  };
  const body = Object.entries(sections).map(([title, lines]) =>
    [title, '-'.repeat(title.length), ...lines].join('\n'),
  );
  return `${[`${quoted(file)}, exported by Separatrix ${manifest.version}`, ...body].join('\n\n')}\n`;
}
