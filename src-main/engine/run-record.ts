import { z } from 'zod';
import type { Analysis } from '../contract/analysis.ts';
import { fromFailure, InputError, parseInput } from '../contract/errors.ts';
import {
  type InputOf,
  type ModelKind,
  type PointOf,
  type ResultOf,
  type Run,
  runKinds,
  type RunName,
} from '../contract/runs/index.ts';
import { designIn, type RunKind, type RunRequest } from '../contract/runs/kind.ts';
import { readText } from '../formats/versioned-json.ts';
import { resultPath } from '../jobs/runs/model-folder.ts';

export const kinds = runKinds as Record<RunName, RunKind<z.ZodType, unknown, unknown, unknown>>;

export interface Plan<Input = unknown> {
  id: string;
  /** The hash of its request. It is the ID too, except for a run that an older program named, where it is worked out anew. */
  key?: string;
  /** That of its kind when it was ordered. */
  version: number;
  /** As it stood when the run was ordered. */
  analysis: Analysis;
  request: RunRequest<Input>;
  used: RunRecord[];
  /** The fingerprints of the analysis's files then. */
  sources: string;
}

export interface RunRecord<K extends RunName = RunName>
  extends Plan<InputOf<K>>, Omit<Run<K>, 'stale' | 'canRefit'> {
  folder: string;
  points: PointOf<K>[];
  readonly result: Promise<ResultOf<K>>;
}

/** A run as it is known before it starts. */
export type Ordered = Plan & Pick<RunRecord, 'kind' | 'options' | 'folder'>;

export const isKind = <K extends RunName>(run: { kind: RunName }, kind: K): run is RunRecord<K> =>
  run.kind === kind;

export const makesModel = (run: RunRecord): run is RunRecord<ModelKind> =>
  kinds[run.kind].makesModel !== undefined;

export function requireModel(run: RunRecord): RunRecord<ModelKind> {
  if (!makesModel(run)) throw new InputError(`Run ${run.id} made no model.`);
  return run;
}

export const canRefit = (run: RunRecord): boolean => makesModel(run) && designIn(run.request) !== undefined;

type Saved = Plan & Pick<RunRecord, 'kind' | 'failure' | 'folder'> & { options: unknown; points: unknown[] };

/** The IDs of the runs that it builds on. */
export function basesOf({ kind, options, used }: RunRecord): string[] {
  const basis = kinds[kind].basis?.(options);
  return [...new Set([...used.map(({ id }) => id), ...(basis === undefined ? [] : [basis])])];
}

/** Options that name other runs in the place of those that they named. */
export const withIds = (options: unknown, newIds: ReadonlyMap<unknown, string>): unknown =>
  JSON.parse(JSON.stringify(options), (_, value: unknown) => newIds.get(value) ?? value);

const list = z.array(z.unknown());
const sums = z.object({ rows: list, weight: list, weightSquared: list });
const cuts = z.object({ margins: list, signal: sums, background: sums, samples: z.array(sums) });
/** The parts of a model's result that the engine itself computes with. */
const outline = z.union([
  z.object({ features: list, train: z.object({ cuts }), test: z.object({ cuts }).nullable() }),
  z.object({ features: list, target: z.object({}), train: z.object({}), test: z.object({}).nullable() }),
]);

/** A run from the saved session `name`. Its result is read when it is first wanted. */
export function restoredRun(saved: Saved, name: string): RunRecord {
  const read = async (): Promise<unknown> => {
    if (saved.failure) throw fromFailure(saved.failure);
    try {
      const stored: unknown = JSON.parse(await readText(resultPath(saved.folder)));
      if (kinds[saved.kind].makesModel) outline.parse(stored);
      return stored;
    } catch {
      throw new InputError(`A result in ${name} is damaged.`);
    }
  };
  let result: Promise<unknown> | undefined;
  return {
    ...saved,
    options: parseInput(kinds[saved.kind].options, saved.options, `${name} is damaged`),
    state: saved.failure ? 'failed' : 'done',
    get result() {
      return (result ??= read());
    },
  } as RunRecord;
}
