import type { z } from 'zod';
import type { Analysis } from '../analysis.ts';
import { type Design, findNode, nodesOf, type SignalWeighting } from '../design.ts';
import type { TargetKind } from '../target.ts';

/** `labelled` is the training and test events together, `data` the unlabelled ones, and `all` every event. */
export type Part = 'train' | 'test' | 'labelled' | 'data' | 'all';

/** All that a job may see. Its hash, with the events' and the seed, is the run's ID. */
export interface RunRequest<Input> {
  input: Input;
  /** The job gets one frame for each part, with these columns as its features. */
  parts: Part[];
  columns: string[];
  /** These columns, such as spectators, are read too, but are not features. */
  auxiliary?: string[];
  /** The job learns from the training events with these weights, which by default are the physical ones. */
  weights?: SignalWeighting;
  /** The job also gets each of its parts as it is under each of these variations, which are named. */
  variations?: string[];
  /** Its result goes by the frames' `processes`, so a change of groups makes it stale. */
  byProcess?: boolean;
  /** The job constructs formulas, so the planner adds their `ingredients` to its input, and reads them as auxiliary columns. */
  constructs?: boolean;
}

export const columnsRead = ({ columns, auxiliary = [] }: RunRequest<unknown>): string[] => [
  ...columns,
  ...auxiliary,
];

/** The design that a request fits. A model from a file has none, and nor has whatever is built on one. */
export const designIn = ({ input }: RunRequest<unknown>): Design | undefined =>
  (input as { design?: Design } | null)?.design;

/** Whatever learns from a parameter reads the signal's own values of it, and whatever is made flat its variables. */
export function withDesignRead<Input>(request: RunRequest<Input>): RunRequest<Input> {
  const design = designIn(request);
  const parameter = request.weights?.parameter ?? (design && findNode(design, 'parameter'));
  const flats = design ? nodesOf(design, 'flat') : [];
  const read = [...(parameter ? [parameter.name] : []), ...flats.flatMap(({ variables }) => variables ?? [])];
  if (read.length === 0) return request;
  return { ...request, auxiliary: [...new Set([...(request.auxiliary ?? []), ...read])] };
}

/** A kind of computation on frames. `jobs/runs/` holds the code that each kind runs in a child. */
export interface RunKind<Options extends z.ZodType, Input, Result, Point> {
  /** It is raised when the algorithm changes, so that earlier results show as stale. */
  version: number;
  title: string;
  /** A run that takes a moment and feeds a view need not wait behind a long one. Any other may wait for `weights`. */
  lane?: 'short' | 'weights';
  /** Its result is a `ModelResult`, and its folder holds a model, which was either fitted here or read from a file. */
  makesModel?: 'fitted' | 'read';
  /** It takes these as they are. Otherwise it sees several classes as the two sides of their discriminant, and refuses a regression. */
  targets?: readonly TargetKind[];
  options: Options;
  /** The IDs of the runs whose files the job reads, such as trained models. */
  uses?(options: z.output<Options>): string[];
  /** The ID of a run whose events, features and settings stand in for today's, so that a model is studied on its own. */
  basis?(options: z.output<Options>): string | undefined;
  /** This changes the analysis for this run alone. */
  adjust?(analysis: Analysis, options: z.output<Options>): Analysis;
  /** `bases` holds the requests of the runs that it `uses`, or else that of its `basis`. */
  request(analysis: Analysis, options: z.output<Options>, bases: RunRequest<unknown>[]): RunRequest<Input>;
  /** The options that order, on the analysis of `today`, what these ordered `then`. By default the same. */
  repeat?(options: z.output<Options>, then: Analysis, today: Analysis): z.input<Options>;
  /** This carries types only. */
  types?: { result: Result; point: Point };
}

export const EVERY_TARGET = ['multiclass', 'regression'] as const;

/** It is curried, so that the result and live point are named and the rest is inferred. */
export function runKind<Result, Point = never>(): <Options extends z.ZodType, Input>(
  kind: RunKind<Options, Input, Result, Point>,
) => RunKind<Options, Input, Result, Point> {
  return (kind) => kind;
}
