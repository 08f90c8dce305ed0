import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import { parseVariation } from '../../src-main/contract/variations.ts';
import { workspaceText } from '../../src-main/formats/fit/workspace.ts';
import { fitSignal } from '../../src-main/statistics/fit/inference.ts';
import { summed } from '../../src-main/statistics/fit/likelihood.ts';
import { cliJson } from '../support/cli.ts';
import { engineWith } from '../support/engine.ts';
import { darkMatterFlags, randomChannel } from '../support/fits.ts';
import { PRODUCTION_VARIATIONS, productionAnalysis, writeProduction } from '../support/production.ts';
import { hasRealData } from '../support/real-data.ts';
import { runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';
import { hasConsumers, program, runPython } from './support.ts';

const folder = scratchFolder();
const MEDIAN = 2;

/** Each case is a workspace, our figures for it, and the places in pyhf's band of five limits to compare. */
function expectPyhfAgrees(cases) {
  const ours = cases.map(([, { limit, limitBand }, places = [MEDIAN]]) =>
    Object.fromEntries(places.map((place) => [place, limitBand.toSpliced(MEDIAN, 0, limit)[place]])),
  );
  const given = JSON.stringify(cases.map(([path], at) => [path, ours[at]]));
  const answers = JSON.parse(runPython('in_pyhf.py', folder, given));
  expect(answers).toHaveLength(cases.length);
  answers.forEach(({ significance, limits }, at) => {
    expect(Math.abs(significance / cases[at][1].significance - 1)).toBeLessThan(0.001);
    for (const [place, limit] of Object.entries(ours[at]))
      expect(Math.abs(limits[place] / limit - 1)).toBeLessThan(0.001);
  });
}

async function fittedProduction() {
  const engine = await engineWith();
  const production = await writeProduction(join(folder, 'production'), {
    processes: 5,
    files: 1,
    events: 1500,
  });
  const variations = PRODUCTION_VARIATIONS.filter((text) => !text.startsWith('unclustDown')).map(
    parseVariation,
  );
  await engine.api.edit({
    edit: { ...productionAnalysis(production), variations, evaluation: { systematic: 0.1 } },
  });
  const { id } = await engine.runs.complete('train', { learner: 'fisher' });
  return { engine, id, fit: await engine.api.binnedFit({ id }) };
}

test.skipIf(!hasConsumers)('pyhf agrees within 0.1% for weak and strong signals, and across the band', () => {
  const shapes = [
    [{ signal: 2 }, [0, 1, 2, 3, 4]],
    [{ signal: 40, size: 0.4 }, [MEDIAN]],
    [{ signal: 900 }, [MEDIAN]],
  ];
  expectPyhfAgrees(
    shapes.map(([shape, places], seed) => {
      const channel = randomChannel(seed, { bins: 4, nuisances: 2, ...shape });
      const [path, fit] = [join(folder, `${seed}.json`), fitSignal(channel)];
      writeFileSync(path, workspaceText(channel, fit, summed(channel.backgrounds)));
      return [path, fit, places];
    }),
  );
});

test.skipIf(!hasConsumers || !hasRealData)('pyhf agrees with the command on each dark-matter signal', () => {
  const { fit } = cliJson('train', ...darkMatterFlags, '--workspace', join(folder, 'dm.json'));
  expect(fit.signals.map(({ name }) => name)).toEqual(['DM_300', 'DM_800']);
  expectPyhfAgrees([
    [join(folder, 'dm.json'), fit.signals[0]],
    [join(folder, 'dm.DM_800.json'), fit.signals[1]],
  ]);
});

test.skipIf(!hasConsumers)(
  "pyhf takes a production's workspace, and ROOT has what its datacard names",
  async () => {
    const { engine, id, fit } = await fittedProduction();
    const [workspace, datacard] = ['production.json', 'my card.txt'].map((name) => join(folder, name));
    await engine.api.writeFit({ id, workspace, datacard });
    expectPyhfAgrees([[workspace, fit.signals[0]]]);

    const lines = readFileSync(datacard, 'utf8')
      .split('\n')
      .map((line) => line.split(/\s+/));
    const row = (word) => lines.find(([first]) => first === word).slice(1);
    const [, , file, nominal, varied] = row('shapes');
    const printed = runMacro(program('read_shapes.C'), join(folder, file)).matchAll(
      /^histogram (\S+) (.*)$/gm,
    );
    const histograms = new Map(
      [...printed].map(([, name, numbers]) => [name, numbers.split(' ').map(Number)]),
    );
    const [lows, contents, errors] = [0, 1, 2].map(
      (place) => (name) => histograms.get(name).filter((_, at) => at % 3 === place),
    );
    const close = (values) => values.map((value) => expect.closeTo(value, 9));

    expect(row('process')).toEqual(['ttH', 'top', 'diboson']);
    expect([row('jmax'), row('kmax')]).toEqual([['2'], ['4']]);
    expect(row('Background_systematic')).toEqual(['lnN', '-', '0.909090909/1.1', '0.909090909/1.1']);
    expect(lows('data_obs')).toEqual(fit.edges.slice(0, -1));
    expect(contents('data_obs')).toEqual(close(summed(fit.backgrounds)));
    expect(sum(contents('data_obs')) / row('observation')[0]).toBeCloseTo(1, 7);
    [...fit.hypotheses[0].signals, ...fit.backgrounds].forEach(({ name, yields, variances, shifts }, at) => {
      const own = nominal.replace('$PROCESS', name);
      expect([contents(own), errors(own)]).toEqual([yields, close(variances.map(Math.sqrt))]);
      expect(sum(contents(own)) / row('rate')[at]).toBeCloseTo(1, 7);
      for (const nuisance of ['pu', 'jes', 'unclustUp']) {
        expect(row(nuisance)).toEqual(['shape', '1', '1', '1']);
        const { factors, shapes } = shifts.find((shift) => shift.nuisance === nuisance);
        ['Down', 'Up'].forEach((way, side) => {
          const found = contents(varied.replace('$PROCESS', name).replace('$SYSTEMATIC', nuisance + way));
          expect(found).toEqual(close(shapes[side].map((value) => value * factors[side])));
        });
      }
    });
  },
);
