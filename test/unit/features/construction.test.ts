import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listReadsOf, particleText } from '../../../src-main/contract/particles.ts';
import { adoptFormulas } from '../../../src-main/contract/runs/features/construction.ts';
import { evaluatorOf } from '../../../src-main/features/construction/evaluate.ts';
import { particlesAmong } from '../../../src-main/inspection/particles/names.ts';
import { candidatesOfEachKind } from '../../support/candidates.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { collisions, writeListedCollisions } from '../../support/collisions.ts';
import { eventsBench } from '../../support/events.ts';
import { hasRealData, realFile } from '../../support/real-data.ts';
import { dice, named } from './tables.ts';

const { engine, folder, analysis, call, csv, edit, frame, load } = eventsBench();
const search = async (options = {}) =>
  (await engine.runs.complete('construct', { estimate: false, most: 2, ...options })).result;
const objects = async () => (await call('particles')).particles;

function table(change = (row) => row, count = 1500) {
  const next = collisions();
  return csv(count, (index) => change(next(), index));
}

const massOf = (row) =>
  Math.sqrt(
    2 *
      row.lep1_pt *
      row.lep2_pt *
      (Math.cosh(row.lep1_eta - row.lep2_eta) - Math.cos(row.lep1_phi - row.lep2_phi)),
  );

describe('objects', () => {
  test.each([
    ['lep_pt lep_eta lep_phi lep_m', 'lep=pt:lep_pt,eta:lep_eta,phi:lep_phi,mass:lep_m'],
    ['pT_lep eta_lep phi_lep', 'lep=pt:pT_lep,eta:eta_lep,phi:phi_lep'],
    ['PRI_met PRI_met_phi PRI_met_sumet', 'PRI_met=pt:PRI_met,phi:PRI_met_phi'],
    ['mu_PX mu_PY mu_PZ mu_PE', 'mu=px:mu_PX,py:mu_PY,pz:mu_PZ,energy:mu_PE'],
    ['Jet_Px[0] Jet_Py[0] Jet_Py[1]', expect.stringMatching(/=px:Jet_Px\[0\],py:Jet_Py\[0\]$/)],
    ['jet1pt jet1eta jet1phi', 'jet1=pt:jet1pt,eta:jet1eta,phi:jet1phi'],
    ['mu.fP.fX mu.fP.fY mu.fP.fZ mu.fE', 'mu=px:mu.fP.fX,py:mu.fP.fY,pz:mu.fP.fZ,energy:mu.fE'],
    ['j.fCoordinates.fPt j.fCoordinates.fPhi', 'j=pt:j.fCoordinates.fPt,phi:j.fCoordinates.fPhi'],
    ['pt1 eta1 phi1', '1=pt:pt1,eta:eta1,phi:phi1'],
    [
      'missing_energy_magnitude missing_energy_phi',
      expect.stringMatching(/=pt:missing_energy_magnitude,phi:/),
    ],
  ])('%s are one', (names, text) => {
    expect(particlesAmong(names.split(' ')).map(particleText)).toEqual([text]);
  });

  test('other names are none', () => {
    expect(
      particlesAmong(['dphi_ll', 'pt_ll', 'vertex_x', 'vertex_y', 'vtx.fX', 'vtx.fY', 'graphics', 'lep_phi']),
    ).toEqual([]);
  });

  test('angles in degrees get the general formulas and the reason, and a correction overrules it', async () => {
    const inDegrees = ([name, value]) => [name, name.endsWith('phi') && value > -4 ? value * 57.3 : value];
    await load(table((row) => Object.fromEntries(Object.entries(row).map(inDegrees))));
    const { formulas, notes } = await search();
    expect(notes).toEqual([
      expect.stringMatching(/only ratios.* lep1_phi runs from −180 to 179, so it is no azimuth in radians/),
    ]);
    expect(formulas.map(({ expression }) => expression).join()).not.toMatch(/invariantMass|delta/);
    await edit({ particles: [{ name: 'met', columns: {}, use: 'always' }] });
    expect((await objects()).filter(({ problem }) => !problem).map(({ name }) => name)).toEqual(['met']);
  });
});

test.each([
  ['columns', () => table(undefined, 300)],
  ['lists', () => writeListedCollisions(join(folder, 'few.root'), 300)],
])('each kind of formula of %s is judged on the values that training gets', async (_, write) => {
  await load(await write(), '--missing', -999);
  const particles = await objects();
  const texts = candidatesOfEachKind(particles).map(({ expression }) => expression);
  expect(texts.length).toBeGreaterThan(40);
  const reads = particles.flatMap(listReadsOf);
  const formulas = [...reads.map((text) => [text, text]), ...texts.map((text, at) => [`f${at}`, text])];
  await edit({ formulas: formulas.map(([name, text]) => ({ name, expression: `masked(${text})` })) });
  const valuesOf = evaluatorOf(await frame('train', [...analysis().features, ...reads]));
  const { columns } = await frame('train', Object.keys(named('f', texts.length, String)));
  for (const [at, text] of texts.entries()) {
    const [found, wanted] = [valuesOf(text), columns[at].values()];
    // The search starts from float32, where a table's text is read as doubles.
    const differs = (value, row) =>
      !Object.is(value, found[row]) && !(Math.abs(value - found[row]) < 2e-3 * (1 + Math.abs(value)));
    expect(wanted.some(Number.isFinite), text).toBe(true);
    expect(wanted.findIndex(differs), text).toBe(-1);
  }
});

