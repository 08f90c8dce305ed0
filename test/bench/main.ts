// npm run bench -- [ROW…] [--threads N] [--ours] [--list]. With --ours the peers are not run.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { least, max } from 'd3-array';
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

const secondsText = (seconds: number) => `${Number(seconds.toPrecision(3))} s`;

function print({ name, seconds, auc, note }: Measurement, ourSeconds?: number): void {
  const cells = [
    name.padEnd(26),
    secondsText(seconds).padStart(10),
    (ourSeconds ? `${(seconds / ourSeconds).toFixed(2)}×` : '').padStart(8),
    auc === undefined ? '' : `AUC ${auc.toFixed(4)}`,
    note ?? '',
  ];
  console.log(`  ${cells.join('  ').trimEnd()}`);
}

/** Returns the row's cells in the summary. */
async function run(row: Row): Promise<string[]> {
  console.log(`\n${row.name}: ${row.title}`);
  const ours = await row.ours();
  print({ name: 'Separatrix', ...ours });
  const alone = [row.title, secondsText(ours.seconds), '', '', '', ours.auc?.toFixed(4) ?? '', ''];
  if (flags.ours || !row.peers) return alone;
  const peers = await row.peers();
  const fastest = least(peers, ({ seconds }) => seconds);
  if (!fastest) {
    console.log('  Its peer is not installed.');
    return alone;
  }
  for (const peer of peers) print(peer, ours.seconds);
  const ratio = fastest.seconds / ours.seconds;
  const verdict = row.target ? `${ratio >= row.target ? 'meets' : 'MISSES'} ${row.target}×` : 'no target';
  console.log(`  ${ratio.toFixed(2)}× the fastest peer: ${verdict}`);
  return [
    row.title,
    secondsText(ours.seconds),
    `${fastest.name}: ${secondsText(fastest.seconds)}`,
    `${ratio.toFixed(1)}×`,
    verdict,
    ours.auc?.toFixed(4) ?? '',
    max(peers, ({ auc }) => auc)?.toFixed(4) ?? '',
  ];
}

/** One broken row does not cost the others their results. */
function failed(row: Row, error: Error): string[] {
  console.error(`  It failed: ${error.message}`);
  process.exitCode = 1;
  return [row.title, 'failed'];
}

const chosen = names.length > 0 ? names.flatMap(rowsNamed) : known;
if (flags.list) {
  for (const { name, title } of chosen) console.log(`${name.padEnd(24)}${title}`);
} else {
  if (flags.threads) setThreads(Number(flags.threads));
  console.log(`${cpus()[0].model}, ${threadCount()} threads, ${instructionSet}`);
  const heading = ['Work', 'Separatrix', 'Fastest peer', 'Ratio', 'Target', 'Our AUC', "Best peer's AUC"];
  const summary = [heading, heading.map(() => '---')];
  for (const row of chosen) summary.push(await run(row).catch((error) => failed(row, error)));
  console.log(`\n${summary.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
