import { InputError } from '../../../contract/errors.ts';
import { clusterOf } from '../../../engine/flags/cluster.ts';
import type { Command } from '../command.ts';

export const submit: Command<'submit'> = async (engine, flags) => {
  const cluster = clusterOf(flags);
  if (!cluster) throw new InputError('Give --cluster slurm or --cluster htcondor.');
  const { submitPacked } = await import('../../../engine/cluster/runs.ts');
  const done = await submitPacked(engine, flags.folder, cluster);
  return {
    json: done,
    text: `All the trials are done. Copy ${done.answers} back into the original folder, and take the results there.`,
  };
};
