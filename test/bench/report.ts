// Compares one of our times with its peers' and its goals.
import { least, max } from 'd3-array';
import type { Measurement, OurTiming, Row } from './row.ts';

export const HEADING = ['Work', 'Separatrix', 'Fastest peer', 'Ratio', 'Our AUC', "Best peer's AUC", 'Goals'];

const AUC_ALLOWANCE = 0.001;

const secondsText = (seconds: number) => `${Number(seconds.toPrecision(3))} s`;

function print({ name, seconds, auc, note }: Measurement, ourSeconds?: number): void {
  const cells = [
    name.padEnd(26),
    secondsText(seconds).padStart(10),
    (ourSeconds ? `${(seconds / ourSeconds).toFixed(2)}×` : '').padStart(8),
    auc === undefined ? '' : `AUC ${auc.toFixed(4)}`,
    note ?? '',
  ];
  console.log(`    ${cells.join('  ').trimEnd()}`);
}

/** Prints the comparison, and returns its cells in the summary. */
export function report(row: Row, ours: OurTiming, peers: Measurement[]): string[] {
  const { part, seconds, auc, target = row.target, limit = row.limit, figures = [] } = ours;
  const fastest = least(peers, (peer) => peer.seconds);
  const ratio = fastest && fastest.seconds / seconds;
  const bestAuc = max(peers, (peer) => peer.auc);
  const goals = [
    ratio && target && { text: `${target}×`, met: ratio >= target },
    limit && { text: secondsText(limit), met: seconds <= limit },
    auc < bestAuc - AUC_ALLOWANCE && { text: `the AUC by ${(bestAuc - auc).toFixed(4)}`, met: false },
    ...figures,
  ].filter(Boolean);
  const verdict = goals.map(({ text, met }) => `${met ? 'meets' : 'MISSES'} ${text}`).join('; ');

  if (part) console.log(`  ${part}`);
  print({ name: 'Separatrix', ...ours });
  for (const peer of peers) print(peer, seconds);
  if (verdict) console.log(`    ${verdict}`);
  return [
    part ? `${row.title}: ${part}` : row.title,
    secondsText(seconds),
    fastest ? `${fastest.name}: ${secondsText(fastest.seconds)}` : '',
    ratio ? `${ratio.toFixed(2)}×` : '',
    auc?.toFixed(4) ?? '',
    bestAuc?.toFixed(4) ?? '',
    verdict,
  ];
}