describe('a search', () => {
  test('finds the planted mass, whose values are the known ones', async () => {
    const masses = [];
    await load(
      table((row) => (masses.push(massOf(row)), row)),
      '--test-fraction',
      0,
    );
    const { formulas } = await search();
    expect(formulas[0]).toMatchObject({ name: 'm_lep1_lep2', title: 'm(lep1, lep2)', rebuilds: null });
    expect(formulas[0].gain.value).toBeGreaterThan(5 * formulas[0].gain.error);
    await edit(adoptFormulas(analysis(), formulas));
    const [column] = (await frame('train', ['m_lep1_lep2'])).columns;
    expect(Array.from(column.values())).toEqual(masses.map((mass) => expect.closeTo(mass, 3)));
  });

  test('finds it in lists too, and builds on no truth or ignored list', async () => {
    await load(await writeListedCollisions(join(folder, 'lists.root'), 1200), '--ignore', 'Jet_btag');
    const { formulas, particles } = await search();
    expect(particles.map(({ name, tags }) => [name, tags])).toEqual([
      ['Muon', []],
      ['Jet', []],
      ['MET', []],
    ]);
    expect(formulas[0].title).toBe('m(Muon[0], Muon[1])');
  });

  test.each([
    ['--spectator', 'lep2_pt'],
    ['--weight', 'lep2_pt'],
    ['--event', 'lep2_pt'],
    ['--rival', 'lep2_pt'],
    ['--rename', 'lep2_pt=true_lep2_pt'],
  ])('does not build on a column of %s, even through a feature made of it', async (flag, value) => {
    const source = value.split('=').at(-1);
    const features = ['--features', 'lep1_*', 'lep2_eta', 'lep2_phi', 'copy'];
    const stated = ['--define', `copy=2 * ${source}`, '--particle', 'lep2=pt:copy,eta:lep2_eta,phi:lep2_phi'];
    await load(table(undefined, 800), flag, value, ...stated, ...features);
    const { formulas, notes } = await search();
    expect(formulas.map(({ expression }) => expression).join()).not.toMatch(/copy|lep2_pt/);
    expect(notes.join()).toContain('copy is no feature or list that formulas may build on');
  });

  test('warns of a formula that rebuilds a spectator, and skips it where nobody reviews the list', async () => {
    const path = table((row) => ({ ...row, mll: massOf(row) }));
    await load(path, '--spectator', 'mll');
    expect((await search()).formulas[0].rebuilds).toEqual({
      spectator: 'mll',
      correlation: expect.closeTo(1, 3),
    });
    const { stderr, stdout } = cli(
      'train',
      path,
      '--spectator',
      'mll',
      '--construct',
      '--model',
      'tree',
      '--json',
    );
    expect(stderr).toContain('Left out m(lep1, lep2): it rebuilds the spectator mll');
    expect(JSON.parse(stdout).features).not.toContain('m_lep1_lep2');
  });

  test.each([1, 2, 3])('proposes nothing on random labels (seed %i)', async (seed) => {
    const { uniform } = dice(seed);
    await load(table((row) => ({ ...row, label: Number(uniform() < 0.5) })));
    expect((await search()).formulas).toEqual([]);
  });

  test('finds a ratio among hundreds of columns that are no objects', async () => {
    const { uniform, normal } = dice(1);
    const path = csv(1500, () => {
      const [a, b] = [1, 2].map(() => Math.exp(normal()));
      return {
        ...named('x', 200, () => uniform().toFixed(3)),
        a,
        b,
        label: Number(Math.log(a / b) + 0.3 * normal() > 0),
      };
    });
    await load(path);
    const { formulas, notes } = await search({ most: 1 });
    expect(formulas[0].title).toMatch(/^(a \/ b|b \/ a)$/);
    expect(notes[0]).toContain('No features are named as pT and φ');
  });

  test('never sees the test events', async () => {
    const expressions = async (change) => {
      await load(table(change, 1000), '--test-if', 'Entry$ % 4 == 0');
      return (await search()).formulas.map(({ expression, gain }) => [expression, gain]);
    };
    const flipped = (row, index) => (index % 4 === 0 ? { ...row, label: 1 - row.label } : row);
    expect(await expressions(flipped)).toEqual(await expressions());
  });
});

test('construct, cv --construct and train --construct agree on the gain', () => {
  const data = [table(undefined, 1000), '--features', 'lep*', '--set', 'trees=60', 'patience=0'];
  const { formulas, auc } = cliJson('construct', ...data);
  expect(formulas[0]).toMatchObject({
    name: 'm_lep1_lep2',
    expression: expect.stringContaining('invariantMass'),
  });
  expect(auc.after - auc.before).toBeGreaterThan(0.05);
  expect(cliJson('cv', ...data).auc.mean).toBeCloseTo(auc.before, 9);
  expect(cliJson('cv', ...data, '--construct').auc.mean).toBeCloseTo(auc.after, 9);
  const { features, test: held } = cliJson('train', ...data, '--construct');
  expect(features).toContain('m_lep1_lep2');
  expect(Math.abs(held.auc - auc.after)).toBeLessThan(3 * held.aucError);
});

test.skipIf(!hasRealData)(
  "at most 15 formulas lift the Higgs challenge's raw columns to 0.89",
  async () => {
    const [signal, background] = ['sig', 'bg'].map((name) => realFile(`atlas-higgsml/train_sml_${name}.csv`));
    await load(
      '--signal',
      signal,
      '--background',
      background,
      '--features',
      'PRI_*',
      '--weight',
      1,
      '--test-fraction',
      0,
    );
    const { formulas, auc } = (await engine.runs.complete('construct', {})).result;
    expect(formulas.length).toBeLessThanOrEqual(15);
    expect(auc.before).toBeCloseTo(0.82, 2);
    expect(auc.after).toBeGreaterThan(0.89);
  },
  120_000,
);
