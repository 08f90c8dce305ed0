import { writeFileSync } from 'node:fs';
import type { SignalWeighting } from '../contract/design.ts';
import type { Report } from '../contract/progress.ts';
import type { RunFamily, RunName } from '../contract/runs/index.ts';
import type { Part } from '../contract/runs/kind.ts';
import { twoSided } from '../frames/classes.ts';
import { type FrameFiles, loadFrame, type VariedFiles } from '../frames/files.ts';
import type { Frame } from '../frames/frame.ts';
import { openFrame } from '../frames/portable.ts';
import { withSignalWeights } from '../learners/balance.ts';
import { withHypotheses } from '../learners/hypotheses.ts';
import type { TrialFolder } from './cluster/trials.ts';
import type { RunContext, Surroundings } from './runs/context.ts';
import { resultPath } from './runs/model-folder.ts';

/** A family's code is loaded when the first of its runs is ordered. */
const families = {
  models: () => import('./runs/models.ts'),
  refits: () => import('./runs/refits.ts'),
  studies: () => import('./runs/studies.ts'),
  fit: () => import('./runs/fit.ts'),
  routing: () => import('./runs/routing.ts'),
  reweight: () => import('./runs/reweight.ts'),
  features: () => import('./runs/features.ts'),
} satisfies Record<RunFamily, unknown>;

/** A packed run's frames are in folders of their own. */
type StoredFrame = FrameFiles | { portable: string };

export interface RunJob extends Surroundings {
  family: RunFamily;
  kind: RunName;
  input: unknown;
  weights: SignalWeighting;
  frames: Partial<Record<Part, StoredFrame>>;
  keepsClasses?: boolean;
  varied: VariedFiles[];
  trials?: TrialFolder;
}

export async function executeRun(
  { family, kind, input, weights, frames: files, keepsClasses, varied, trials, ...rest }: RunJob,
  report: Report,
): Promise<unknown> {
  const code: Record<string, (input: never, context: RunContext) => unknown> = (await families[family]())
    .code;
  const load = (own: StoredFrame): Frame => {
    const frame = 'portable' in own ? openFrame(own.portable) : loadFrame(own);
    return keepsClasses ? frame : twoSided(frame);
  };
  const frames = Object.fromEntries(Object.entries(files).map(([part, frame]) => [part, load(frame)]));
  const training = withHypotheses(withSignalWeights(frames.train, weights), weights.parameter);
  const result = await code[kind](input as never, {
    ...rest,
    frames: frames as Record<Part, Frame>,
    training,
    varied: varied.map(({ frames: own, ...variation }) => ({
      ...variation,
      frame: (part) => load(own[part] as FrameFiles),
    })),
    report,
    delegate: trials && (await import('./cluster/trials.ts')).delegated.bind(null, trials, report),
  });
  writeFileSync(resultPath(rest.folder), JSON.stringify(result));
  return result;
}
