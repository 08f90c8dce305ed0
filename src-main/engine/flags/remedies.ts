// The flags that take classes from data, and those that reweight.
import { isDeepStrictEqual } from 'node:util';
import { type Analysis, sourcesOf } from '../../contract/analysis.ts';
import {
  dataClassesOf,
  dataSamples,
  methodOf,
  withFromData,
  withoutFromData,
} from '../../contract/data/twins.ts';
import { InputError } from '../../contract/errors.ts';
import {
  CONTINUA,
  DATA_CLASSES,
  type FromData,
  type FromDataOrder,
  PEAKS,
} from '../../contract/from-data.ts';
import type { Interval } from '../../contract/mass-window.ts';
import { DEFAULT_CAP } from '../../contract/reweighting.ts';
import { appliedReweighting, samplesAmong } from '../../contract/runs/reweight.ts';
import type { ReweightingRequest } from '../../inspection/request/request.ts';
import { type Action, flag, type Flags, InvalidValue, numberBetween, type ValuesOf } from './flag.ts';

function parseInterval(text: string): Interval {
  const ends = text.split(',').map((piece) => (piece.trim() === '' ? NaN : Number(piece)));
  if (ends.length === 2 && ends.every(Number.isFinite) && ends[0] < ends[1]) return ends as Interval;
  throw new InvalidValue('It must be LOW,HIGH, with LOW below HIGH.');
}

function stated<Kind extends FromData['kind']>(
  { analysis, events }: Action,
  kind: Kind,
): Extract<FromData, { kind: Kind }> | null {
  const method = events && methodOf(analysis);
  return method?.kind === kind ? (method as Extract<FromData, { kind: Kind }>) : null;
}

export const fromDataFlags = {
  sweight: flag('<column>', "take the classes from the data, by this column of the signal's sWeights", {
    print: (action) => stated(action, 'sweight')?.column,
  }),
  splot: flag('<mass>', 'or by the sWeights of a fit to this mass', {
    print: (action) => stated(action, 'splot')?.variable,
  }),
  peak: flag('<shape>', "the signal's shape in that fit (default: gaussian)", {
    choices: PEAKS,
    print: (action) => stated(action, 'splot')?.peak,
  }),
  continuum: flag('<shape>', "the background's shape in it (default: exponential)", {
    choices: CONTINUA,
    print: (action) => stated(action, 'splot')?.continuum,
  }),
  fitRange: flag('<low,high>', 'its range (default: all the data)', {
    parse: parseInterval,
    print: (action) => stated(action, 'splot')?.range?.join(),
  }),
  sidebandsOf: flag('<mass>', "or take the background from the data's sidebands in this mass", {
    print: (action) => stated(action, 'sidebands')?.variable,
  }),
  massWindow: flag('<low,high>', 'the signal window in it (default: around the peak)', {
    parse: parseInterval,
    print: (action) => stated(action, 'sidebands')?.window.join(),
  }),
  massSideband: flag('<low,high>', 'a sideband (default: the rest, beyond a gap)', {
    repeated: true,
    parse: parseInterval,
    print: (action) => stated(action, 'sidebands')?.sidebands.map(String),
  }),
  fromData: flag('<class>', 'what the data give (default: what no other sample does)', {
    choices: DATA_CLASSES,
    print: ({ analysis, events }) => events && methodOf(analysis) && dataClassesOf(analysis),
  }),
} as const satisfies Flags;

