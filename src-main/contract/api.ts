import { z } from 'zod';
import { type Analysis, analysisSchema } from './analysis.ts';
import type { AutoState } from './auto.ts';
import { byId, call, type CallsOf, nothing, path } from './calls.ts';
import { clusterCalls, clusterSchema } from './cluster.ts';
import { dataCalls } from './data/calls.ts';
import { exportCalls } from './exports.ts';
import { fitCalls } from './fit.ts';
import { modelCalls } from './models.ts';
import type { PackedCorrelations } from './packed-correlations.ts';
import { type Run, runKinds, type RunName } from './runs/index.ts';
import { sessionCalls, type SessionState } from './session.ts';
import type { Method } from './settings.ts';

export interface JobStatus {
  /** A run's job has the run's ID. */
  id: string;
  title: string;
  queued: boolean;
  fraction: number | null;
  message: string;
  secondsLeft: number | null;
}

export interface EngineState {
  /** Rises with each change, so that the window can drop a state that arrives late. */
  revision: number;
  analysis: Analysis;
  canUndo: boolean;
  canRedo: boolean;
  /** Whether each would show data that are blinded now. */
  unblinds: Record<'undo' | 'redo', boolean>;
  /** Oldest first. */
  runs: Run[];
  auto: AutoState;
  session: SessionState;
}

/** Sent on `GET /api/events`. A new listener first gets the state, the jobs and the running jobs' points. */
export type EngineEvent =
  | { type: 'state'; state: EngineState }
  | { type: 'jobs'; jobs: JobStatus[] }
  /** The run's live points from index `from` on. */
  | { type: 'points'; run: string; from: number; points: unknown[] };

export interface FolderListing {
  path: string;
  parent: string | null;
  entries: { name: string; path: string; folder: boolean; bytes: number }[];
}

const runNames = Object.keys(runKinds) as RunName[];
const order = z.object({ kind: z.enum(runNames), options: z.unknown() });

/** A step that would unblind the data is refused without `unblind`. */
const historyStep = z.object({ unblind: z.boolean().optional() });

const engineCalls = {
  /** Replaces the given parts of the analysis as one undoable step, or refuses and changes nothing. */
  edit: call<EngineState>()(z.object({ edit: z.partialRecord(analysisSchema.keyof(), z.unknown()) })),
  /** For whoever cannot wait for the event that follows an edit. */
  state: call<EngineState>()(nothing),
  undo: call<EngineState>()(historyStep),
  redo: call<EngineState>()(historyStep),
  selectors: call<Method[]>()(nothing),
  /** Answers at once. A request that has already run gives that run. */
  startRun: call<Run>()(order.extend({ cluster: clusterSchema.optional() })),
  /** Orders the run that a packed folder was written for, with the trials that have come back in it. */
  collectRun: call<Run>()(z.object({ folder: path })),
  /** Orders a stale run again on today's events, after the stale models that it builds on. */
  repeatRun: call<Run>()(byId),
  /** Waits for the run to end. */
  runResult: call<unknown>()(byId),
  /** The result of a `correlate` run. */
  packedCorrelations: call<PackedCorrelations>()(byId),
  cancelJob: call()(byId),
  /** The command that does the same, quoted for the user's shell. */
  commandLine: call<string>()(
    order.extend({ kind: z.enum([...runNames, 'auto', 'inspect', 'convert', 'outputs', 'export', 'apply']) }),
  ),
  /** Runs each diagnostic that the model `id` still lacks. `beside` names the models to compare it with, by default the current ones. */
  writeReport: call()(z.object({ id: z.string(), path, beside: z.array(z.string()).optional() })),
  /** For the browser shell's file chooser. Null is the working folder. */
  listFolder: call<FolderListing>()(z.object({ path: z.string().nullable() })),
};

/** Each is served as `POST /api/<name>`, with JSON both ways. An error answers with a `Failure`. */
export const calls = {
  ...engineCalls,
  ...sessionCalls,
  ...dataCalls,
  ...modelCalls,
  ...exportCalls,
  ...fitCalls,
  ...clusterCalls,
};
export type Api = CallsOf<typeof calls>;
