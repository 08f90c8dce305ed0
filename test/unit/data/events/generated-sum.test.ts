// ROOT wrote these files with write_weights.C, which prints its own yield of genWeight * puWeight for each.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { dataArguments, eventsBench } from '../../../support/events.ts';

const { folder, analysis, call, csv, edit, load } = eventsBench();
const fixture = (name) => resolve(import.meta.dirname, `../../../fixtures/root/weights/${name}.root`);
const [ROOT_YIELD, GENERATED, KEPT] = [625, 2500, 500];
const yields = async () => (await call('overview')).samples.map(({ selected }) => selected.weight);
const scaled = (name, weight, sum = '') =>
  load('--signal', fixture(name), '--weight', weight, '--scale', `${name}=2,100${sum}`);

test.each([
  ['nano', 'genWeight', 'Runs:genEventSumw'],
  ['top', 'weight_mc', 'sumWeights:totalEventsWeighted'],
  ['bookkeeper', 'weight_mc_NOSYS', 'CutBookkeeper_410470_284500_NOSYS:2'],
  ['single', 'genWeight', 'sumOfWeights:1'],
])('the skim %s is divided by what was generated, and says so', async (name, generator, total) => {
  const said = await scaled(name, `${generator} * puWeight`);
  expect((await yields())[0]).toBeCloseTo((ROOT_YIELD * 200) / GENERATED, 9);
  expect(said).toContain(`The generated sum of weights of ${name} is ${total}.`);
});

test('unweighted events are divided by the number generated, and a guessed weight by its sum', async () => {
  await scaled('nano', '1');
  expect((await yields())[0]).toBeCloseTo((250 * 200) / 1000, 9);
  await load('--signal', fixture('nano'), '--scale', 'nano=2,100');
  expect((await yields())[0]).toBeCloseTo((KEPT * 200) / GENERATED, 9);
});

test('without a record only the generator weight is divided out, through formulas and renames', async () => {
  await scaled('bare', 'genWeight * 1.05');
  expect((await yields())[0]).toBeCloseTo(210, 9);
  await edit({ formulas: [{ name: 'all', expression: '(puWeight * genWeight) / 2' }], weight: 'all' });
  expect((await yields())[0]).toBeCloseTo(125, 9);
  await scaled('bare', 'puWeight * genWeight', ',genWeight');
  await call('renameColumns', { renames: [{ from: 'genWeight', to: 'g' }] });
  expect((await yields())[0]).toBeCloseTo(250, 9);
});

test('the records of all files add up, and a file without one is named', async () => {
  const parts = join(folder, 'parts');
  mkdirSync(parts);
  for (const part of [1, 2]) copyFileSync(fixture('nano'), join(parts, `ttH_${part}.root`));
  const flags = ['--signal', parts, '--weight', 'genWeight', '--scale', 'ttH=2,100'];
  await load(...flags);
  expect((await yields())[0]).toBeCloseTo((KEPT * 200) / GENERATED, 9);
  copyFileSync(fixture('bare'), join(parts, 'ttH_3.root'));
  await expect(load(...flags)).rejects.toThrow(/ttH_3.root lacks the record/);
});

test.each([
  ['nano', 'puWeight', /no factor of puWeight/],
  ['nano', 'genWeight / abs(genWeight)', /no factor of/],
  ['bare', 'puWeight', /no record of it/],
  ['cutflow', 'genWeight', /the files have cutflow:1/],
])('%s weighted by %s cannot tell its sum, so it asks', async (name, weight, cause) => {
  await expect(scaled(name, weight)).rejects.toThrow(cause);
});

test('a sum may be given as a number or a total, which the copied command keeps', async () => {
  for (const sum of [',2500', ',cutflow:2']) {
    await scaled('cutflow', 'genWeight * puWeight', sum);
    await load(...dataArguments(analysis()).slice(0, -2)); // The seed is no flag of the data.
    expect((await yields())[0]).toBeCloseTo(50, 9);
  }
  await expect(scaled('cutflow', 'genWeight', ',cutflow:9')).rejects.toThrow(/no total cutflow:9/);
});

test('a table whose only weight is plainly named is divided by its sum', async () => {
  const path = csv(100, (row) => ({ x: row % 7, weight: 1 + (row % 2) }), 'plain.csv');
  await load('--signal', path, '--scale', 'plain=2,100');
  expect((await yields())[0]).toBeCloseTo(200, 9);
});

test("a tree's own weight counts as in ROOT, also in a reopened session, and cancels from a cross-section", async () => {
  await load('--signal', fixture('quarter'), '--weight', 'genWeight * puWeight');
  expect(await yields()).toEqual([156.25]);
  const path = join(folder, 'quarter.separatrix');
  await call('saveSession', { path, overwrite: true });
  await call('openSession', { path });
  await edit({ weight: null });
  expect(await yields()).toEqual([62.5]);
  await scaled('quarter', 'genWeight * puWeight');
  expect((await yields())[0]).toBeCloseTo(250, 9);
});

test('an analysis of version 1 keeps the yields that it had', async () => {
  const scale = { kind: 'crossSection', crossSection: 2, luminosity: 100, sumOfWeights: null };
  const samples = [
    { name: 'nano', role: 'signal', scale, sources: [{ path: fixture('nano'), tree: 'Events', number: 0 }] },
    {
      name: 'quarter',
      role: 'background',
      sources: [{ path: fixture('quarter'), tree: 'Events', number: 1 }],
    },
    {
      name: 'top',
      role: 'background',
      scale,
      sources: [{ path: fixture('top'), tree: 'Events', number: 2 }],
    },
  ];
  const path = join(folder, 'old.json');
  const old = { samples, nextSourceNumber: 3, weight: 'genWeight * 1.25', features: ['x'] };
  writeFileSync(path, JSON.stringify({ format: 'separatrix-analysis', version: 1, ...old }));
  await call('openSession', { path });
  expect(await yields()).toEqual([200, ROOT_YIELD, 200].map((value) => expect.closeTo(value, 9)));
});
