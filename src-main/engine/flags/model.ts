// The flags that state a model, how it is judged, and the files that are written of it.
import type { Evaluation } from '../../contract/analysis.ts';
import { axisTitle } from '../../contract/data/edits.ts';
import type { LearnerChoice } from '../../contract/design.ts';
import { evaluatedNames } from '../../contract/evaluation.ts';
import { RESULTS_BINS } from '../../contract/exports.ts';
import { parseInput } from '../../contract/errors.ts';
import { parseEdges } from '../../contract/fit.ts';
import { LABEL_PARTS } from '../../contract/figures.ts';
import { learnerChoice } from '../../contract/runs/train.ts';
import { type StatedModel, statedModelSchema } from '../../contract/stated-model.ts';
import { listed } from '../../contract/wording.ts';
import { sidebandsExpression, windowExpression } from '../../contract/mass-window.ts';
import { parseWorkingPoint, type WorkingPoint, workingPointText } from '../../contract/working-points.ts';
import { meritOf } from '../../metrics/figures.ts';
import {
  type Flag,
  flag,
  type Flags,
  parseJsonOrText,
  integerBetween,
  InvalidValue,
  numberBetween,
  type Pair,
  pairOf,
  parsePair,
  printPairs,
  refusedAsValue,
  type ValuesOf,
} from './flag.ts';

export const settingsFlag = { takes: '<name=value...>', repeated: true, parse: parsePair } as const;

/** Where a command has other settings too, each of a learner's starts with its name. */
export const printLearnerSettings = ({ learner, settings }: Partial<LearnerChoice>): string[] =>
  printPairs(settings).map((pair) => `${learner}.${pair}`);

export const learnerFlags = {
  model: flag('<name>', 'the learner (default: bdt); "separatrix learners" lists them with their settings', {
    print: ({ analysis, options }) => !options.design && analysis.learner,
  }),
  set: {
    ...settingsFlag,
    help: 'settings of the learner',
    print: ({ analysis, options }) => !options.design && printPairs(learnerChoice(analysis).settings),
  },
} as const satisfies Flags;
export type LearnerFlags = ValuesOf<typeof learnerFlags>;

const filesIn = (model: StatedModel): string[] =>
  'children' in model ? model.children.flatMap(filesIn) : 'path' in model ? [model.path] : [];

