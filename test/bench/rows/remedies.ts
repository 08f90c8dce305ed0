import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { addEvent, CELLS, emptySpectrum } from '../../../src-main/statistics/mass/spectrum.ts';
import { fitMass } from '../../../src-main/statistics/mass/splot.ts';
import { fitReweighter } from '../../../src-main/validation/reweighting/fit.ts';
import { candidates, PEAK, pooled, sixVariables, writeCsv } from '../../support/remedy-toys.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { dataFolder } from '../table.ts';

const samples = () => [sixVariables(50_000, 1), sixVariables(50_000, 2, true)];
const masses = () => Float32Array.from(candidates(1_000_000, 1).mass);

function pathOf(name: string): string {
  mkdirSync(dataFolder, { recursive: true });
  return join(dataFolder, name);
}

export const rows: Row[] = [
  {
    name: 'reweighting',
    title: 'Reweighting in five folds, 50,000 to 50,000 × 6',
    target: 2,
    ours() {
      const frame = pooled(...samples());
      const { seconds, result } = timed(() => fitReweighter(frame, 10, { seed: 1, report: () => undefined }));
      const loss = mean(result.margins, (margin, row) =>
        Math.log1p(Math.exp(frame.labels[row] ? -margin : margin)),
      );
      return { seconds, note: `out-of-fold log-loss ${loss.toFixed(4)}` };
    },
    peers: () =>
      pythonPeers('reweighting.py', {
        paths: samples().map((columns, at) => writeCsv(pathOf(`reweighting-${at}.csv`), columns)),
      }),
  },
  {
    name: 'sweights',
    title: 'A mass fit and its sWeights, 1M events',
    target: 2,
    ours() {
      const own = masses();
      const { seconds, result } = timed(() => {
        const spectrum = emptySpectrum([PEAK.low, PEAK.high]);
        for (const mass of own) addEvent(spectrum, mass, 1);
        const [signal] = fitMass(spectrum, { peak: 'gaussian', continuum: 'exponential' }).sWeights;
        return own.reduce((total, mass) => total + signal(mass), 0);
      });
      return { seconds, note: `sum ${result.toFixed(0)}` };
    },
    peers() {
      writeFileSync(pathOf('masses.f32'), masses());
      return pythonPeers('sweights.py', { path: pathOf('masses.f32'), cells: CELLS, ...PEAK });
    },
  },
];
