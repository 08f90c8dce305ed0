import { hasShapeIn, methodOf } from '../contract/data/twins.ts';
import { InputError } from '../contract/errors.ts';
import { columnsOfMethod } from '../contract/from-data.ts';
import { judgedValue, withRouting } from '../contract/routing.ts';
import { targetKindOf } from '../contract/target.ts';
import { appliedReweighting, samplesAmong, whyUnusable } from '../contract/runs/reweight.ts';
import { columnsBehind, storedBehind } from '../expressions/recipe.ts';
import type { Events } from './events.ts';
import { sumOfTotals } from './generated-sum.ts';
import { idSql } from './identity.ts';
import { labelOperand } from './labels.ts';
import { checkTarget } from './target.ts';
import { generatedSumOf } from './weights.ts';
import { quoteName } from '../contract/expressions.ts';
import { flatClasses } from '../contract/flat.ts';
import { windowExpression } from '../contract/mass-window.ts';

/** A frame numbers its samples in 16 bits. */
const MAX_SAMPLES = 65_535;

function refuseRepeats<T>(values: readonly T[], message: (value: T) => string): void {
  const seen = new Set<T>();
  for (const value of values) {
    if (seen.has(value)) throw new InputError(message(value));
    seen.add(value);
  }
}

function checkNames({ analysis, sources }: Events): void {
  const { samples, renames, formulas, features } = analysis;
  if (samples.length > MAX_SAMPLES) throw new InputError(`There may be at most ${MAX_SAMPLES} samples.`);
  const named = ({ name }: { name: string }): string => name;
  refuseRepeats(samples.map(named), (name) => `Two samples are named "${name}".`);
  refuseRepeats(formulas.map(named), (name) => `Two formulas are named "${name}".`);
  refuseRepeats(analysis.variations.map(named), (name) => `Two variations are named "${name}".`);
  refuseRepeats(features, (name) => `The feature "${name}" is listed twice.`);
  refuseRepeats(
    sources.map(({ number }) => number),
    (number) => `Two sources have the number ${number}.`,
  );
  const newNames = new Map(renames.map(({ from, to }) => [from, to]));
  for (const { table, sample } of sources) {
    const added = [...formulas, ...(samples[sample].constants ?? [])];
    refuseRepeats(
      [...table.info.columns.map(({ name }) => newNames.get(name) ?? name), ...added.map(named)],
      (name) => `${table.location.path} already has a column "${name}". Choose another name.`,
    );
  }
}

/** What is written for one sample must find its columns there, as a missing value would quietly fail a cut. */
export function requireInSample({ analysis, schema }: Events, sample: number, expression: string): void {
  const { name } = analysis.samples[sample];
  const absent = storedBehind(analysis, [expression]).find((column) =>
    schema.columns.get(column)?.absentFrom.includes(name),
  );
  if (absent !== undefined)
    throw new InputError(
      `${expression} needs "${absent}", which is not in every file of the sample "${name}".`,
    );
}

export function checkGeneratedSum(events: Events, sample: number): void {
  const from = generatedSumOf(events, sample);
  if (!from) return;
  if ('totals' in from) return void sumOfTotals(events, sample, from.totals);
  (events.analysis.objects === null ? events : events.edited({ objects: null }))
    .sql()
    .weight(from.expression);
}

/** A parameter is known only for the signal, and its input has one value until a model is trained. */
function checkRouting(events: Events): void {
  const { analysis } = events;
  const { category, parameter, features } = analysis;
  if (category) events.sql().feature(events.column(category.column).name);
  if (!parameter) return;
  if (targetKindOf(analysis) !== 'binary')
    throw new InputError(
      'A parameter is for signal against background, and not for several classes or a regression.',
    );
  events.sql().feature(events.column(parameter.name).name);
  if (!Number.isFinite(judgedValue(analysis)))
    throw new InputError(
      `The formula ${parameter.input} must be a number: the ${parameter.name} to judge models at.`,
    );
  const reads = (names: string[]): boolean => {
    const behind = columnsBehind(analysis, names.map(quoteName));
    return behind.has(parameter.name) || behind.has(parameter.input);
  };
  const inputs = withRouting(analysis, features).filter((name) => name !== parameter.input);
  if (reads(inputs))
    throw new InputError(
      `A model is given the parameter ${parameter.name} by itself, so "${inputs.find((name) => reads([name]))}" cannot be among its features.`,
    );
}

