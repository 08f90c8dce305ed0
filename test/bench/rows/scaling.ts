// How a fit scales with the cores, and with the events.
import { execFileSync } from 'node:child_process';
import { greatest } from 'd3-array';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { rehearse } from '../../support/rehearsal.ts';
import { fitter, FIXED, sizeText } from '../boosting.ts';
import { type OurTiming, type Row, timed } from '../row.ts';
import { type Shape, tables } from '../table.ts';

const CORES = 16;
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

function overCores(shape: Shape): OurTiming {
  const fit = fitter(tables(shape).train.frame(), FIXED);
  const rehearsals = [];
  const { seconds } = timed(() => rehearsals.push(rehearse(CORES, fit)));
  const { serialShare, longestTaskShare, speedUp } = greatest(rehearsals, (run) => run.speedUp);
  return {
    part: sizeText(shape),
    seconds,
    note: `${percent(serialShare)} serial, ${percent(longestTaskShare)} in each loop's longest task, at best ${speedUp.toFixed(1)}× as fast on ${CORES} cores`,
  };
}

/** Each size has a process of its own, whose peak memory includes the table. */
async function overEvents(): Promise<OurTiming[]> {
  const { script } = await import('../lone-fit.ts');
  const runs = [100_000, 1_000_000, 10_000_000].map((events) => {
    const shape = { events, features: 28 };
    tables(shape);
    const given = JSON.stringify({ shape, threads: threadCount() });
    return {
      part: sizeText(shape),
      ...JSON.parse(execFileSync(process.execPath, [script, given], { encoding: 'utf8' })),
    };
  });
  return runs.map((run, index) => {
    const growth = (name: string, field: string, most: number) => {
      const ratio = run[field] / runs[index - 1][field];
      return { text: `${most}× the ${name}, with ${ratio.toFixed(1)}×`, met: ratio <= most };
    };
    const figures = index > 0 ? [growth('time', 'seconds', 12), growth('memory', 'megabytes', 10)] : [];
    return { ...run, note: `${Math.round(run.megabytes)} MB`, figures };
  });
}

export const rows: Row[] = [
  {
    name: 'scaling-cores',
    title: `BDT split for ${CORES} threads, and run on one`,
    ours: () =>
      [
        { events: 1_000_000, features: 28 },
        { events: 200_000, features: 300 },
        { events: 20_000, features: 28 },
      ].map(overCores),
  },
  { name: 'scaling-events', title: 'BDT on ten times the events', ours: overEvents },
];
