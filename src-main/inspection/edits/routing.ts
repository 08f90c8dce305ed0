// Edits that ask for a model by categories, or for one model of all the signal's hypotheses.
import { columnRoles, defineFormula, removeFormula, setFeatures } from '../../contract/data/edits.ts';
import { InputError } from '../../contract/errors.ts';
import { quoteName } from '../../contract/expressions.ts';
import { groupName } from '../../contract/groups.ts';
import { MAX_CATEGORIES } from '../../contract/model/classifier.ts';
import {
  constantOf,
  judgeAt,
  judgedValue,
  numberedTexts,
  numbersInNames,
  signalSamples,
  valueText,
  withNumbersInNames,
} from '../../contract/routing.ts';
import { listed } from '../../contract/wording.ts';
import { freeColumnName, unknownColumn } from '../../expressions/patterns.ts';
import { columnsBehind } from '../../expressions/recipe.ts';
import { checkAnalysis } from '../../selection/check.ts';
import { commonest, isTextColumn } from '../guesses/categories.ts';
import type { Draft } from '../guesses/draft.ts';
import { columnNames } from '../guesses/open.ts';
import { categoryCounts, signalValues } from '../views/routing.ts';

const CATEGORY = 'category';

function define(draft: Draft, wanted: string, expression: string): string {
  const name = freeColumnName(wanted, columnNames(draft));
  draft.edit(defineFormula(draft.analysis, name, expression));
  return name;
}

/** A formula that was made for the categories or the parameter goes with them, unless it has since been put to another use. */
function dropFormula(draft: Draft, name: string): void {
  const { analysis } = draft;
  const expressions = [...analysis.formulas, ...analysis.cuts].map(({ expression }) => expression);
  const isUsed =
    columnRoles(analysis)(name) !== 'ignored' ||
    name === analysis.groupBy ||
    columnsBehind(analysis, expressions).has(name);
  if (!isUsed) draft.edit(removeFormula(analysis, name));
}

export async function setCategory(draft: Draft, expression: string | null): Promise<void> {
  const before = draft.analysis.category?.column;
  if (expression === before) return;
  draft.edit({ category: null });
  if (before && new RegExp(`^${CATEGORY}(_\\d+)?$`).test(before)) dropFormula(draft, before);
  if (expression === null) return;

  let column = draft.events.schema.columns.has(expression) ? expression : define(draft, CATEGORY, expression);
  if (isTextColumn(draft.events, column)) {
    const texts = await commonest(draft.events, column, MAX_CATEGORIES);
    if (texts.length > MAX_CATEGORIES)
      throw new InputError(
        `${expression} has over ${MAX_CATEGORIES} values, and each would get a model of its own. Give a condition on it.`,
      );
    column = define(draft, CATEGORY, numberedTexts(quoteName(column), texts.toSorted()));
  }
  draft.edit({ category: { column, own: [] } });
  checkAnalysis(draft.events);
  if (((await categoryCounts(draft.events))?.categories.length ?? 0) < 2)
    throw new InputError(
      `${expression} does not have two values among the training events, so it makes no categories.`,
    );
}

/** Gives the number in its name to each signal sample that has no such column. */
function nameHypotheses(draft: Draft, name: string): void {
  const signals = signalSamples(draft.analysis);
  const column = draft.events.schema.columns.get(name);
  const lacking = signals.filter((sample) => !column || column.absentFrom.includes(sample.name));
  const numbers = numbersInNames(draft.analysis);
  if (!column && !numbers) {
    const { message } = unknownColumn(name, columnNames(draft));
    throw new InputError(
      `${message} Nor do the signal samples' names differ in just one number. Give each value's files as a sample of its own, or add a column ${name} to the table of samples.`,
    );
  }
  if (!numbers || lacking.length === 0) return;
  draft.edit(withNumbersInNames(draft.analysis, name, lacking));
  const found = [...new Set(lacking.map((it) => `${numbers[signals.indexOf(it)]} in ${groupName(it)}`))];
  draft.say(`By the samples' names, ${name} is ${listed(found, 12)}.`, 'column', [name]);
}

/** Models are judged `at` a value. By default that is the one of the signal on show, or else the middle one. */
export async function setParameter(draft: Draft, name: string | null, at?: number): Promise<void> {
  const before = draft.analysis.parameter;
  draft.edit({ parameter: null });
  if (before && before.name !== name) dropFormula(draft, before.input);
  if (name === null) return;

  nameHypotheses(draft, name);
  const wanted = `${name}_hypothesis`;
  const isDefined = draft.analysis.formulas.some((formula) => formula.name === wanted);
  const input = isDefined ? wanted : define(draft, wanted, '0');
  draft.edit({ ...setFeatures(draft.analysis, [name], false), parameter: { name, input } });
  checkAnalysis(draft.events);
  const values = await signalValues(draft.events);
  if (values.length < 2)
    throw new InputError(
      `A parameter needs two values or more, and the signal has ${values.length} of ${quoteName(name)}.`,
    );

  const { analysis } = draft;
  // A copied command defines the value, and names the signal on show if there is one.
  if (isDefined && at === undefined && Number.isFinite(judgedValue(analysis))) return;
  const shown = signalSamples(analysis).find((sample) => groupName(sample) === analysis.evaluation.signal);
  const middle = Number(valueText(values[(values.length - 1) >> 1]));
  const edit = judgeAt(analysis, at ?? (shown && constantOf(shown, name)) ?? middle);
  draft.edit(shown ? { formulas: edit.formulas } : edit);
}
