import { join } from 'node:path';
import { max } from 'd3-array';
import { expect, test } from 'vitest';
import { loadFrame } from '../../src-main/frames/files.ts';
import { engineWith } from '../support/engine.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { hasRoot, runMacro } from '../support/root-peer.ts';

const path = realFile('flavour/RD_distribution.root');

test.skipIf(!hasRoot || !hasRealData).each([
  ['gaussian', 'exponential', null],
  ['crystal-ball', 'exponential', [4.9, 5.8]],
  ['gaussian', 'linear', [5.2, 5.6]],
])(
  "the shapes %s and %s give RooFit's parameters and RooStats's sWeights",
  async (peak, continuum, range) => {
    const engine = await engineWith(path);
    await engine.api.setFromData({ method: { kind: 'splot', variable: 'm_b', peak, continuum, range } });
    const { low, high, fit } = await engine.api.massView({});
    const { weights } = loadFrame(
      await engine.data.frame(engine.session.analysis, 'labelled', { columns: [] }, {}),
    );

    const printed = runMacro(
      join(import.meta.dirname, 'splot.C'),
      path,
      low,
      high,
      peak !== 'gaussian',
      continuum === 'linear',
    );
    const theirs = JSON.parse(printed.slice(printed.indexOf('{"parameters"')));
    theirs.parameters.forEach(([value, error], at) => {
      expect(Math.abs(fit.parameters[at].value - value)).toBeLessThan(0.05 * error);
      // Ours is the sandwich estimate, which differs from the curvature's where the shapes are not exact.
      expect(fit.parameters[at].error / error).toBeCloseTo(1, 0);
    });
    const sWeights = [0, 1].flatMap((species) => theirs.sWeights.map((own) => own[species]));
    expect(weights).toHaveLength(sWeights.length);
    const largest = max(sWeights, (weight, row) => Math.abs(weight - weights[row]));
    expect(largest).toBeLessThan(0.002);
  },
);
