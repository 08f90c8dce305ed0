// npm run bench -- [ROW…] [--threads N] [--ours] [--list]. With --ours the peers are not run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { instructionSet } from '../../src-main/kernels/addon.ts';
import { setThreads, threadCount } from '../../src-main/kernels/threads.ts';
import type { Measurement, Row } from './row.ts';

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

function print({ name, seconds, auc, note }: Measurement, ourSeconds?: number): void {
  const cells = [
    name.padEnd(26),
    `${seconds.toFixed(3)} s`.padStart(10),
    (ourSeconds ? `${(seconds / ourSeconds).toFixed(2)}×` : '').padStart(8),
    auc === undefined ? '' : `AUC ${auc.toFixed(4)}`,
    note ?? '',
  ];
  console.log(`  ${cells.join('  ').trimEnd()}`);
}

async function run(row: Row): Promise<void> {
  console.log(`\n${row.name}: ${row.title}`);
  const ours = await row.ours();
  print({ name: 'Separatrix', ...ours });
  if (flags.ours) return;
  const peers = await row.peers();
  if (peers.length === 0) return console.log('  Its peer is not installed.');
  for (const peer of peers) print(peer, ours.seconds);
  const ratio = Math.min(...peers.map((peer) => peer.seconds)) / ours.seconds;
  console.log(
    `  ${ratio.toFixed(2)}× the fastest peer: ${ratio >= row.target ? 'meets' : 'MISSES'} ${row.target}×`,
  );
}

const chosen = names.length > 0 ? names.flatMap(rowsNamed) : known;
if (flags.list) {
  for (const { name, title } of chosen) console.log(`${name.padEnd(24)}${title}`);
} else {
  if (flags.threads) setThreads(Number(flags.threads));
  console.log(`${cpus()[0].model}, ${threadCount()} threads, ${instructionSet}`);
  for (const row of chosen) await run(row);
}
