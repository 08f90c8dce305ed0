import { type Command, InvalidArgumentError } from 'commander';
import type { WorkingPoint } from '../../contract/evaluation.ts';
import type { Engine } from '../../engine/engine.ts';
import { numberBetween } from './command.ts';

export interface EvaluationFlags {
  cutAt?: WorkingPoint;
  expected?: { signal: number; background: number };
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

function readExpected(text: string): EvaluationFlags['expected'] {
  const yields = text.split(',').map(Number);
  if (yields.length === 2 && yields.every((value) => value > 0 && value < Infinity))
    return { signal: yields[0], background: yields[1] };
  throw new InvalidArgumentError('It must be two positive numbers, such as 50,12000.');
}

export function addEvaluationFlags(command: Command): Command {
  return command
    .option(
      '--cut-at <where>',
      'the cut on the score: a score, "efficiency=X", "significance" or "auto"',
      readWorkingPoint,
    )
    .option('--expected <s,b>', 'the expected signal and background yields before that cut', readExpected)
    .option('--systematic <x>', 'the relative systematic uncertainty on the background', numberBetween(0, 10))
    .option('--sum-signals', 'add the signal samples up, instead of treating them as alternatives')
    .option('--unblind', 'compare signal-like data with the simulation too');
}

/** Finding the best significance costs a cross-validation, so a command does it unasked only if `proposesCut`. */
export async function applyEvaluationFlags(
  engine: Engine,
  flags: EvaluationFlags,
  proposesCut = false,
): Promise<void> {
  const { cutAt, expected, systematic, sumSignals, unblind } = flags;
  const workingPoint = cutAt ?? (proposesCut || expected ? { kind: 'auto' } : { kind: 'score', score: 0.5 });
  await engine.api.edit({
    edit: { evaluation: { workingPoint, expected, systematic, sumSignals, unblinded: unblind } },
  });
}
