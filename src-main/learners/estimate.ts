import type { TrainingEstimate } from '../contract/model/details.ts';
import type { SettingValues } from '../contract/settings.ts';
import { resolveChoice, subsampleMessage } from './fit.ts';
import { learners } from './index.ts';

/** The label filter's fifteen small fits, for each value of each training event. */
const FILTER_SECONDS_PER_VALUE = 8e-7;

/** For each learner, with the settings that the analysis gives it. `rows` counts the training events. */
export function trainingEstimates(
  { rows, features }: { rows: number; features: number },
  chosen: Record<string, SettingValues>,
): TrainingEstimate[] {
  return learners.map(({ name }) => {
    const { learner, settings } = resolveChoice({ learner: name, settings: chosen[name] ?? {} });
    const events = Math.min(rows, learner.maxEvents?.(settings as never) ?? Infinity);
    const filtering = settings.filter === 'none' ? 0 : FILTER_SECONDS_PER_VALUE * rows * features;
    const alone = filtering + learner.seconds({ rows, features }, settings as never);
    return {
      learner: name,
      seconds: alone * (settings.ensemble === 'none' ? 1 : settings.members),
      subsample: events < rows ? { events, message: subsampleMessage(events, rows) } : null,
    };
  });
}
