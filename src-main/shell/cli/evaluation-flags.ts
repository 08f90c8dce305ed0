import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Analysis, Evaluation, WorkingPoint } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { evaluatedNames } from '../../contract/evaluation.ts';
import { listed } from '../../contract/wording.ts';
import type { Engine } from '../../engine/engine.ts';
import { numberBetween } from './command.ts';

export interface EvaluationFlags {
  cutAt?: WorkingPoint;
  cutFor?: Evaluation['signalCuts'];
  forSignal?: string;
  expected?: Partial<Pick<Evaluation, 'expected' | 'sampleYields'>>;
  systematic?: number;
  sumSignals?: boolean;
  unblind?: boolean;
}

function readWorkingPoint(text: string): WorkingPoint {
  if (text === 'significance' || text === 'auto') return { kind: text };
  const efficiency = /^efficiency=(.*)/.exec(text)?.[1];
  const value = Number(efficiency ?? text);
  if (!(value > 0 && value < 1)) {
    throw new InvalidArgumentError(
      'It must be "auto", "significance", "efficiency=X" or a score X, with X between 0 and 1.',
    );
  }
  return efficiency === undefined
    ? { kind: 'score', score: value }
    : { kind: 'efficiency', efficiency: value };
}

const isYield = (value: number): boolean => value > 0 && value < Infinity;

/** `SAMPLE=X`. A name may hold an equals sign, as in m=300, and a number cannot. */
function readPair(text: string): [sample: string, value: number] {
  const at = text.lastIndexOf('=');
  return at < 1 ? [text, NaN] : [text.slice(0, at), Number(text.slice(at + 1))];
}

function readSignalCut(text: string, earlier: EvaluationFlags['cutFor']): EvaluationFlags['cutFor'] {
  const [signal, score] = readPair(text);
  if (score > 0 && score < 1) return { ...earlier, [signal]: score };
  throw new InvalidArgumentError('It must be SIGNAL=X, with a score X between 0 and 1.');
}

function readExpected(text: string, earlier: EvaluationFlags['expected']): EvaluationFlags['expected'] {
  const [sample, events] = readPair(text);
  if (isYield(events)) return { ...earlier, sampleYields: { ...earlier?.sampleYields, [sample]: events } };
  const yields = text.split(',').map((word) => (word === '' ? null : Number(word)));
  if (text !== ',' && yields.length === 2 && yields.every((value) => value === null || isYield(value)))
    return { ...earlier, expected: { signal: yields[0], background: yields[1] } };
  throw new InvalidArgumentError('It must be two positive numbers, such as 50,12000, or SAMPLE=N.');
}

function expectedOption(): Option {
  const option = new Option(
    '--expected <yields...>',
    'the expected yields before that cut: S,B for the two classes, or SAMPLE=N for each of some samples',
  );
  return option.argParser((text, earlier: EvaluationFlags['expected']) => {
    // S,B is one word, and files may follow it.
    option.variadic = text.includes('=');
    return readExpected(text, earlier);
  });
}

export function addEvaluationFlags(command: Command): Command {
  return command
    .option(
      '--cut-at <where>',
      'the cut on the score: a score, "efficiency=X", "significance" or "auto"',
      readWorkingPoint,
    )
    .option('--cut-for <signal=x>', "one signal's own cut, in place of that", readSignalCut)
    .option('--for-signal <name>', 'the signal whose cut the model carries (default: the first)')
    .addOption(expectedOption())
    .option('--systematic <x>', 'the relative systematic uncertainty on the background', numberBetween(0, 10))
    .option('--unblind', 'compare signal-like data with the simulation too');
}

/** Finding the best significance costs a cross-validation, so a command does it unasked only if `proposesCut`. */
export async function applyEvaluationFlags(
  engine: Engine,
  flags: EvaluationFlags,
  proposesCut = false,
): Promise<void> {
  const { cutAt, cutFor, forSignal, expected, systematic, sumSignals, unblind } = flags;
  const workingPoint = cutAt ?? (proposesCut || expected ? { kind: 'auto' } : { kind: 'score', score: 0.5 });
  await engine.api.edit({
    edit: {
      evaluation: {
        workingPoint,
        signalCuts: cutFor,
        signal: forSignal,
        ...expected,
        systematic,
        sumSignals,
        unblinded: unblind,
      },
    },
  });
}

/** The flags come before the files are read, so the samples that they name are looked for afterwards. */
export function checkNamedSamples(analysis: Analysis): void {
  const check = (flag: string, names: string[], noun: string, known: string[]): void => {
    const unknown = names.find((name) => !known.includes(name));
    if (unknown !== undefined)
      throw new InputError(`${flag} names "${unknown}", which is no ${noun}. Choose from ${listed(known)}.`);
  };
  const { evaluation } = analysis;
  const { signals, simulated } = evaluatedNames(analysis);
  check('--expected', Object.keys(evaluation.sampleYields), 'simulated sample', simulated);
  check('--cut-for', Object.keys(evaluation.signalCuts), 'signal', signals);
  check('--for-signal', evaluation.signal === null ? [] : [evaluation.signal], 'signal', signals);
}
