import { range, shuffler } from 'd3-array';
import { randomExponential, randomLogNormal, randomNormal, randomPoisson } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { eventsBench } from '../../../support/events.ts';

const { call, analysis, load, csv } = eventsBench();
const random = randomStream(1, 'screening');
const normal = randomNormal.source(random)();
const exponential = randomExponential.source(random)(1);
const shuffle = shuffler(random);
const warnings = async () => (await call('dataFindings')).filter(({ handled }) => !handled);

/** Opens alternating classes with a column of noise, and gives the features among the other columns. */
async function featuresOf(rowOf, count = 2000) {
  await load(csv(count, (index) => ({ noise: normal(), ...rowOf(index % 2), label: index % 2 })));
  return analysis().features.filter((name) => name !== 'noise');
}

describe('the index of joined tables', () => {
  const joined = (...sizes) =>
    sizes.flatMap((size, table) => range(size).map((index) => ({ index, label: Number(table === 0) })));
  const cut = (rows) => rows.filter(() => random() < 0.3);
  const ORDERS = { 'as it is': (rows) => rows, cut, shuffled: shuffle, both: (rows) => shuffle(cut(rows)) };

  describe.each(Object.keys(ORDERS))('%s', (order) => {
    test.each([
      ['', [300, 900, 1500]],
      ['__index_level_0__', [300, 900, 1500]],
      ['Unnamed: 0.1', [300, 900, 1500]],
      ['any_name', [600, 2400]],
    ])('is no feature under the head "%s"', async (head, sizes) => {
      const rows = ORDERS[order](joined(...sizes));
      await load(csv(rows.length, (at) => ({ [head]: rows[at].index, x: normal(), label: rows[at].label })));
      expect(analysis().features).toEqual(['x']);
    });
  });

  test('is not mistaken for counts, ranks or whole MeV', async () => {
    const poisson = randomPoisson.source(random)(40);
    let row = 0;
    const features = await featuresOf((label) => ({
      tracks: poisson() + label,
      jet_rank: row++ % 7,
      energy: Math.round(2000 * exponential()),
    }));
    expect(features).toEqual(['tracks', 'jet_rank', 'energy']);
  });
});

describe('a window with sidebands', () => {
  const sidebands = (gap) => (random() < 0.4 ? -gap - 3 * random() : gap + 5 * random());
  test.each([
    ['apart from them', (label) => (label ? 2 * random() - 1 : sidebands(2))],
    ['touching them', (label) => (label ? 2 * random() - 1 : sidebands(1))],
    ['with tails that reach into them', (label) => (label ? 0.6 * normal() : sidebands(1))],
    ['touching an upper one alone', (label) => (label ? 2 * random() - 1 : 1 + 5 * random())],
    ['with a tail in an upper one alone', (label) => (label ? 0.6 * normal() : 1 + 3 * exponential())],
    ['that holds the background', (label) => (label ? sidebands(1) : 2 * random() - 1)],
  ])('%s is no feature', async (_, mass) => {
    expect(await featuresOf((label) => ({ mass: 125 + mass(label) }))).toEqual([]);
    expect(analysis().leftOut).toMatchObject([
      { column: 'mass', reason: expect.stringMatching(/sidebands/) },
    ]);
  });

  test.each([100, 400, 4000])(
    'is not mistaken for a narrow peak, a heavy resonance or a channel, in %i rows',
    async (count) => {
      const features = await featuresOf(
        (label) => ({
          peak: label ? 125 + 0.02 * normal() : 100 + 60 * random(),
          heavy_mass: label ? 500 + 100 * normal() : 100 + 100 * exponential(),
          channel: label && random() < 0.6 ? 1 : 2 * Number(random() < 0.5),
        }),
        count,
      );
      expect(features).toEqual(['peak', 'heavy_mass', 'channel']);
    },
  );
});

test('systematic variations are no features, and columns that are only named up or down are', async () => {
  const features = await featuresOf(() => {
    const [met, jet, rho] = [40 * exponential(), 60 * exponential(), exponential()];
    return {
      MET_pt: met,
      MET_pt_jesUp: 1.03 * met,
      MET_pt_jerdown: 0.98 * met,
      MET_unclustEnUp_pt: met + 20 * normal(),
      jet_pt_NOSYS: jet,
      jet_pt_JET_Flavor_Response__1down: 0.97 * jet,
      rho,
      rho_PileUp: rho + 0.1 * normal(),
      light: normal(),
      light_up: normal(),
      n_down: normal(),
    };
  });
  expect(features).toEqual(['MET_pt', 'jet_pt_NOSYS', 'rho', 'rho_PileUp', 'light', 'light_up', 'n_down']);
  expect(await warnings()).toEqual([]);
});

test('a column named like a weight is left out only if its values agree', async () => {
  const wide = randomLogNormal.source(random)(3, 1);
  const features = await featuresOf((label) => {
    const weight = wide();
    return {
      weight,
      jet_btag_weight: label ? 1 - random() ** 4 : random() ** 4,
      puppiWeight: random() < 0.8 ? 1 : random(),
      mll_SF: 91 + (label ? 3 : 30) * normal(),
      lep_SF: 0.97 + 0.01 * normal(),
      btagWeight: 1 + 0.3 * normal(),
      fake_weight: label ? 1 : 0.3 * random(),
      my_weight: (label ? 0.001 : 0.5) * exponential(),
      int_weight: weight * (0.5 + 0.1 * random()),
    };
  });
  expect(features).toEqual(['jet_btag_weight', 'puppiWeight', 'mll_SF']);
  expect(await warnings()).toEqual([]);
});

test('the weight and the ID raise no finding until they are made features', async () => {
  const path = csv(200, (index) => ({ event: index, x: normal(), weight: 1 + random(), label: index % 2 }));
  await load(path);
  expect(await call('dataFindings')).toEqual([]);
  await load(path, '--weight', 'weight', '--features', 'x', 'weight');
  expect(await warnings()).toMatchObject([{ kind: 'leak', columns: ['weight'] }]);
});
