import type { Command } from 'commander';
import { type Analysis, parseSumOfWeights } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { parseSentinels } from '../../contract/recipe.ts';
import type { DataRequest } from '../../inspection/guesses/request.ts';
import type { Engine } from '../../engine/engine.ts';
import { numberBetween, repeated, splitPair } from './command.ts';
import { checkNamedSamples } from './evaluation-flags.ts';
import { tell } from './progress.ts';

type ListFlag =
  | 'signal'
  | 'background'
  | 'test'
  | 'testSignal'
  | 'testBackground'
  | 'data'
  | 'signalValue'
  | 'backgroundValue'
  | 'event'
  | 'spectator'
  | 'sampleWeight'
  | 'scale'
  | 'cut'
  | 'define'
  | 'missing'
  | 'rename'
  | 'copiesBy'
  | 'features'
  | 'ignore';

export interface DataFlags extends Partial<Record<ListFlag, string[]>> {
  label?: string;
  weight?: string;
  objects?: string;
  testFraction?: number;
  testIf?: string;
  trainCounts?: string;
  sumSignals?: boolean;
  dropDuplicates?: boolean;
  guesses?: boolean;
  sourceNumbers?: string;
  analysis?: string;
}

/** A command that can do without these is spared the guesses that only they need. */
type Needs = Partial<Pick<DataRequest, 'needsClasses' | 'needsFeatures'>>;

export function addRenameFlag(command: Command): Command {
  return command.option('--rename <old=new>', 'give a column another name', repeated);
}

export function addDataFlags(command: Command): Command {
  command
    .argument('[files...]', 'files, file.root:tree, folders or patterns')
    .option('--label <column>', 'the column, formula or condition that gives the class')
    .option('--signal-value <values...>', "the label's values for signal")
    .option('--background-value <values...>', "the label's values for background")
    .option('--signal <files...>', 'files of signal')
    .option('--background <files...>', 'files of background')
    .option('--test <files...>', 'a separate test sample, with the same label')
    .option('--test-signal <files...>', 'a separate test sample of signal')
    .option('--test-background <files...>', 'a separate test sample of background')
    .option('--test-fraction <x>', 'otherwise, the share held out (default: 0.3)', numberBetween(0, 1))
    .option('--test-if <expression>', 'or hold out the events that pass this')
    .option('--train-counts <signal,background>', 'or train on this many events of each class')
    .option('--data <files...>', 'unlabelled events, to compare with the simulation')
    .option('--weight <expression>', 'the event weight; 1 turns a guessed one off')
    .option('--sample-weight <sample=expression>', "one sample's own weight", repeated)
    .option(
      '--scale <sample=x>',
      "a factor on a sample's weights, or CROSS_SECTION,LUMINOSITY[,SUM_OF_WEIGHTS]",
      repeated,
    )
    .option('--sum-signals', 'add the signal samples up, instead of treating them as alternatives')
    .option('--event <columns...>', 'the columns that identify an event')
    .option('--spectator <columns...>', 'columns that are only watched')
    .option('--cut <expression>', 'keep the events that pass', repeated)
    .option('--define <name=expression>', 'add a formula', repeated)
    .option(
      '--missing <value>',
      'a value that stands for "missing", everywhere or as VALUE:COLUMN,COLUMN',
      repeated,
    )
    .option('--objects <list>', 'one row for each element of this per-event list')
    .option('--drop-duplicates', 'keep the first of the rows that agree in every feature')
    .option(
      '--copies-by <columns...>',
      'rows that agree in these stay on one side of the split and of each fold',
    )
    .option('--features <columns...>', 'names or * patterns (default: every usable column)')
    .option('--ignore <columns...>', 'names or * patterns')
    .option('--no-guesses', 'guess no class, weight, ID, sentinel or copies')
    .option(
      '--source-numbers <n,n>',
      "the files' numbers in the window, which decide the split where there is no ID",
    )
    .option('--analysis <file>', 'take the events from an analysis as it is: its file, or the JSON itself')
    .option('--save <file>', 'save the session, to open in the app');
  return addRenameFlag(command);
}

export function renamesOf({ rename = [] }: Pick<DataFlags, 'rename'>): Analysis['renames'] {
  return rename.map((pair) => {
    const [from, to] = splitPair('--rename', pair);
    if (to === '') throw new InputError(`--rename takes OLD=NEW, not "${pair}".`);
    return { from, to };
  });
}

function numbersOf(flag: string, text: string, form: string, counts?: number[]): number[] {
  const numbers = text.split(',').map((piece) => (piece.trim() === '' ? NaN : Number(piece)));
  if ((counts?.includes(numbers.length) ?? true) && numbers.every(Number.isFinite)) return numbers;
  throw new InputError(`${flag} takes ${form}, not "${text}".`);
}

