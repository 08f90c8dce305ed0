import { z } from 'zod';
import { InputError } from '../../../src-main/contract/errors.ts';
import type { OptionsOf } from '../../../src-main/contract/runs/index.ts';
import { type Axis, tune } from '../../../src-main/contract/runs/tune.ts';
import {
  type Method,
  parseSetting,
  searchedSettings,
  type Setting,
} from '../../../src-main/contract/settings.ts';
import { remembered } from '../../session/remembered.svelte.ts';
import { Task } from '../../session/runs.svelte.ts';
import { session } from '../../session/session.svelte.ts';

type Space = Record<string, Axis>;

const { search, trials, folds, metric, over } = tune.options.shape;
const defaults = tune.options.parse({});

export const searchOptions = remembered(
  'train.search',
  {
    search: search.catch(defaults.search),
    trials: trials.catch(defaults.trials),
    folds: folds.catch(defaults.folds),
    metric: metric.catch(defaults.metric),
    /** By learner, the space where the user has changed it. */
    spaces: z.record(z.string(), over.unwrap().optional()).catch({}),
  },
  { isWork: true },
);

/** Its declared search range, or else every value that it can take, or else its default. */
export function suggestedAxis(setting: Setting): Axis {
  if ('search' in setting && setting.search) return setting.search;
  if (setting.type === 'choice') return { values: [...setting.choices] };
  return { values: setting.type === 'switch' ? [false, true] : [setting.default] };
}

export function spaceOf({ name, settings }: Method): Space {
  return (
    searchOptions.spaces[name] ??
    Object.fromEntries(searchedSettings(settings).map((key) => [key, suggestedAxis(settings[key])]))
  );
}

/** One value of a list setting has commas of its own. */
const separatorOf = ({ type }: Setting): string => (type === 'integers' ? ';' : ',');

export function axisText(axis: Axis, setting: Setting): string {
  return 'values' in axis ? axis.values.join(`${separatorOf(setting)} `) : `${axis.low} .. ${axis.high}`;
}

/** Reads "1, 3, 8" or "0.01 .. 1". */
export function parseAxis(text: string, setting: Setting, before: Axis): Axis {
  const read = (separator: string): ReturnType<typeof parseSetting>[] =>
    text.split(separator).map((part) => parseSetting(setting.label, setting, part.trim()));
  if (!text.includes('..')) return { values: read(separatorOf(setting)) };
  const [low, high, extra] = read('..');
  if (typeof low !== 'number' || typeof high !== 'number' || extra !== undefined || low >= high) {
    throw new InputError('Write a range as two rising numbers, such as 2 .. 8.');
  }
  return { low, high, scale: 'scale' in before && low > 0 ? before.scale : 'linear' };
}

function order(): OptionsOf<'tune'> | null {
  const { learner } = session.analysis;
  const { spaces, ...options } = searchOptions;
  const over = spaces[learner];
  return over && Object.keys(over).length === 0 ? null : { learner, ...options, over };
}

export const tuning = new Task('tune', order, {
  standsIn: ({ learner }) => learner === session.analysis.learner,
});
