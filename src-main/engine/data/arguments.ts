// The words of the command line that rebuild what the window holds.
import { isDeepStrictEqual } from 'node:util';
import { type Analysis, chosenFeatures, eventsPart, type Sample } from '../../contract/analysis.ts';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import { sentinelText } from '../../contract/recipe.ts';
import { aliasesOf } from '../../inspection/guesses/request.ts';
import { enabledCuts } from '../../expressions/recipe.ts';

/** In the order in which `loadData` numbers their sources. The first has no flag. */
const FILE_FLAGS = ['', '--signal', '--background', '--test', '--test-signal', '--test-background', '--data'];

const each = (flag: string, values: string[]): string[] => values.flatMap((value) => [flag, value]);
const all = (flag: string, values: string[]): string[] => (values.length > 0 ? [flag, ...values] : []);
const one = (flag: string, value: string | number | null): string[] =>
  value === null ? [] : [flag, String(value)];
const renameWords = (renames: Analysis['renames']): string[] =>
  each(
    '--rename',
    renames.map(({ from, to }) => `${from}=${to}`),
  );

function fileFlag({ role, use }: Sample): string {
  if (role === 'data') return '--data';
  if (role === 'labelled') return use === 'test' ? '--test' : '';
  return use === 'test' ? `--test-${role}` : `--${role}`;
}

const isScaled = ({ scale }: Sample): boolean => scale.kind !== 'factor' || scale.factor !== 1;

function scaleText({ scale }: Sample): string {
  if (scale.kind === 'factor') return String(scale.factor);
  return [scale.crossSection, scale.luminosity, scale.sumOfWeights ?? []].flat().join(',');
}

/** Flags cannot say everything, and some names would be misread in them. */
function fitsFlags(analysis: Analysis, features: string[]): boolean {
  const { samples, label, renames, formulas, sentinels, distinctBy, eventId, spectators } = analysis;
  const uses = [...new Set(samples.filter(({ role }) => role !== 'data').map(({ use }) => use))]
    .sort()
    .join();
  const isAddressable = (sample: Sample): boolean =>
    isDeepStrictEqual(
      samples.filter((other) => aliasesOf(other).includes(sample.name)),
      [sample],
    );
  const adjusted = samples.filter((sample) => sample.weight !== null || isScaled(sample));
  const values = [...(label?.signal ?? []), ...(label?.background ?? [])];
  const names = [
    ...[...features, ...eventId, ...spectators, ...sentinels.flatMap(({ columns }) => columns ?? [])],
    ...(analysis.copiesBy ?? []),
    ...[...formulas, ...adjusted].map(({ name }) => name),
    ...renames.flatMap(({ from, to }) => [from, to]),
  ];
  return (
    ['', 'split', 'test,train'].includes(uses) &&
    samples.every(({ sources, ignoreTreeWeight }) => sources.length === 1 && !ignoreTreeWeight) &&
    adjusted.every(isAddressable) &&
    features.length > 0 &&
    (distinctBy.length === 0 || isDeepStrictEqual(distinctBy, features)) &&
    samples.some(({ role }) => role === 'labelled') ===
      Boolean(label?.signal.length && label.background.length) &&
    names.every((name) => /^[^\s=,-]([^=,]*[^\s=,])?$/.test(name)) &&
    values.every((value) => !/^-\D/.test(value))
  );
}

function splitWords({ samples, split }: Analysis): string[] {
  if (samples.some(({ role, use }) => role !== 'data' && use === 'test')) return [];
  if (split.kind === 'fraction') return one('--test-fraction', split.test);
  return split.kind === 'counts'
    ? one('--train-counts', `${split.signal},${split.background}`)
    : one('--test-if', split.test);
}

/** Unquoted words from which `loadData` makes the same events, split and features. */
export function dataArguments(analysis: Analysis, features = chosenFeatures(analysis)): string[] {
  const last = [
    ...(analysis.evaluation.sumSignals ? ['--sum-signals'] : []),
    ...one('--seed', analysis.seed),
  ];
  if (!fitsFlags(analysis, features)) {
    return [
      '--analysis',
      JSON.stringify(eventsPart({ ...analysis, features, chosen: null, leftOut: [] })),
      ...last,
    ];
  }
  const { samples, label, sentinels, formulas } = analysis;
  const sources = FILE_FLAGS.map((flag) =>
    samples.filter((sample) => fileFlag(sample) === flag).map((sample) => sample.sources[0]),
  );
  const numbers = sources.flat().map(({ number }) => number);
  return [
    ...FILE_FLAGS.flatMap((flag, index) => {
      const files = sources[index].map(({ path, tree }) => (tree === null ? path : `${path}:${tree}`));
      return flag === '' ? files : all(flag, files);
    }),
    ...one('--source-numbers', numbers.every((number, index) => number === index) ? null : numbers.join(',')),
    '--no-guesses',
    ...renameWords(analysis.renames),
    ...each('--missing', sentinels.map(sentinelText)),
    ...each(
      '--define',
      formulas.map(({ name, expression }) => `${name}=${expression}`),
    ),
    ...one('--objects', analysis.objects),
    ...each('--cut', enabledCuts(analysis)),
    ...(analysis.distinctBy.length > 0 ? ['--drop-duplicates'] : []),
    ...all('--copies-by', analysis.copiesBy ?? []),
    ...(label && samples.some(({ role }) => role === 'labelled')
      ? [
          '--label',
          label.column,
          ...all('--signal-value', label.signal),
          ...all('--background-value', label.background),
        ]
      : []),
    ...one('--weight', analysis.weight),
    ...each(
      '--sample-weight',
      samples.flatMap(({ name, weight }) => (weight === null ? [] : `${name}=${weight}`)),
    ),
    ...each(
      '--scale',
      samples.filter(isScaled).map((sample) => `${sample.name}=${scaleText(sample)}`),
    ),
    ...all('--event', analysis.eventId),
    ...all('--spectator', analysis.spectators),
    ...all('--features', features),
    ...splitWords(analysis),
    ...last,
  ];
}

/** A model that has not been saved has no path yet, so the words name the file that it would be saved as. */
export function applyArguments({
  model,
  paths,
  renames,
  missing,
  guess,
  out,
  keep,
  ids,
  threshold,
  raw,
  addRaw,
}: ApplyOptions): string[] {
  return [
    'path' in model ? model.path : 'model.json',
    ...paths,
    ...one('--out', out ?? `${ids?.stem ?? 'scores'}.csv`),
    ...renameWords(renames),
    ...each('--missing', missing.map(sentinelText)),
    ...(guess ? [] : ['--no-guesses']),
    ...all('--keep', keep),
    ...one('--ids', ids && ids.column),
    ...one('--threshold', threshold),
    ...(raw ? ['--raw'] : []),
    ...(addRaw ? ['--add-raw'] : []),
  ];
}
