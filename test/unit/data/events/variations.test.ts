import { sum } from 'd3-array';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  pairVariations,
  parseVariation,
  usualSuffixes,
  usualTrees,
  variedTree,
} from '../../../../src-main/contract/variations.ts';
import { loadFrame } from '../../../../src-main/frames/files.ts';
import { assignFolds, variedFolds } from '../../../../src-main/frames/folds.ts';
import { allRows } from '../../../../src-main/numerics/rows.ts';
import { engineWith } from '../../../support/engine.ts';
import { PRODUCTION_VARIATIONS, productionAnalysis, writeProduction } from '../../../support/production.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const folder = scratchFolder();
const variations = PRODUCTION_VARIATIONS.map(parseVariation);
let production;
beforeAll(async () => (production = await writeProduction(folder, { processes: 4, files: 1 })));

async function opened(edit = {}) {
  const engine = await engineWith();
  const cuts = [{ expression: 'MET_pt > 50', enabled: true }];
  await engine.api.edit({ edit: { ...productionAnalysis(production), cuts, variations, ...edit } });
  return engine;
}

async function framesOf({ data, session: { analysis } }, part, names) {
  const request = { input: null, parts: [part], columns: ['MET_pt', 'year'], variations: names };
  const varied = await data.variedFrames(analysis, request, {});
  return [await data.frame(analysis, part, request, {}), ...varied.map(({ frames }) => frames[part])].map(
    loadFrame,
  );
}

describe('names', () => {
  const texts = (found) => found.map(({ name, text }) => `${name} ${text}`);

  test('Up and Down make a pair, and any other stands alone', () => {
    const pairs = pairVariations(['jesDown', 'isr', 'jesUp', 'puDown'].map((name) => ({ name })));
    expect(pairs.map(({ name, up, down }) => [name, up.name, down?.name])).toEqual([
      ['isr', 'isr', undefined],
      ['jes', 'jesUp', 'jesDown'],
      ['puDown', 'puDown', undefined],
    ]);
  });

  test.each([
    ['jes_up jes_down', ['jes jes_up jes_down']],
    ['JES_DN JES_UP', ['JES JES_UP JES_DN']],
    ['JER__1up JER__1down', ['JER JER__1up JER__1down']],
    ['btagup btagDown', ['btag btagup btagDown']],
    ['pileup pileupUp pileupDown', ['pileup pileup -', 'pileupUp pileupUp pileupDown']],
    ['jesUp jesDown jes_up jes_down', ['jes jesUp jesDown', 'jes_up jes_up jes_down']],
    ['jesUp jesup jesDown', ['jes jesUp jesDown', 'jesup jesup -']],
    ['up down', ['up up -', 'down down -']],
  ])('%s pair in any spelling, under names of their own', (names, pairs) => {
    const found = pairVariations(names.split(' ').map((name) => ({ name })));
    expect(found.map(({ name, up, down }) => `${name} ${up.name} ${down?.name ?? '-'}`)).toEqual(pairs);
  });

  test('usual suffixes are recognised, and pile-up and lone words are not', () => {
    const columns =
      'MET MET_pt MET_pt_jesUp jet_pt_NOSYS jet_pt_JET_JER__1up jet_pt_JET_JER__1down n n_PileUp n_quark_up';
    expect(texts(usualSuffixes(columns.split(' ')))).toEqual([
      'jesUp _jesUp',
      'JET_JERUp _JET_JER__1up',
      'JET_JERDown _JET_JER__1down',
    ]);
  });

  test("usual trees are recognised, and one tree's variation never stands in for another", () => {
    expect(texts(usualTrees('nominal', ['nominal', 'truth', 'EG__1up', 'EG__1down']))).toEqual([
      'EGUp EG__1up',
      'EGDown EG__1down',
    ]);
    const trees = ['sig', 'bkg', 'sig_jesUp', 'bkg_jesUp'];
    expect(texts(usualTrees('bkg', trees))).toEqual(['jesUp bkg_jesUp']);
    expect([variedTree('bkg', 'sig_jesUp', trees), variedTree('bkg', '_jesUp', trees)]).toEqual([
      null,
      'bkg_jesUp',
    ]);
  });
});

describe('varied frames', () => {
  test("hold each process's yield as a plain loop over the generated events gives it", async () => {
    const frames = await framesOf(await opened(), 'labelled', ['puUp', 'jesDown', 'unclustUp']);
    const readings = [
      ['Events', 'puWeight', 'MET_pt'],
      ['Events', 'puWeightUp', 'MET_pt'],
      ['Events_jesDown', 'puWeight', 'MET_pt'],
      ['Events', 'puWeight', 'MET_pt_unclustUp'],
    ];
    for (const [index, [tree, pileUp, met]] of readings.entries()) {
      const { names, indices } = frames[index].processes();
      for (const group of ['ttH', 'top', 'diboson']) {
        const expected = sum(
          production.samples.filter((sample) => sample.group === group),
          ({ trees, crossSection, luminosity, sumOfWeights }) =>
            (sum(trees[tree], (row) => (row[met] > 50) * row.genWeight * row[pileUp]) *
              crossSection *
              luminosity) /
            sumOfWeights,
        );
        const found = sum(frames[index].weights, (weight, row) => (names[indices[row]] === group) * weight);
        expect(found / expected).toBeCloseTo(1, 10);
      }
      expect(Math.min(...frames[index].columns[0].values())).toBeGreaterThan(50);
      expect(new Set(frames[index].columns[1].values())).toEqual(new Set([2017, 2018]));
    }
  });

  test.each([
    [{ kind: 'fraction', test: 0.3 }],
    [{ kind: 'counts', signal: 200, background: 400 }],
    [{ kind: 'expression', test: 'mjj > 120 || MET_pt > 90' }],
  ])('keep each event on its side and in its fold, with the split %j', async (split) => {
    const engine = await opened({ split });
    const names = ['jesUp', 'unclustUp'];
    const [[nominal, ...varied], [tested, ...variedTests]] = [
      await framesOf(engine, 'train', names),
      await framesOf(engine, 'test', names),
    ];
    const rows = allRows(nominal.rowCount);
    const folds = assignFolds(nominal, rows, 5, 1);
    const foldOf = new Map(Array.from(nominal.eventIds(), (id, row) => [id, folds[row]]));
    const heldOut = new Set(tested.eventIds());
    for (const [index, frame] of varied.entries()) {
      const ids = [...frame.eventIds()];
      expect(ids.filter((id) => !foldOf.has(id)).length).toBeGreaterThan(0);
      expect(ids.filter((id) => heldOut.has(id))).toEqual([]);
      expect([...variedTests[index].eventIds()].filter((id) => foldOf.has(id))).toEqual([]);
      const own = variedFolds(nominal, rows, folds, 5, frame);
      expect(ids.filter((id, row) => foldOf.has(id) && foldOf.get(id) !== own[row])).toEqual([]);
    }
  });

  test("are refused for another tree's events without an ID", async () => {
    await expect(framesOf(await opened({ eventId: [] }), 'test', ['jesUp'])).rejects.toThrow(
      /"jesUp".*event ID/,
    );
  });

  test("take their processes from a column's values", async () => {
    const [nominal, varied] = await framesOf(await opened({ groupBy: 'run' }), 'labelled', ['jesUp']);
    for (const frame of [nominal, varied]) {
      const { names, indices } = frame.processes();
      expect(Array.from(indices, (index) => names[index])).toEqual(
        Array.from(frame.columns[1].values(), (year) => `run ${year}`),
      );
    }
  });
});