function scaleOf(text: string): Analysis['samples'][number]['scale'] {
  const pieces = text.split(',');
  const form = 'a number, or CROSS_SECTION,LUMINOSITY[,SUM_OF_WEIGHTS]';
  const numbers = numbersOf('--scale', pieces.slice(0, 2).join(), form);
  const [crossSection, luminosity] = numbers;
  const sumOfWeights = parseSumOfWeights(pieces.slice(2).join());
  return numbers.length === 1
    ? { kind: 'factor', factor: numbers[0] }
    : { kind: 'crossSection', crossSection, luminosity, sumOfWeights };
}

function splitOf(
  { testFraction, testIf, trainCounts }: DataFlags,
  hasTestFiles: boolean,
): DataRequest['split'] {
  const ways = [testFraction, testIf, trainCounts].filter((way) => way !== undefined).length;
  // A fraction of 0 only says again that nothing more is held out.
  if (ways + Number(hasTestFiles && testFraction !== 0) > 1) {
    throw new InputError(
      'Give only one of --test-fraction, --test-if, --train-counts and a separate test sample.',
    );
  }
  if (testIf !== undefined) return { kind: 'expression', test: testIf };
  if (trainCounts === undefined)
    return testFraction === undefined ? undefined : { kind: 'fraction', test: testFraction };
  const [signal, background] = numbersOf('--train-counts', trainCounts, 'SIGNAL,BACKGROUND', [2]);
  if (![signal, background].every((count) => Number.isInteger(count) && count > 0))
    throw new InputError('--train-counts takes two whole numbers above 0.');
  return { kind: 'counts', signal, background };
}

export function requestOf(
  files: string[],
  flags: DataFlags,
  { needsClasses = true, needsFeatures = true }: Needs = {},
): DataRequest {
  const { label, signalValue, backgroundValue } = flags;
  if (label === undefined && (signalValue || backgroundValue))
    throw new InputError('--signal-value and --background-value need --label.');
  const hasTestFiles = Boolean(flags.test ?? flags.testSignal ?? flags.testBackground);
  const use = hasTestFiles ? 'train' : undefined;
  const role = label === undefined ? undefined : 'labelled';
  const groups: DataRequest['groups'] = [
    { paths: files, role, use },
    { paths: flags.signal ?? [], role: 'signal', use },
    { paths: flags.background ?? [], role: 'background', use },
    { paths: flags.test ?? [], role, use: 'test' },
    { paths: flags.testSignal ?? [], role: 'signal', use: 'test' },
    { paths: flags.testBackground ?? [], role: 'background', use: 'test' },
    { paths: flags.data ?? [], role: 'data' },
  ];
  if (groups.every(({ paths }) => paths.length === 0))
    throw new InputError(
      'No events were given. Name the files before the flags, as a flag such as --features takes every word after it, or use --signal and --background.',
    );
  const pairs = (flag: string, texts: string[] = []): [string, string][] =>
    texts.map((text) => splitPair(flag, text));
  return {
    groups: groups.filter(({ paths }) => paths.length > 0),
    needsClasses,
    needsFeatures,
    guess: flags.guesses ?? true,
    sourceNumbers:
      flags.sourceNumbers === undefined
        ? undefined
        : numbersOf('--source-numbers', flags.sourceNumbers, 'numbers with commas between'),
    renames: renamesOf(flags),
    given: {
      formulas: pairs('--define', flags.define).map(([name, expression]) => ({ name, expression })),
      cuts: (flags.cut ?? []).map((expression) => ({ expression, enabled: true })),
      sentinels: parseSentinels(flags.missing),
      objects: flags.objects ?? null,
      copiesBy: flags.copiesBy ?? [],
    },
    split: splitOf(flags, hasTestFiles),
    label:
      label === undefined ? undefined : { column: label, signal: signalValue, background: backgroundValue },
    weight: flags.weight,
    sampleEdits: [
      ...pairs('--sample-weight', flags.sampleWeight).map(([name, weight]) => [name, { weight }]),
      ...pairs('--scale', flags.scale).map(([name, text]) => [name, { scale: scaleOf(text) }]),
    ] as DataRequest['sampleEdits'],
    eventId: flags.event,
    spectators: flags.spectator ?? [],
    features: flags.features,
    ignored: flags.ignore ?? [],
    dropDuplicates: flags.dropDuplicates ?? false,
  };
}

/** Builds the engine's analysis from the flags, and prints what was guessed. */
export async function loadData(
  engine: Engine,
  files: string[],
  flags: DataFlags,
  needs?: Needs,
): Promise<void> {
  if (flags.analysis === undefined) {
    const { guesses } = await engine.data.load(requestOf(files, flags, needs));
    tell(guesses.join('\n'));
  } else if (
    files.length > 0 ||
    (flags.signal ?? flags.background ?? flags.label ?? flags.cut ?? flags.features)
  ) {
    throw new InputError(
      '--analysis says which events to use, so it takes no other files, cuts or features.',
    );
  } else await engine.data.adopt(flags.analysis);
  if (flags.sumSignals)
    await engine.api.edit({
      edit: { evaluation: { ...engine.session.analysis.evaluation, sumSignals: true } },
    });
  checkNamedSamples(engine.session.analysis);
}
