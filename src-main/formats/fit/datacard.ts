// A fit as a datacard for Combine's binned shape analysis, with the histograms that it names.
import { max, sum, transpose } from 'd3-array';
import type { Channel } from '../../contract/fit.ts';
import type { HistogramData } from '../../io/root/write/histogram.ts';
import { nuisancesOf } from '../../statistics/fit/likelihood.ts';
import { identifiers } from './names.ts';

const CHANNEL = 'score';
const DATA = 'data_obs';
/** The first words of other lines, and Combine's own parameters. */
const KEYWORDS = [
  'imax',
  'jmax',
  'kmax',
  'shapes',
  'bin',
  'observation',
  'process',
  'rate',
  'nuisance',
  CHANNEL,
  'r',
  'MH',
];
const RULE = '-'.repeat(40);

export interface Observation {
  edges: number[];
  counts: number[];
  /** Otherwise the counts are the expected background. */
  isData: boolean;
}

const rounded = (value: number): number => Number(value.toPrecision(9));

function aligned(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map(String));
  const widths = transpose<string>(cells).map((column) => max(column, ({ length }) => length) ?? 0);
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join('  ')
      .trimEnd(),
  );
}

/** `shapesFile` is the name of the ROOT file beside the card. */
export function datacardOf(
  channel: Channel,
  { edges, counts, isData }: Observation,
  shapesFile: string,
): { text: string; histograms: HistogramData[] } {
  const processes = [...channel.signals, ...channel.backgrounds];
  const names = identifiers(
    processes.map(({ name }) => name),
    [DATA],
  );
  const nuisances = nuisancesOf(channel);
  const parameters = identifiers(nuisances, KEYWORDS);

  const histogram = (name: string, weight: number[], weightSquared = weight.map(() => 0)): HistogramData => ({
    ...{ name, title: name, axisTitle: 'Score', low: 0, high: 1, edges },
    ...{ rows: weight, weight, weightSquared },
  });
  const histograms = [
    histogram(DATA, counts, counts),
    ...processes.map(({ yields, variances }, at) => histogram(names[at], yields, variances)),
  ];

  const systematics = nuisances.map((nuisance, index) => {
    const shifts = processes.map((process) => process.shifts.find((shift) => shift.nuisance === nuisance));
    if (!shifts.some((shift) => shift?.shapes))
      return [
        parameters[index],
        'lnN',
        ...shifts.map((shift) => shift?.factors.map(rounded).join('/') ?? '-'),
      ];
    // Combine takes each of these apart into a shape and a normalisation again.
    shifts.forEach((shift, at) =>
      shift?.factors.forEach((factor, side) => {
        const yields = (shift.shapes?.[side] ?? processes[at].yields).map((value) => value * factor);
        histograms.push(histogram(`${names[at]}__${parameters[index]}${side ? 'Up' : 'Down'}`, yields));
      }),
    );
    return [parameters[index], 'shape', ...shifts.map((shift) => (shift ? 1 : '-'))];
  });

  const lines = [
    "# A fit to a classifier's score, written by Separatrix.",
    ...(isData ? [] : [`# ${DATA} is the expected background, and holds no data.`]),
    'imax 1',
    `jmax ${processes.length - 1}`,
    `kmax ${nuisances.length}`,
    RULE,
    `shapes * * ${shapesFile} $PROCESS $PROCESS__$SYSTEMATIC`,
    RULE,
    `bin ${CHANNEL}`,
    `observation ${rounded(sum(counts))}`,
    RULE,
    ...aligned([
      ['bin', '', ...names.map(() => CHANNEL)],
      ['process', '', ...names],
      // Signals have the numbers up to 0.
      ['process', '', ...names.map((_, at) => at + 1 - channel.signals.length)],
      ['rate', '', ...processes.map(({ yields }) => rounded(sum(yields)))],
      ...systematics,
    ]).toSpliced(4, 0, RULE),
    `${CHANNEL} autoMCStats 0`,
  ];
  return { text: `${lines.join('\n')}\n`, histograms };
}
