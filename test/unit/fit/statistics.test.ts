import { cumsum, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { parseEdges } from '../../../src-main/contract/fit.ts';
import { identifiers } from '../../../src-main/formats/fit/names.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import {
  automaticEnds,
  byBin,
  filledEnds,
  FIT_SCORES,
  varianceIn,
  yieldIn,
} from '../../../src-main/statistics/fit/binning.ts';
import {
  backgroundErrors,
  discovery,
  fitSignal,
  impactOn,
  sensitivityOf,
} from '../../../src-main/statistics/fit/inference.ts';
import { summed } from '../../../src-main/statistics/fit/likelihood.ts';
import { signalParameter } from '../../../src-main/statistics/fit/parameter.ts';
import { templatesOf } from '../../../src-main/statistics/fit/templates.ts';
import { asimovSignificance } from '../../../src-main/statistics/significance.ts';
import { randomChannel } from '../../support/fits.ts';

const process = (yields, variances = yields.map(() => 0), shifts = []) => ({
  name: '',
  yields,
  variances,
  shifts,
});
const channel = (s, ...background) => ({
  name: '',
  signals: [process(s)],
  backgrounds: [process(...background)],
});

describe('the likelihood', () => {
  test('gives 5.49 for 5 events over 0.1, and 4.38 where that is 0.1 ± 0.1', () => {
    expect(discovery(channel([5], [0.1])).value).toBeCloseTo(5.49, 2);
    expect(discovery(channel([5], [0.1], [0.01])).value).toBeCloseTo(4.38, 2);
  });

  test('adds independent bins in quadrature', () => {
    const expected = Math.hypot(asimovSignificance(3, 40, 0), asimovSignificance(6, 2, 0));
    expect(discovery(channel([3, 6], [40, 2])).value).toBeCloseTo(expected, 9);
  });

  test("has a Gaussian's significance, limit and band where events are many", () => {
    const shifts = [{ nuisance: 'scale', factors: [0.999, 1.001], shapes: null }];
    const own = channel([3000], [1e6], [2e6], shifts);
    const error = Math.sqrt(1e6 + 2e6 + 1e6);
    const { significance, limit, limitBand, statisticalOnly } = fitSignal(own);
    const inErrors = (mu) => (mu * 3000) / error;
    expect([significance, inErrors(limit), ...limitBand.map(inErrors)]).toEqual(
      [1.5, 1.96, 1.05, 1.41, 2.73, 3.66].map((value) => expect.closeTo(value, 1.8)),
    );
    expect(statisticalOnly.significance).toBeCloseTo(3, 2);
    expect(impactOn(own, 'scale').significance).toBeCloseTo(Math.sqrt(3), 2);
    expect(backgroundErrors(own.backgrounds)[0]).toBeCloseTo(Math.sqrt(3e6), 5);
  });

  test.each(range(8))(
    'never loses significance with a nuisance fewer, and halves its limit for twice the signal (%i)',
    (seed) => {
      const [own, doubled] = [30, 60].map((signal) =>
        randomChannel(seed, { bins: 8, nuisances: 5, size: 0.3, signal }),
      );
      const { significance, limit } = sensitivityOf(own);
      for (const index of range(5))
        expect(impactOn(own, `n${index}`).significance).toBeGreaterThan(significance - 1e-6);
      expect(sensitivityOf(doubled).limit / limit).toBeCloseTo(0.5, 4);
    },
  );

  test('gives no limit without a signal', () => {
    expect(sensitivityOf({ signals: [], backgrounds: [process([4])] })).toEqual({
      significance: 0,
      limit: null,
    });
  });
});

