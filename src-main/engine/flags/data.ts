// The flags that state the events, their split and their features.
import { eventsPart, parseSumOfWeights, type Sample, type Analysis } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { isScaled, ownValue } from '../../contract/evaluation.ts';
import { FORMAT_VERSION } from '../../contract/format-version.ts';
import { parseParticle, particleText } from '../../contract/particles.ts';
import { parseSentinels, sentinelText } from '../../contract/recipe.ts';
import { placeOf } from '../../contract/sources.ts';
import { namedClasses, targetColumn, typedClassWeights } from '../../contract/target.ts';
import { parseVariation, variationText } from '../../contract/variations.ts';
import { enabledCuts } from '../../expressions/recipe.ts';
import {
  type Action,
  type Flag,
  flag,
  type Flags,
  numberBetween,
  type Pair,
  pairOf,
  parsePair,
  type ValuesOf,
} from './flag.ts';
import { fromDataFlags, reweightingFlags } from './remedies.ts';
import { routingFlags } from './routing.ts';

/** The role and use that each flag gives its files, in the order in which their sources are numbered. */
export const FILE_GROUPS = [
  { name: 'files', role: 'labelled', use: 'train' },
  { name: 'signal', role: 'signal', use: 'train' },
  { name: 'background', role: 'background', use: 'train' },
  { name: 'test', role: 'labelled', use: 'test' },
  { name: 'testSignal', role: 'signal', use: 'test' },
  { name: 'testBackground', role: 'background', use: 'test' },
  { name: 'data', role: 'data', use: undefined },
] as const;
type FileGroup = (typeof FILE_GROUPS)[number]['name'];

const groupOf = ({ role, use }: Sample): FileGroup | undefined =>
  FILE_GROUPS.findLast((group) => group.role === role && (group.use !== 'test' || use === 'test'))?.name;

const sourcesIn = (group: FileGroup, { events }: Action): Sample['sources'] =>
  events?.samples.filter((sample) => groupOf(sample) === group).map(({ sources }) => sources[0]) ?? [];

const filesOf = (group: FileGroup, help: string): Flag & { takes: '<files...>' } =>
  flag('<files...>', help, {
    file: 'input',
    print: (action) => sourcesIn(group, action).map(placeOf),
  });

function parseNumbers(text: string, spelling: string, form: string, count?: number): number[] {
  const numbers = text.split(',').map((piece) => (piece.trim() === '' ? NaN : Number(piece)));
  if (numbers.length === (count ?? numbers.length) && numbers.every(Number.isFinite)) return numbers;
  throw new InputError(`${spelling} takes ${form}, not "${text}".`);
}

function parseScale(text: string, spelling: string): Sample['scale'] {
  const pieces = text.split(',');
  const form = 'a number, or CROSS_SECTION,LUMINOSITY[,SUM_OF_WEIGHTS]';
  const numbers = parseNumbers(pieces.slice(0, 2).join(), spelling, form);
  const [crossSection, luminosity] = numbers;
  const sumOfWeights = parseSumOfWeights(pieces.slice(2).join());
  return numbers.length === 1
    ? { kind: 'factor', factor: numbers[0] }
    : { kind: 'crossSection', crossSection, luminosity, sumOfWeights };
}

function printScale({ name, scale }: Sample): string {
  if (scale.kind === 'factor') return `${name}=${scale.factor}`;
  return `${name}=${[scale.crossSection, scale.luminosity, scale.sumOfWeights ?? []].flat().join()}`;
}

type Split<Kind = string> = Extract<Analysis['split'], { kind: Kind }>;

/** A separate test sample takes the place of the split. */
function splitOf<Kind extends Split['kind']>({ events }: Action, kind: Kind): Split<Kind> | null {
  const hasTestSample = events?.samples.some(({ role, use }) => role !== 'data' && use === 'test');
  return events?.split.kind === kind && !hasTestSample ? (events.split as Split<Kind>) : null;
}

const labelOf = ({ events }: Action): Analysis['label'] =>
  events?.samples.some(({ role }) => role === 'labelled') ? events.label : null;

export const printRenames = (renames: Analysis['renames'] = []): string[] =>
  renames.map(({ from, to }) => `${from}=${to}`);