function checkFromData(events: Events): void {
  const { analysis } = events;
  const { target, features, flat, evaluation } = analysis;
  const method = methodOf(analysis);
  if (!method) return;
  if (target)
    throw new InputError(
      'Data give only a signal and a background, so they cannot train several classes or a value.',
    );
  const { window } = evaluation;
  const counted = columnsBehind(
    analysis,
    window ? [typeof window === 'string' ? window : windowExpression(window)] : [],
  );
  for (const name of columnsOfMethod(method)) {
    events.sql().feature(events.column(name).name);
    const refusal = (what: string): InputError =>
      new InputError(`"${name}" tells the data's classes apart, so ${what}.`);
    if (features.includes(name)) throw refusal('it cannot be a feature');
    if (counted.has(name))
      throw refusal(
        method.kind === 'sidebands'
          ? 'the yields are already those of its window. Count them in no other'
          : 'yields cannot be counted in a window of it. Use its sidebands in place of sWeights',
      );
    if (flat?.variables.includes(name) && !hasShapeIn(analysis, name, flat.classes))
      throw refusal('their shapes in it are not known, and a score cannot be made flat there');
  }
}

export function checkReweighting(events: Events): void {
  const { analysis } = events;
  const reweighting = appliedReweighting(analysis);
  if (!reweighting) return;
  const refusal = whyUnusable(analysis, reweighting);
  if (refusal !== null) throw new InputError(`${refusal} Take its factor out of the weight first.`);
  const { variables, region, applied, to } = reweighting;
  if (region !== null) events.sql().cut(region);
  for (const name of variables) events.sql().feature(events.column(name).name);
  for (const sample of samplesAmong(analysis, applied)) {
    if (samplesAmong(analysis, to).includes(sample))
      throw new InputError(`"${sample.name}" is what the reweighting matches, so it cannot take the factor.`);
    for (const name of variables) requireInSample(events, analysis.samples.indexOf(sample), quoteName(name));
  }
}

/** Checks the flat variables and the window. Classes from data have weights that depend on their mass, which then cannot serve. */
function checkShapes(events: Events): void {
  const { analysis } = events;
  const { flat, evaluation } = analysis;
  const method = methodOf(analysis);
  const readsMass = (expressions: string[]): boolean =>
    typeof method?.variable === 'string' && columnsBehind(analysis, expressions).has(method.variable);
  for (const name of flat?.variables ?? []) events.sql().feature(events.column(name).name);
  for (const [sample, { role }] of analysis.samples.entries())
    if (flat && (role === 'labelled' || flatClasses(flat).some((name) => name === role)))
      for (const name of flat.variables) requireInSample(events, sample, quoteName(name));
  if (flat && method?.kind !== 'sidebands' && readsMass(flat.variables.map(quoteName)))
    throw new InputError(
      `sWeights cannot show a class's shape in ${method?.variable}, so no score can be made flat in it.`,
    );
  const { window } = evaluation;
  if (window === undefined) return;
  if (typeof window !== 'string') events.sql().feature(events.column(window.variable).name);
  const condition = typeof window === 'string' ? window : windowExpression(window);
  events.sql().cut(condition);
  for (const [sample, { role }] of analysis.samples.entries())
    if (role !== 'data') requireInSample(events, sample, condition);
  if (readsMass([condition]))
    throw new InputError(
      `The classes are taken from data by ${method?.variable}, which already decides their yields. Do without a counting window in it.`,
    );
}

/** Refuses an analysis that cannot work, without reading any event. */
export function checkAnalysis(events: Events): void {
  checkNames(events);
  if (events.sources.length === 0) return;
  const { features, spectators, distinctBy, eventId, label, objects, cuts, split, weight, samples, groupBy } =
    events.analysis;
  const numbers = [...features, ...spectators, ...distinctBy];
  for (const name of [...numbers, ...eventId, label?.column ?? null, objects, groupBy])
    if (name !== null) events.column(name);

  const sql = events.sql();
  for (const name of [...features, ...distinctBy]) sql.feature(name);
  for (const name of events.analysis.rivals) sql.feature(events.column(name).name);
  for (const name of eventId) idSql(sql, name);
  for (const { expression } of cuts) sql.cut(expression);
  for (const [sample, { cut }] of samples.entries()) {
    if (cut === undefined) continue;
    sql.cut(cut);
    requireInSample(events, sample, cut);
  }
  if (split.kind === 'expression') sql.cut(split.test);
  for (const text of [weight, ...samples.map((sample) => sample.weight)]) if (text !== null) sql.weight(text);
  for (const sample of samples.keys()) checkGeneratedSum(events, sample);
  if (groupBy !== null) {
    labelOperand(sql, groupBy);
    if (features.includes(groupBy))
      throw new InputError(`"${groupBy}" names the processes, so it cannot be a feature.`);
  }
  checkRouting(events);
  checkTarget(events);
  checkFromData(events);
  checkReweighting(events);
  checkShapes(events);
  if (!label) return;
  labelOperand(sql, label.column);
  if (features.includes(label.column))
    throw new InputError(`"${label.column}" is the label, so it cannot be a feature.`);
  refuseRepeats(
    [...label.signal, ...label.background],
    (value) => `The label's value ${value} is given twice.`,
  );
}
