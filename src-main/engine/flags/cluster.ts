import {
  type Cluster,
  type ClusterInput,
  CLUSTER_RANGES,
  clusterSchema,
  schedulerNames,
} from '../../contract/cluster.ts';
import { InputError, parseInput } from '../../contract/errors.ts';
import { type Action, flag, type Flags, integerBetween, numberBetween, type ValuesOf } from './flag.ts';

const printed =
  (name: keyof Cluster) =>
  ({ options }: Action): string | number | undefined =>
    (options.cluster as ClusterInput | undefined)?.[name];

const ranged = (name: keyof typeof CLUSTER_RANGES, parser: typeof numberBetween) =>
  ({ parse: parser(CLUSTER_RANGES[name][0], CLUSTER_RANGES[name][1]), print: printed(name) }) as const;

export const clusterFlags = {
  cluster: flag('<scheduler>', 'do the work as batch jobs', {
    choices: schedulerNames,
    print: printed('scheduler'),
  }),
  clusterQueue: flag('<name>', "Slurm's partition, or HTCondor's JobFlavour", { print: printed('queue') }),
  clusterAccount: flag('<name>', 'the account, or accounting group, to charge', {
    print: printed('account'),
  }),
  clusterMinutes: flag('<n>', "each job's time limit", ranged('minutes', integerBetween)),
  clusterMemory: flag('<GB>', "each job's memory", ranged('memory', numberBetween)),
  clusterCores: flag('<n>', "each job's cores (default: 1)", ranged('cores', integerBetween)),
  clusterJobs: flag('<n>', 'the most jobs in an array (default: 50)', ranged('jobs', integerBetween)),
  clusterWait: flag(
    '<minutes>',
    'how long jobs may wait to start before they are sent again (default: 720)',
    ranged('wait', numberBetween),
  ),
} as const satisfies Flags;

/** For a command that is made of trials. */
export const placementFlags = {
  ...clusterFlags,
  clusterFolder: flag('<folder>', 'one that the nodes share (default: ~/separatrix-jobs)', {
    print: printed('folder'),
  }),
  pack: flag('<folder>', 'run nothing, but write a folder for the submit command on another computer'),
  collect: flag('<folder>', 'take the trials from a packed folder that has been submitted'),
} as const satisfies Flags;
export type PlacementFlags = ValuesOf<typeof placementFlags>;

export function clusterOf(flags: PlacementFlags): Cluster | undefined {
  const settings = {
    queue: flags.clusterQueue,
    account: flags.clusterAccount,
    minutes: flags.clusterMinutes,
    memory: flags.clusterMemory,
    cores: flags.clusterCores,
    jobs: flags.clusterJobs,
    wait: flags.clusterWait,
    folder: flags.clusterFolder,
  };
  if (flags.cluster) return parseInput(clusterSchema, { ...settings, scheduler: flags.cluster }, '--cluster');
  const [stray] = Object.entries(settings).find(([, value]) => value !== undefined) ?? [];
  if (stray) throw new InputError(`--cluster-${stray} needs --cluster, to name the scheduler.`);
  return undefined;
}
