// Work that is handed to a batch system. Where a run is done is no part of its request, as it changes no result.
import { z } from 'zod';
import { call, nothing, path } from './calls.ts';

export const SCHEDULERS = { slurm: 'Slurm', htcondor: 'HTCondor' };
export type SchedulerName = keyof typeof SCHEDULERS;
export const schedulerNames = Object.keys(SCHEDULERS) as SchedulerName[];

/** Slurm's default `MaxArraySize` allows no more. */
export const MAX_JOBS = 1000;

/** The least and the most of each number among the settings. */
export const CLUSTER_RANGES = {
  minutes: [1, 100_000],
  memory: [0.1, 10_000],
  cores: [1, 1024],
  jobs: [1, MAX_JOBS],
  wait: [0.01, 100_000],
} as const;

const inRange = (name: keyof typeof CLUSTER_RANGES): z.ZodNumber =>
  z.number().min(CLUSTER_RANGES[name][0]).max(CLUSTER_RANGES[name][1]);

const line = z.string().regex(/^\P{Cc}{1,200}$/u, 'It must be one line of at most 200 characters.');

/** What is left out is the scheduler's to choose. None of these can name a program, as a session may bring them. */
export const clusterSchema = z.object({
  scheduler: z.enum(schedulerNames),
  queue: line.optional(),
  account: line.optional(),
  /** A job's limits, in minutes, gigabytes and cores. */
  minutes: inRange('minutes').int().optional(),
  memory: inRange('memory').optional(),
  cores: inRange('cores').int().default(1),
  /** The most jobs in an array. Where there is more work, each does several pieces in turn. */
  jobs: inRange('jobs').int().default(50),
  /** The minutes for which none of an array's jobs may run, before they count as never starting. */
  wait: inRange('wait').default(720),
  /** One that the nodes share with this computer. */
  folder: path.optional(),
});
export type Cluster = z.output<typeof clusterSchema>;
export type ClusterInput = z.input<typeof clusterSchema>;

/** The kinds of run whose trials can be done elsewhere. */
export const BATCH_KINDS = ['crossValidate', 'tune', 'select'] as const;
export type BatchKind = (typeof BATCH_KINDS)[number];

/** A run's trials are sent to a cluster, or have come back in a folder that was packed for the request `id`. */
export type Placement = { cluster: Cluster } | { collect: string; id: string };

/** One piece of work for a job: the trials that share a fit, or a file to score. */
export interface BatchOrder<Work = unknown> {
  /** A hash of all that decides the answer, and the name of its files. */
  key: string;
  /** It names the piece if that is lost. */
  title: string;
  work: Work;
}

export const clusterCalls = {
  /** Those whose submit command is on the path. */
  schedulers: call<SchedulerName[]>()(nothing),
  /** Writes a folder with all that `separatrix submit` needs to do the run's trials on another computer. */
  packRun: call()(z.object({ kind: z.enum(BATCH_KINDS), options: z.unknown(), folder: path })),
};
