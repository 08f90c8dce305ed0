import { join } from 'node:path';
import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { cutIndex, efficiencyAt } from '../../../src-main/statistics/cuts.ts';
import { asimovSignificance, outcomeAt } from '../../../src-main/statistics/significance.ts';
import { hypotheses } from '../../../src-main/statistics/yields.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();

function sample(name, count, expected, shift, seed) {
  const row = ({ normal }) => ({ x: normal() + shift, y: normal() + shift, weight: expected / count });
  return writeEvents(join(folder, `${name}.csv`), count, row, seed);
}

// Both backgrounds have one shape, so the plentiful one's efficiency gives the true b at any cut.
test.each(range(20))(
  'a thinly simulated background never inflates Z, nor loses the signal: toy %i',
  async (toy) => {
    const engine = await engineWith();
    await engine.api.openFiles({ paths: [sample('higgs', 5000, 50, 1.5, 3 * toy)], role: 'signal' });
    await engine.api.openFiles({
      paths: [sample('plentiful', 30_000, 500, 0, 3 * toy + 1), sample('thin', 300, 20_000, 0, 3 * toy + 2)],
      role: 'background',
    });
    const { id, result } = await engine.runs.complete('train', {});
    const { cuts } = result.test;
    const [hypothesis] = hypotheses(cuts, engine.state.analysis.evaluation);
    const plentiful = cuts.samples.find(({ name }) => name === 'plentiful');
    const at = (index) => {
      const outcome = outcomeAt(hypothesis, index, 0);
      const b = 20_500 * efficiencyAt(plentiful, index).value;
      return { ...outcome, truth: b > 0 ? asimovSignificance(outcome.signal.value, b, 0) : Infinity };
    };

    const chosen = at(cutIndex(cuts, (await engine.api.chosenCut({ id })).score));
    expect(chosen.signalEfficiency.value).toBeGreaterThan(0.5);
    // With no cut the true Z is 0.35.
    expect(chosen.truth).toBeGreaterThan(0.6);
    expect(Math.abs(Math.log(chosen.significanceWithoutMcError / chosen.truth))).toBeLessThan(Math.log(2));
    expect(cuts.margins.map((_, index) => at(index)).filter((cut) => cut.significance > cut.truth)).toEqual(
      [],
    );
  },
);
