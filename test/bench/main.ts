// npm run bench -- [ROW…] [--threads N] [--ours] [--list]. With --ours the peers are not run.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { instructionSet } from '../../src-main/kernels/addon.ts';
import { setThreads, threadCount } from '../../src-main/kernels/threads.ts';
import { HEADING, report } from './report.ts';
import type { Row } from './row.ts';

const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { threads: { type: 'string' }, ours: { type: 'boolean' }, list: { type: 'boolean' } },
});
const known = Object.values(import.meta.glob<Row[]>('./rows/*.ts', { eager: true, import: 'rows' })).flat();

function rowsNamed(name: string): Row[] {
  const exact = known.filter((row) => row.name === name);
  const found = exact.length > 0 ? exact : known.filter((row) => row.name.startsWith(name));
  if (found.length > 0) return found;
  console.error(`There is no row "${name}". The rows are: ${known.map((row) => row.name).join(', ')}.`);
  process.exit(2);
}

async function run(row: Row): Promise<string[][]> {
  console.log(`\n${row.name}: ${row.title}`);
  const ours = [await row.ours()].flat();
  const peers = flags.ours ? undefined : await row.peers?.();
  if (peers?.length === 0) console.log('  Its peer is not installed.');
  return ours.map((timing) => report(row, timing, peers?.filter(({ part }) => part === timing.part) ?? []));
}

/** In a new process, as each peer is, since the heap that earlier rows leave slows allocation. */
async function runApart(row: Row): Promise<string[][]> {
  const given = [
    row.name,
    `--threads=${row.oneThread ? 1 : threadCount()}`,
    ...(flags.ours ? ['--ours'] : []),
  ];
  const child = fork(fileURLToPath(import.meta.url), given);
  let cells = [[row.title, 'failed']];
  child.on('message', (sent) => (cells = sent));
  const [status] = await once(child, 'close');
  if (status !== 0) process.exitCode = 1;
  return cells;
}

const chosen = names.length > 0 ? names.flatMap(rowsNamed) : known;
if (flags.threads) setThreads(Number(flags.threads));
if (flags.list) {
  for (const { name, title } of chosen) console.log(`${name.padEnd(24)}${title}`);
} else if (process.send) {
  process.send(await run(chosen[0]), () => process.exit());
} else {
  console.log(`${cpus()[0].model}, ${threadCount()} threads, ${instructionSet}`);
  const summary = [HEADING, HEADING.map(() => '---')];
  for (const row of chosen) summary.push(...(await runApart(row)));
  console.log(`\n${summary.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
