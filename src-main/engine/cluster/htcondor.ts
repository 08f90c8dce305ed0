import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../contract/errors.ts';
import { ask, type Scheduler, type Sighting, type Submission } from './scheduler.ts';

/** A submit file has no quoting that keeps a macro, the end of a line or its continuation from being read as one. */
function plain(text: string): string {
  if (!/[\p{Cc}$"\\]/u.test(text)) return text;
  throw new InputError(
    `HTCondor cannot be given ${JSON.stringify(text)}, as it holds $, ", \\ or a new line.`,
  );
}

const argument = (word: string): string => `'${plain(word).replaceAll("'", "''")}'`;

export function submitFile({
  name,
  count,
  command: [program, ...words],
  folder,
  cluster,
}: Submission): string {
  const { queue, account, minutes, memory, cores } = cluster;
  // The jobs' files are named from it.
  plain(folder);
  const commands = {
    universe: 'vanilla',
    batch_name: name,
    executable: plain(program),
    arguments: `"${words.map(argument).join(' ')} $(ProcId)"`,
    environment: '"ELECTRON_RUN_AS_NODE=1"',
    error: '$(ProcId).log',
    // The job reads and writes the shared folder by its full path, whether or not the pool calls that shared.
    should_transfer_files: 'IF_NEEDED',
    transfer_executable: 'false',
    transfer_output_files: '""',
    // A job that ended badly would otherwise leave the queue without a word.
    on_exit_hold: 'ExitBySignal || ExitCode =!= 0',
    request_cpus: cores,
    request_memory: memory && Math.ceil(1024 * memory),
    allowed_execute_duration: minutes && 60 * minutes,
    accounting_group: account && plain(account),
    '+JobFlavour': queue && `"${plain(queue)}"`,
  };
  const lines = Object.entries(commands).flatMap(([key, value]) => (value ? `${key} = ${value}\n` : []));
  return `${lines.join('')}queue ${count}\n`;
}

/** By `JobStatus`. The others are running, sending their output or suspended. */
const STATES: Record<string, Sighting['state'] | undefined> = {
  1: 'waiting',
  3: 'failed',
  4: 'done',
  5: 'stuck',
};
const HELD_BY_USER = '1';

export const htcondor: Scheduler = {
  program: 'condor_submit',

  async submit(array) {
    await writeFile(join(array.folder, 'job.sub'), submitFile(array));
    await ask('condor_submit', ['job.sub'], array.folder);
  },

  async look(names) {
    const ours = names.map((name) => `JobBatchName == "${name}"`).join(' || ');
    const attributes = ['JobBatchName', 'ClusterId', 'ProcId', 'JobStatus', 'HoldReasonCode', 'HoldReason'];
    const lines = await ask('condor_q', ['-constraint', ours, '-autoformat:t', ...attributes]);
    return lines.map((line) => {
      const [name, array, index, status, code, why] = line.split('\t');
      const state = STATES[status] ?? 'running';
      return {
        name,
        index: Number(index),
        id: `${array}.${index}`,
        state: state === 'stuck' && code === HELD_BY_USER ? 'waiting' : state,
        reason: state === 'stuck' ? why : state === 'failed' ? 'removed' : '',
      };
    });
  },

  async remove(ids) {
    await ask('condor_rm', ids);
  },
};
