import { pairs, sum } from 'd3';
import type { ByClass, Sums } from '../../src-main/contract/histogram.ts';
import { boundedShare, totalOf } from '../../src-main/statistics/cuts.ts';
import type { RocBand } from '../../src-main/contract/performance.ts';
import type { Axis, Point } from '../marks/plot.ts';

interface RocForm {
  title: string;
  x: Partial<Axis>;
  y: Partial<Axis>;
  /** Whether it depends on the expected yields, and not on the shapes alone. */
  usesYields?: true;
  /** A cut's place, from both efficiencies and the background's weight over the signal's. */
  place(signal: number, background: number, imbalance: number): Point;
}

// A near-perfect curve runs along the edge, where the frame would hide it.
const unit = (label: string): Axis => ({ label, domain: [0, 1.02] });
const signalAxis = unit('Signal efficiency');

export const ROC_FORMS: RocForm[] = [
  {
    title: 'Rejection',
    x: signalAxis,
    y: { label: 'Background rejection', domain: [0, 1.04] },
    place: (signal, background) => ({ x: signal, y: 1 - background }),
  },
  {
    title: 'TPR against FPR',
    x: { label: 'Background efficiency (FPR)', domain: [-0.02, 1] },
    y: { label: 'Signal efficiency (TPR)', domain: [0, 1.04] },
    place: (signal, background) => ({ x: background, y: signal }),
  },
  {
    title: '1/ε, logarithmic',
    x: signalAxis,
    y: { label: '1 / background efficiency', log: true },
    place: (signal, background) => ({ x: signal, y: background > 0 ? 1 / background : NaN }),
  },
  {
    title: 'Precision and recall',
    usesYields: true,
    x: unit('Recall (signal efficiency)'),
    y: { label: 'Precision (purity)', domain: [0, 1.04] },
    place: (signal, background, imbalance) => ({ x: signal, y: signal / (signal + background * imbalance) }),
  },
];

const imbalanceOf = ({ signal, background }: ByClass<Sums>): number =>
  totalOf(background.weight) / totalOf(signal.weight);

/** One point for each cut of the table. */
export function rocPoints(form: RocForm, table: ByClass<Sums>): Point[] {
  const [signal, background] = [table.signal.weight, table.background.weight];
  const imbalance = imbalanceOf(table);
  return signal.map((weight, cut) =>
    form.place(
      boundedShare(weight, totalOf(signal)),
      boundedShare(background[cut], totalOf(background)),
      imbalance,
    ),
  );
}

/** The area under the table's curve, which its hundreds of cuts give to about three decimals. */
export function tableAuc(table: ByClass<Sums>): number {
  return sum(pairs(rocPoints(ROC_FORMS[0], table), (a, b) => ((b.x - a.x) * (a.y + b.y)) / 2));
}

/** A band's outline: out along its lower edge and back along its upper one. */
export function bandOutline(form: RocForm, band: RocBand, table: ByClass<Sums>): Point[] {
  const imbalance = imbalanceOf(table);
  const edge = (efficiencies: number[]): Point[] =>
    efficiencies.map((signal, index) => form.place(signal, band.backgroundRates[index], imbalance));
  return [...edge(band.low), ...edge(band.high).reverse()].filter(({ x, y }) => Number.isFinite(x + y));
}