describe('bins', () => {
  function sample(random, events, weight, power, negative = 0) {
    const [weights, squares] = [0, 1].map(() => FIT_SCORES.map(() => 0));
    for (let event = 0; event < events; event++) {
      const score = random() ** power;
      const cell = Math.max(
        FIT_SCORES.findIndex((cut) => score >= cut),
        1,
      );
      weights[cell] += random() < negative ? -weight : weight;
      squares[cell] += weight ** 2;
    }
    return { weight: [...cumsum(weights)], weightSquared: [...cumsum(squares)], leastVariance: weight ** 2 };
  }

  test.each(range(10))(
    'have ten effective events of positive background, chosen or set by hand (%i)',
    (seed) => {
      const random = randomStream(seed, 'bins');
      const backgrounds = [sample(random, 3000, 0.02, 4, 0.3), sample(random, 60, 1, 12, 0.1)];
      const byHand = range(12).map(() => 1 + Math.floor(random() * (FIT_SCORES.length - 2)));
      for (const ends of [
        automaticEnds([[sample(random, 500, 0.01, 0.3)]], backgrounds),
        filledEnds(byHand, backgrounds),
      ]) {
        const yields = byBin(ends, (from, to) => yieldIn(backgrounds, from, to));
        const variances = byBin(ends, (from, to) => varianceIn(backgrounds, from, to));
        expect(yields.length).toBeGreaterThan(1);
        yields.forEach((value, bin) =>
          expect(value / Math.sqrt(variances[bin])).toBeGreaterThan(Math.sqrt(9.999)),
        );
        expect(sum(yields)).toBeCloseTo(
          sum(backgrounds, ({ weight }) => weight.at(-1)),
          9,
        );
        expect(filledEnds(ends, backgrounds)).toEqual(ends);
      }
    },
  );
});

describe('templates', () => {
  /** Two bins, with the one of higher scores first. */
  const passed = ([high, low]) => [0, high, high + low];
  const scored = (name, nominal, ...varied) => ({
    name,
    parts: [{ weight: passed(nominal), weightSquared: passed([0, 1]), leastVariance: 0.25 }],
    varied: varied.map(passed),
  });
  const made = (variations, ...backgrounds) =>
    templatesOf({ variations, backgrounds, signals: [] }, [0, 1, 2], { systematic: 0 }).backgrounds;

  test("keep a bin's total and error where a process is negative in it", () => {
    const backgrounds = made([], scored('a', [10, 20]), scored('b', [-2, 5]));
    expect(backgrounds.map(({ yields }) => yields)).toEqual([
      [20, 8],
      [5, 0],
    ]);
    expect(summed(backgrounds, 'variances')).toEqual([2, 0.5]);
  });

  test('mirror a lone variation, and leave out one that changes nothing', () => {
    const [{ shifts }] = made(
      ['same', 'lone', 'kUp', 'kDown'],
      scored('a', [4, 4], [4, 4], [6, 4], [8, 8], [2, 2]),
    );
    const closeTo = (values) => values.map((value) => expect.closeTo(value, 9));
    expect(shifts).toEqual([
      { nuisance: 'lone', factors: [0.75, 1.25], shapes: [closeTo([16 / 3, 8 / 3]), closeTo([3.2, 4.8])] },
      { nuisance: 'k', factors: [0.5, 2], shapes: null },
    ]);
  });
});

test.each([
  [['DM_300', 'DM_10'], [], { name: 'N in DM_N', values: [300, 10] }],
  [['Z2_m0p5_13TeV', 'Z2_m3_13TeV'], [], { name: 'N in Z2_mN_13TeV', values: [0.5, 3] }],
  [['ttH', 'tHq'], [], null],
  [['stop_500_1', 'stop_600_100'], [], null],
  [
    ['a', 'b'],
    [
      { year: 2018, k: 1.1, mass: 300 },
      { year: 2018, k: 1.2, mass: 800 },
    ],
    { name: 'mass', values: [300, 800] },
  ],
])('the number that tells %j apart is found', (names, constants, expected) => {
  const samples = names.map((name, at) => ({
    name,
    constants: Object.entries(constants[at] ?? {}).map(([key, value]) => ({ name: key, value })),
  }));
  expect(signalParameter(names, samples)).toEqual(expected);
});

test('typed edges may have any separator and the outer ones, but no decimal comma', () => {
  for (const text of ['0.2,0.6', ' 0.2, .6 ', '0,0.2 6e-1,1']) expect(parseEdges(text)).toEqual([0.2, 0.6]);
  for (const text of ['', 'none']) expect(parseEdges(text)).toEqual([]);
  for (const text of ['0,1', '0,2 0,6', '0.2,x', '-0.1'])
    expect(() => parseEdges(text)).toThrow('between 0 and 1');
});

test('names in the files are distinct words that start with a letter', () => {
  expect(identifiers(['Z+jets', 'z jets', '4top', 'τ', 'a__b\n#', 'mu'], ['mu'])).toEqual([
    'Z_jets',
    'z_jets_2',
    'x4top',
    'x',
    'a_b',
    'mu_2',
  ]);
});