export const designFlag = {
  takes: '<json>',
  help: 'in place of one learner, any model: {"kind":"stack","children":["bdt","mlp"]}',
  file: 'input',
  pathsOf: filesIn,
  parse(text, spelling) {
    const given = parseJsonOrText(text);
    if (typeof given === 'string' && /^\s*[{[]/.test(given)) throw new InvalidValue('It must be valid JSON.');
    return parseInput(statedModelSchema, given, spelling);
  },
  print: ({ options }) => Boolean(options.design) && JSON.stringify(options.design),
} as const satisfies Flag;

/** A formula is compiled here, so that a slip in it is refused before any training. */
const parseCutAt = refusedAsValue((text): WorkingPoint => {
  const point = parseWorkingPoint(text);
  if (point.kind === 'figure') meritOf(point.figure);
  return point;
});

const isYield = (value: number): boolean => value > 0 && value < Infinity;

/** Reads `SAMPLE=X`. A name may hold an equals sign, as in m=300, and a number cannot. */
function parseSampleValue(text: string): Pair<number> {
  const at = text.lastIndexOf('=');
  return at < 1 ? [text, NaN] : [text.slice(0, at), Number(text.slice(at + 1))];
}

/** What the evaluation holds for samples that have gone, or that are summed, has no effect and no flag. */
const printSampleValues = (values: Record<string, number>, samples: string[]): string[] =>
  Object.entries(values).flatMap(([name, value]) => (samples.includes(name) ? `${name}=${value}` : []));

export const windowFlags = {
  window: flag('<expression>', 'count yields only where this holds', {
    print: ({
      analysis: {
        evaluation: { window },
      },
    }) => (typeof window === 'object' ? windowExpression(window) : window),
  }),
  sidebands: flag('<expression>', 'estimate the background in that window from these ranges', {
    print: ({
      analysis: {
        evaluation: { window },
      },
    }) => typeof window === 'object' && window.sidebands.length > 0 && sidebandsExpression(window),
  }),
} as const satisfies Flags;

export const evaluationFlags = {
  cutAt: flag(
    '<where>',
    'the cut: a score, efficiency=X, mistag=X, significance, punzi, ams, a formula of s and b, or auto',
    {
      parse: parseCutAt,
      print: ({ analysis }) => workingPointText(analysis.evaluation.workingPoint),
    },
  ),
  point: flag('<name=where>', 'a named working point that the model carries, such as tight=mistag=0.001', {
    repeated: true,
    parse: pairOf(parseCutAt),
    print: ({ analysis }) =>
      analysis.evaluation.points?.map(({ name, at }) => `${name}=${workingPointText(at)}`),
  }),
  ...windowFlags,
  cutFor: flag('<signal=x>', "one signal's own cut, in place of that", {
    repeated: true,
    parse(text) {
      const pair = parseSampleValue(text);
      if (pair[1] > 0 && pair[1] < 1) return pair;
      throw new InvalidValue('It must be SIGNAL=X, with a score X between 0 and 1.');
    },
    print: ({ analysis }) =>
      printSampleValues(analysis.evaluation.signalCuts, evaluatedNames(analysis).signals),
  }),
  forSignal: flag('<name>', 'the signal whose cut the model carries (default: the first)', {
    print: ({ analysis }) =>
      evaluatedNames(analysis).signals.find((name) => name === analysis.evaluation.signal),
  }),
  expected: flag(
    '<yields...>',
    'the expected yields before that cut: S,B for the two classes, or SAMPLE=N for each of some samples or groups',
    {
      repeated: true,
      // S,B is one word, and files may follow it.
      takesMore: (text) => text.includes('='),
      parse(text): { sample?: Pair<number>; classes?: Evaluation['expected'] } {
        const sample = parseSampleValue(text);
        if (isYield(sample[1])) return { sample };
        const yields = text.split(',').map((word) => (word === '' ? null : Number(word)));
        if (text !== ',' && yields.length === 2 && yields.every((value) => value === null || isYield(value)))
          return { classes: { signal: yields[0], background: yields[1] } };
        throw new InvalidValue('It must be two positive numbers, such as 50,12000, or SAMPLE=N.');
      },
      print({ analysis }) {
        const { expected, sampleYields } = analysis.evaluation;
        const classes = [expected?.signal, expected?.background];
        const samples = printSampleValues(
          sampleYields,
          analysis.groupBy === null ? evaluatedNames(analysis).simulated : Object.keys(sampleYields),
        );
        return classes.some(Boolean) ? [classes.join(), ...samples] : samples;
      },
    },
  ),
  systematic: flag('<x>', 'the relative systematic uncertainty on the background', {
    parse: numberBetween(0, 10),
    print: ({ analysis }) => analysis.evaluation.systematic || null,
  }),
  fitEdges: flag('<scores>', "the inner edges of the fit's bins, such as 0.2,0.6,0.9 (default: automatic)", {
    parse: parseEdges,
    print: ({ analysis: { evaluation } }) => evaluation.fitEdges && (evaluation.fitEdges.join() || 'none'),
  }),
  unblind: {
    help: 'compare signal-like data with the simulation too',
    print: ({ analysis }) => analysis.evaluation.unblinded,
  },
} as const satisfies Flags;
export type EvaluationFlags = ValuesOf<typeof evaluationFlags>;

/** Finding the best significance costs a cross-validation, so it is the default only where yields are given. */
export function evaluationOf(flags: EvaluationFlags): Partial<Evaluation> {
  const { expected } = flags;
  return {
    workingPoint: flags.cutAt ?? (expected ? { kind: 'auto' } : { kind: 'score', score: 0.5 }),
    points: flags.point?.map(([name, at]) => ({ name, at })),
    signalCuts: Object.fromEntries(flags.cutFor ?? []),
    signal: flags.forSignal,
    expected: expected?.findLast(({ classes }) => classes)?.classes,
    sampleYields: Object.fromEntries(expected?.flatMap(({ sample }) => (sample ? [sample] : [])) ?? []),
    systematic: flags.systematic,
    fitEdges: flags.fitEdges,
    unblinded: flags.unblind,
  };
}

export const fitFlags = {
  workspace: flag('<file>', 'write the binned fit as a pyhf workspace', { file: 'output' }),
  datacard: flag('<file>', 'write the binned fit as a Combine datacard, with its shapes', { file: 'output' }),
} as const satisfies Flags;
export type FitFlags = ValuesOf<typeof fitFlags>;

export const outputFlags = {
  out: flag('<file>', 'save the model', { file: 'output' }),
  report: flag('<file>', 'write the report, as one HTML file', { file: 'output' }),
  plotLabel: flag('<part=text...>', `the label on its plots: ${LABEL_PARTS.join('=, ')}=`, {
    repeated: true,
    parse(text, spelling) {
      const pair = parsePair(text, spelling);
      if (LABEL_PARTS.some((part) => part === pair[0])) return pair;
      throw new InvalidValue(`Its parts are ${listed([...LABEL_PARTS])}.`);
    },
    print: ({ analysis: { figures } }) =>
      LABEL_PARTS.flatMap((part) => (figures[part] === '' ? [] : `${part}=${figures[part]}`)),
  }),
  plotTitle: flag('<column=text...>', "a column's title in them, such as 'HT=H_{T} [GeV]'", {
    repeated: true,
    parse: parsePair,
    print: ({ analysis, events }) =>
      [...(events?.features ?? []), ...(events?.spectators ?? [])]
        .filter((column) => axisTitle(analysis, column) !== column)
        .map((column) => `${column}=${axisTitle(analysis, column)}`),
  }),
  results: flag('<file>', 'write a ROOT file with the events, their scores and histograms for a fit', {
    file: 'output',
  }),
  resultsBins: flag('<n>', `the bins of those histograms (default: ${RESULTS_BINS})`, {
    parse: integerBetween(1, 10_000),
  }),
  resultsWith: {
    ...designFlag,
    help: 'another model whose scores go in that file, as --design states one',
    repeated: true,
    print: ({ options }) =>
      (options.resultsWith as StatedModel[] | undefined)?.map((it) => JSON.stringify(it)),
  },
  ...fitFlags,
} as const satisfies Flags;
export type OutputFlags = ValuesOf<typeof outputFlags>;