export function fromDataOf(flags: ValuesOf<typeof fromDataFlags>): FromDataOrder | undefined {
  const {
    sweight,
    splot,
    peak,
    continuum,
    fitRange,
    sidebandsOf,
    massWindow,
    massSideband,
    fromData: classes,
  } = flags;
  const ways = [sweight, splot, sidebandsOf].filter((way) => way !== undefined).length;
  if (ways > 1) throw new InputError('Give only one of --sweight, --splot and --sidebands-of.');
  if (splot === undefined && (peak ?? continuum ?? fitRange))
    throw new InputError('--peak, --continuum and --fit-range need --splot.');
  if (sidebandsOf === undefined && (massWindow ?? massSideband))
    throw new InputError('--mass-window and --mass-sideband need --sidebands-of.');
  if (ways === 0 && classes) throw new InputError('--from-data needs --sweight, --splot or --sidebands-of.');
  if (sweight !== undefined) return { classes, method: { kind: 'sweight', column: sweight, variable: null } };
  if (sidebandsOf !== undefined)
    return {
      classes,
      method: { kind: 'sidebands', variable: sidebandsOf, window: massWindow, sidebands: massSideband },
    };
  if (splot === undefined) return undefined;
  const shapes = { peak: peak ?? PEAKS[0], continuum: continuum ?? CONTINUA[0] };
  return { classes, method: { kind: 'splot', variable: splot, ...shapes, range: fitRange ?? null } };
}

/** The analysis as its files are given, before the data are read twice. Null if these flags would not restore it. */
export function beforeFromData(analysis: Analysis): Analysis | null {
  const [method, classes] = [methodOf(analysis), dataClassesOf(analysis)];
  if (!method || !classes) return analysis;
  const plain = { ...analysis, ...withoutFromData(analysis) };
  const names = dataSamples(analysis).map(({ name }) => name);
  const twins = sourcesOf(analysis).filter(({ twinOf }) => twinOf !== undefined);
  const nextSourceNumber = Math.min(analysis.nextSourceNumber, ...twins.map(({ number }) => number));
  const isRestored =
    analysis.samples.every(({ role, use }) => role !== 'data' && use === 'split') &&
    sourcesOf(plain).every(({ number }) => number < nextSourceNumber) &&
    (method.kind !== 'sidebands' || method.sidebands.length > 0) &&
    isDeepStrictEqual(
      withFromData({ ...plain, nextSourceNumber }, method, names, classes).samples,
      analysis.samples,
    );
  return isRestored ? plain : null;
}

/** The `reweight` command is given its reweighting as an option, and any other states the one in its weight. */
const reweightingOf = ({ analysis, events, options }: Action): Analysis['reweighting'] =>
  (options.reweighting as Analysis['reweighting'] | undefined) ?? (events && appliedReweighting(analysis));

const namesIn =
  (side: 'from' | 'to' | 'applied') =>
  (action: Action): string[] =>
    samplesAmong(action.analysis, reweightingOf(action)?.[side] ?? []).map(({ name }) => name);

export const reweightingFlags = {
  reweightIn: flag(
    '<columns...>',
    'reweight the simulation to the data in these, and weight it by the factor',
    {
      print: (action) => reweightingOf(action)?.variables,
    },
  ),
  reweightFrom: flag('<samples...>', 'the samples to reweight (default: the simulated background)', {
    print: namesIn('from'),
  }),
  reweightTo: flag('<samples...>', 'the samples to match (default: the data)', { print: namesIn('to') }),
  reweightIf: flag(
    '<expression>',
    'where to learn the factor (default: within the cuts, but a search must say)',
    {
      print(action) {
        const reweighting = reweightingOf(action);
        return reweighting && (reweighting.region ?? '1');
      },
    },
  ),
  reweightCap: flag('<x>', `the largest factor (default: ${DEFAULT_CAP})`, {
    parse: numberBetween(1.1, 1e6),
    print: (action) => reweightingOf(action)?.cap,
  }),
  reweightOn: flag('<samples...>', 'the samples that take the factor (default: those reweighted)', {
    print: namesIn('applied'),
  }),
} as const satisfies Flags;

export function reweightingRequest(flags: ValuesOf<typeof reweightingFlags>): ReweightingRequest | undefined {
  const {
    reweightIn: variables,
    reweightFrom: from,
    reweightTo: to,
    reweightIf: region,
    reweightCap: cap,
    reweightOn: applied,
  } = flags;
  const request = { variables, from, to, region, cap, applied };
  return Object.values(request).some((value) => value !== undefined) ? request : undefined;
}
