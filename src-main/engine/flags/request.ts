// Turns the flags that state the events into a request for them.
import { InputError } from '../../contract/errors.ts';
import type { DataRequest } from '../../inspection/request/request.ts';
import { type DataFlags, FILE_GROUPS } from './data.ts';
import { fromDataOf, reweightingRequest } from './remedies.ts';

function requestedSplit(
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
  return testFraction === undefined ? trainCounts : { kind: 'fraction', test: testFraction };
}

/** A command that can do without these is spared the guesses that only they need. */
export type Needs = Partial<Pick<DataRequest, 'needsClasses' | 'needsFeatures' | 'simulates'>>;

export function requestOf(
  flags: DataFlags,
  { needsClasses = true, needsFeatures = true, simulates }: Needs = {},
): DataRequest {
  const { label, signalValue, backgroundValue } = flags;
  if (label === undefined && (signalValue || backgroundValue))
    throw new InputError('--signal-value and --background-value need --label.');
  if (flags.at && (flags.at.name !== flags.parameter || flags.at.values.length > 1))
    throw new InputError(
      'Here --at takes one value of the --parameter, such as --parameter mass --at mass=300.',
    );
  if (flags.target !== undefined && (label !== undefined || flags.multiclass || flags.trainCounts))
    throw new InputError(
      '--target predicts a value, so it takes no --label, --multiclass or --train-counts.',
    );
  if (flags.classWeight && !flags.multiclass) throw new InputError('--class-weight needs --multiclass.');
  const hasTestFiles = Boolean(flags.test ?? flags.testSignal ?? flags.testBackground);
  const groups = FILE_GROUPS.map(({ name, role, use }) => ({
    paths: flags[name] ?? [],
    role: role === 'labelled' && label === undefined ? undefined : role,
    use: hasTestFiles ? use : undefined,
  })).filter(({ paths }) => paths.length > 0);
  if (groups.length === 0 && !flags.samples)
    throw new InputError(
      'No events were given. Name the files before the flags, as a flag such as --features takes every word after it, or use --signal and --background, or --samples.',
    );
  return {
    tables: flags.samples ?? [],
    groups,
    needsClasses,
    needsFeatures,
    simulates,
    fromData: fromDataOf(flags),
    reweighting: reweightingRequest(flags),
    guess: flags.guesses ?? true,
    sourceNumbers: flags.sourceNumbers,
    renames: flags.rename ?? [],
    given: {
      formulas: (flags.define ?? []).map(([name, expression]) => ({ name, expression })),
      cuts: (flags.cut ?? []).map((expression) => ({ expression, enabled: true })),
      sentinels: flags.missing?.flat() ?? [],
      objects: flags.objects ?? null,
      copiesBy: flags.copiesBy ?? [],
      particles: flags.particle ?? [],
    },
    split: requestedSplit(flags, hasTestFiles),
    label:
      label === undefined ? undefined : { column: label, signal: signalValue, background: backgroundValue },
    classWeights: flags.multiclass ? Object.fromEntries(flags.classWeight ?? []) : undefined,
    target: flags.target,
    weight: flags.weight,
    sampleEdits: [...(flags.sampleWeight ?? []), ...(flags.scale ?? []), ...(flags.sampleCut ?? [])],
    friends: flags.friend,
    groupBy: flags.groupBy,
    category: flags.category,
    parameter: flags.parameter === undefined ? undefined : { name: flags.parameter, at: flags.at?.values[0] },
    variations: flags.variation,
    eventId: flags.event,
    spectators: flags.spectator ?? [],
    rivals: flags.rival,
    features: flags.features,
    ignored: flags.ignore ?? [],
    dropDuplicates: flags.dropDuplicates ?? false,
  };
}
