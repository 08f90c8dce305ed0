import { writeFileSync } from 'node:fs';
import type { Report } from '../contract/progress.ts';
import type { Recipe } from '../contract/recipe.ts';
import type { InputOf, PointOf, ResultOf, RunName } from '../contract/runs/index.ts';
import type { Part } from '../contract/runs/kind.ts';
import { type FrameFiles, loadFrame } from '../frames/files.ts';
import type { Frame } from '../frames/frame.ts';
import { runCode } from './runs/index.ts';
import { resultPath } from './runs/model-folder.ts';

interface Surroundings {
  seed: number;
  /** How the frames' columns were made, for a model's file. */
  recipe: Recipe;
  /** The names that `Frame.samples` index. */
  samples: string[];
  /** For the run's own files. It outlives a cancel, so a search can resume from what it stored. */
  folder: string;
  /** The runs that the request `uses`, in order. */
  used: { folder: string; result: unknown }[];
}

export interface RunContext<Point = unknown> extends Surroundings {
  /** Only the parts that the request named. */
  frames: Record<Part, Frame>;
  report: Report<Point>;
}

export type RunCode<K extends RunName> = (
  input: InputOf<K>,
  context: RunContext<PointOf<K>>,
) => ResultOf<K> | Promise<ResultOf<K>>;

export interface RunJob extends Surroundings {
  kind: RunName;
  input: unknown;
  frames: Partial<Record<Part, FrameFiles>>;
}

export async function executeRun(
  { kind, input, frames: files, ...rest }: RunJob,
  report: Report,
): Promise<unknown> {
  const code = await runCode[kind]();
  const frames = Object.fromEntries(Object.entries(files).map(([part, frame]) => [part, loadFrame(frame)]));
  const result = await code(input as never, { ...rest, frames: frames as Record<Part, Frame>, report });
  writeFileSync(resultPath(rest.folder), JSON.stringify(result));
  return result;
}