export const dataFlags = {
  files: {
    ...filesOf('files', 'files, file.root:tree, folders or patterns'),
    takes: '[files...]',
    positional: true,
  },
  samples: flag(
    '<table>',
    'a table with a row for each sample: its name, files, role, cross_section and so on',
    {
      repeated: true,
      file: 'input',
      print: () => null,
    },
  ),
  label: flag('<column>', 'the column, formula or condition that gives the class', {
    print: (action) => labelOf(action)?.column,
  }),
  signalValue: flag('<values...>', "the label's values for signal", {
    print: (action) => labelOf(action)?.signal,
  }),
  backgroundValue: flag('<values...>', "the label's values for background", {
    print: (action) => labelOf(action)?.background,
  }),
  multiclass: {
    help: 'a class for each value of the label, or else for each group or sample',
    print: ({ events }) => events?.target?.kind === 'classes',
  },
  classWeight: flag(
    '<class=x...>',
    "a class's weight on its side of the discriminant (default: its share of the yield)",
    {
      repeated: true,
      takesMore: (text) => text.includes('='),
      parse: pairOf(numberBetween(0, 1e9)),
      print: ({ events }) =>
        events &&
        namedClasses(events).flatMap(({ name }) => {
          const weight = ownValue(typedClassWeights(events) ?? {}, name);
          return weight === undefined ? [] : `${name}=${weight}`;
        }),
    },
  ),
  target: flag('<expression>', 'predict this value in place of a class', {
    print: ({ events }) => events && targetColumn(events),
  }),
  signal: filesOf('signal', 'files of signal'),
  background: filesOf('background', 'files of background'),
  test: filesOf('test', 'a separate test sample, with the same label'),
  testSignal: filesOf('testSignal', 'a separate test sample of signal'),
  testBackground: filesOf('testBackground', 'a separate test sample of background'),
  testFraction: flag('<x>', 'otherwise, the share held out (default: 0.3)', {
    parse: numberBetween(0, 1),
    print: (action) => splitOf(action, 'fraction')?.test,
  }),
  testIf: flag('<expression>', 'or hold out the events that pass this', {
    print: (action) => splitOf(action, 'expression')?.test,
  }),
  trainCounts: flag('<signal,background>', 'or train on this many events of each class', {
    parse(text, spelling) {
      const [signal, background] = parseNumbers(text, spelling, 'SIGNAL,BACKGROUND', 2);
      if ([signal, background].every((count) => Number.isInteger(count) && count > 0))
        return { kind: 'counts', signal, background } as const;
      throw new InputError(`${spelling} takes two whole numbers above 0.`);
    },
    print(action) {
      const counts = splitOf(action, 'counts');
      return counts && `${counts.signal},${counts.background}`;
    },
  }),
  data: filesOf('data', 'unlabelled events, to compare with the simulation'),
  ...fromDataFlags,
  ...reweightingFlags,
  weight: flag('<expression>', 'the event weight; 1 turns a guessed one off', {
    print: ({ events }) => events?.weight,
  }),
  sampleWeight: flag('<sample=expression>', "one sample's own weight", {
    repeated: true,
    parse: pairOf((weight) => ({ weight })),
    print: ({ events }) =>
      events?.samples.flatMap(({ name, weight }) => (weight === null ? [] : `${name}=${weight}`)),
  }),
  scale: flag('<sample=x>', "a factor on a sample's weights, or CROSS_SECTION,LUMINOSITY[,SUM_OF_WEIGHTS]", {
    repeated: true,
    parse: pairOf((text, spelling) => ({ scale: parseScale(text, spelling) })),
    print: ({ events }) => events?.samples.filter(isScaled).map(printScale),
  }),
  sampleCut: flag('<sample=expression>', "one sample's own cut", {
    repeated: true,
    parse: pairOf((cut) => ({ cut })),
    print: ({ events }) =>
      events?.samples.flatMap(({ name, cut }) => (cut === undefined ? [] : `${name}=${cut}`)),
  }),
  friend: flag('<sample=file>', "more columns for a sample's entries, from a friend tree or table", {
    repeated: true,
    file: 'input',
    pathsOf: ([, files]: Pair) => [files],
    parse: parsePair,
    print: ({ events }) =>
      events?.samples.flatMap(({ name, sources: [{ friends = [] }] }) =>
        friends.map((friend) => `${name}=${placeOf(friend)}`),
      ),
  }),
  groupBy: flag('<column>', 'the column whose values name the processes', {
    print: ({ events }) => events?.groupBy,
  }),
  variation: flag(
    '<name=kind:text>',
    'a systematic variation: NAME=weight:EXPRESSION, tree:TREE or suffix:TEXT',
    {
      repeated: true,
      parse: parseVariation,
      print: ({ events }) => events?.variations.map(variationText),
    },
  ),
  sumSignals: {
    help: 'add the signal samples up, instead of treating them as alternatives',
    print: ({ analysis }) => analysis.evaluation.sumSignals,
  },
  event: flag('<columns...>', 'the columns that identify an event', {
    print: ({ events }) => events?.eventId,
  }),
  spectator: flag('<columns...>', 'columns that are only watched', {
    print: ({ events }) => events?.spectators,
  }),
  rival: flag('<columns...>', "existing taggers' columns, to measure beside the models", {
    print: ({ events }) => events?.rivals,
  }),
  ...routingFlags,
  cut: flag('<expression>', 'keep the events that pass', {
    repeated: true,
    print: ({ events }) => events && enabledCuts(events),
  }),
  define: flag('<name=expression>', 'add a formula', {
    repeated: true,
    parse: parsePair,
    print: ({ events }) => events?.formulas.map(({ name, expression }) => `${name}=${expression}`),
  }),
  missing: flag('<value>', 'a value that stands for "missing", everywhere or as VALUE:COLUMN,COLUMN', {
    repeated: true,
    parse: (text) => parseSentinels([text]),
    print: ({ events }) => events?.sentinels.map(sentinelText),
  }),
  objects: flag('<list>', 'one row for each element of this per-event list', {
    print: ({ events }) => events?.objects,
  }),
  particle: flag(
    '<name=components>',
    'correct an object for constructed features: NAME=pt:COLUMN,eta:COLUMN,phi:COLUMN, or NAME=off',
    {
      repeated: true,
      parse: parseParticle,
      print: ({ events }) => events?.particles.map(particleText),
    },
  ),
  dropDuplicates: {
    help: 'keep the first of the rows that agree in every feature',
    print: ({ events }) => events && events.distinctBy.length > 0,
  },
  copiesBy: flag('<columns...>', 'rows that agree in these stay on one side of the split and of each fold', {
    print: ({ events }) => events?.copiesBy,
  }),
  features: flag('<columns...>', 'names or * patterns (default: every usable column)', {
    print: ({ events }) => events?.features,
  }),
  ignore: flag('<columns...>', 'names or * patterns', { print: ({ events }) => events?.unusedLists }),
  guesses: {
    negated: true,
    help: 'guess no class, weight, ID, sentinel or copies',
    print: ({ events }) => events !== null,
  },
  sourceNumbers: flag(
    '<n,n>',
    "the files' numbers in the window, which decide the split where there is no ID",
    {
      parse: (text, spelling) => parseNumbers(text, spelling, 'numbers with commas between'),
      print(action) {
        const numbers = FILE_GROUPS.flatMap(({ name }) => sourcesIn(name, action)).map(
          ({ number }) => number,
        );
        return numbers.some((number, index) => number !== index) && numbers.join();
      },
    },
  ),
  analysis: flag('<file>', 'take the events from an analysis as it is: its file, or the JSON itself', {
    file: 'input',
    print: ({ analysis, events }) =>
      !events && JSON.stringify({ version: FORMAT_VERSION, ...eventsPart({ ...analysis, leftOut: [] }) }),
  }),
  save: flag('<file>', 'save the session, to open in the app', { file: 'output' }),
  rename: flag('<old=new>', 'give a column another name', {
    repeated: true,
    parse(text, spelling) {
      const [from, to] = parsePair(text, spelling);
      if (to === '') throw new InputError(`${spelling} takes OLD=NEW, not "${text}".`);
      return { from, to };
    },
    print: ({ events }) => printRenames(events?.renames),
  }),
} as const satisfies Flags;
export type DataFlags = ValuesOf<typeof dataFlags>;
