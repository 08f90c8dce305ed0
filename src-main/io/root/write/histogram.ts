import { sum } from 'd3-array';
import type { Sums } from '../../../contract/histogram.ts';
import { DEFAULT_STYLE } from './objects.ts';
import type { NewFile } from './new-file.ts';

/** Bins from `low` to `high`, with nothing outside them. */
export interface HistogramData extends Sums {
  name: string;
  title: string;
  axisTitle: string;
  low: number;
  high: number;
  /** All the edges, where the bins are not equal. */
  edges?: number[];
}

/** What ROOT stores where no limit has been set. */
const UNSET = -1111;

const axis = (fName: string, fTitle = '', fNbins = 1, fXmin = 0, fXmax = 1): object => ({
  ...{ fName, fTitle, fNbins, fXmin, fXmax },
  ...{ fNdivisions: 510, fAxisColor: 1, fTickLength: 0.03 },
  ...{ fLabelColor: 1, fLabelFont: 42, fLabelOffset: 0.005, fLabelSize: 0.035 },
  ...{ fTitleColor: 1, fTitleFont: 42, fTitleOffset: 1, fTitleSize: 0.035 },
});

export function writeHistogram(file: NewFile, histogram: HistogramData): Promise<void> {
  const { name, title, axisTitle, low, high, edges, rows, weight, weightSquared } = histogram;
  const centre = (bin: number): number =>
    edges ? (edges[bin] + edges[bin + 1]) / 2 : low + ((bin + 0.5) * (high - low)) / weight.length;
  return file.addObject({
    ...DEFAULT_STYLE,
    className: 'TH1D',
    fName: name,
    fTitle: title,
    fNcells: weight.length + 2,
    fXaxis: { ...axis('xaxis', axisTitle, weight.length, low, high), fXbins: edges },
    fYaxis: axis('yaxis'),
    fZaxis: axis('zaxis'),
    fBarWidth: 1000,
    fEntries: sum(rows),
    fTsumw: sum(weight),
    fTsumw2: sum(weightSquared),
    fTsumwx: sum(weight, (value, bin) => value * centre(bin)),
    fTsumwx2: sum(weight, (value, bin) => value * centre(bin) ** 2),
    fMaximum: UNSET,
    fMinimum: UNSET,
    fStatOverflows: 2, // As the reader's own settings say.
    fSumw2: [0, ...weightSquared, 0],
    fArray: [0, ...weight, 0],
  });
}
