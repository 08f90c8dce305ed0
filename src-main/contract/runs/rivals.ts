// A rival is a column that holds an existing tagger's output. It is measured on a model's own events.
import type { Performance } from '../performance.ts';
import { counted } from '../wording.ts';
import { runKind } from './kind.ts';
import { type Comparison, ofModel, study } from './studies.ts';

/** The figures that need only the events' order, as a tagger's values need not be scores. */
export type Separation = Pick<
  Performance,
  'auc' | 'aucError' | 'averagePrecision' | 'efficiencies' | 'cuts' | 'band' | 'signalBands'
>;

/** The comparison is the model's AUC minus the rival's, on the test events, or else on the training ones. */
export interface Rival extends Comparison {
  name: string;
  /** The training events decide this. */
  lowIsSignal: boolean;
  /** So many of the compared events have no value. They pass no cut on it. */
  missing: number;
  train: Separation;
  test: Separation | null;
}

export const rivalNotes = ({ lowIsSignal, missing }: Rival): string[] => [
  ...(lowIsSignal ? ['low values mean signal'] : []),
  ...(missing > 0 ? [`missing in ${counted(missing, 'event')}, which no cut on it keeps`] : []),
];

export const rivals = runKind<Rival[]>()({
  ...study,
  version: 1,
  title: 'Measuring the rivals',
  options: ofModel,
  request: ({ rivals: names }) => ({
    input: { names },
    parts: ['train', 'test'],
    columns: [],
    auxiliary: names,
  }),
});
