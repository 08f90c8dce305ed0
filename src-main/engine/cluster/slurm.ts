import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import { ask, type Scheduler, type Sighting } from './scheduler.ts';

/** It is the same for every job. The command comes as its arguments, which a shell does not read again. */
const SCRIPT = '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "$@" "$SLURM_ARRAY_TASK_ID"\n';

const FAILED = /^(BOOT_FAIL|CANCELLED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$/;
const WAITING = /^(PENDING|REQUEUE.*|RESV_DEL_HOLD|SPECIAL_EXIT)$/;
/** No wait cures these: the job asks for more than it may ever have, or it could not be launched. */
const HOPELESS =
  /^(BadConstraints|Invalid(Account|QOS)|Partition(TimeLimit|Config)|(Assoc|QOS)Max\w+PerJob(Limit)?|launch.failed.*)$/;

function stateOf(state: string, reason: string): Sighting['state'] {
  if (state === 'COMPLETED') return 'done';
  if (FAILED.test(state)) return 'failed';
  if (!WAITING.test(state)) return 'running';
  return HOPELESS.test(reason) ? 'stuck' : 'waiting';
}

const given = (options: Record<string, string | number | undefined>): string[] =>
  Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));

export const slurm: Scheduler = {
  program: 'sbatch',

  async submit({ name, count, command, folder, cluster }) {
    if (folder.includes('\\'))
      throw new InputError(`Slurm cannot write its logs in ${folder}, as that holds a \\.`);
    await writeFile(join(folder, 'job.sh'), SCRIPT);
    const options = given({
      'job-name': name,
      array: `0-${count - 1}`,
      // A % in the folder's own name would be read as a pattern.
      output: join(folder.replaceAll('%', '%%'), '%a.log'),
      'cpus-per-task': cluster.cores,
      partition: cluster.queue,
      account: cluster.account,
      time: cluster.minutes,
      mem: cluster.memory && `${Math.ceil(1024 * cluster.memory)}M`,
    });
    await ask('sbatch', [...options, 'job.sh', ...command], folder);
  },

  async look(names) {
    const lines = await ask('squeue', [
      ...['--noheader', '--all', '--array', '--states=all', '--format=%j|%K|%i|%T|%r'],
      ...given({ user: process.getuid?.(), name: names.join() }),
    ]);
    return lines.map((line) => {
      const [name, index, id, word, why] = line.split('|');
      const state = stateOf(word, why);
      const reason = state === 'failed' ? word : why === 'None' ? '' : why;
      // Jobs that were cancelled together before they started share one line.
      return { name, index: index === 'N/A' ? null : Number(index), id, state, reason };
    });
  },

  async remove(ids) {
    await ask('scancel', ['--quiet', ...ids]);
  },
};
