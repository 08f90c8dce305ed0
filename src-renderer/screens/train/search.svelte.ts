import { z } from 'zod';
import { targetKind, todaysMetric } from '../../session/target.ts';
import { InputError } from '../../../src-main/contract/errors.ts';
import type { Run } from '../../../src-main/contract/runs/index.ts';
import { type Axis, declaredSpace, tune } from '../../../src-main/contract/runs/tune.ts';
import { type Method, parseSetting, type Setting } from '../../../src-main/contract/settings.ts';
import { findLearner, findMetric } from '../../session/models.svelte.ts';
import { remembered } from '../../session/remembered.svelte.ts';
import { runsOf } from '../../session/runs.svelte.ts';
import { session } from '../../session/session.svelte.ts';
import { Task } from '../../session/task.svelte.ts';
import { judges } from '../../../src-main/contract/target.ts';

type Search = Run<'tune'>['options'];

/** By learner, the form where the user has changed it. */
const edited = remembered(
  'train.search',
  { forms: z.record(z.string(), tune.options).catch({}) },
  { isWork: true },
);

/** Its declared search range, or else every value that it can take, or else its default. */
export function suggestedAxis(setting: Setting): Axis {
  if ('search' in setting && setting.search) return setting.search;
  if (setting.type === 'choice') return { values: [...setting.choices] };
  return { values: setting.type === 'switch' ? [false, true] : [setting.default] };
}

const latestSearch = (name: string): Search | undefined =>
  runsOf('tune').findLast(({ options }) => options.learner === name)?.options;

/** Until it is changed, it shows the learner's latest search, which a command may have made. */
export function formOf(learner: Method): Search {
  const form = lastForm(learner);
  const metric = findMetric(form.metric);
  return metric && !judges(metric, targetKind()) ? { ...form, metric: todaysMetric().name } : form;
}

function lastForm({ name, settings }: Method): Search {
  if (name in edited.forms) return edited.forms[name];
  const search = latestSearch(name) ?? tune.options.parse({ learner: name, metric: todaysMetric().name });
  const namesNothing = Object.keys(search.over).length === 0;
  return namesNothing ? { ...search, over: declaredSpace(settings, search.search === 'grid') } : search;
}

export function editForm(learner: Method, change: Partial<Search>): void {
  edited.forms[learner.name] = { ...formOf(learner), ...change };
}

/** One value of a list setting has commas of its own. */
const separatorOf = ({ type }: Setting): string => (type === 'integers' || type === 'numbers' ? ';' : ',');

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

function order(): Search | null {
  const learner = findLearner(session.analysis.learner);
  const form = learner && formOf(learner);
  return form && Object.keys(form.over).length > 0 ? form : null;
}

export const tuning = new Task('tune', order, {
  standsIn: ({ learner }) => learner === session.analysis.learner,
});
