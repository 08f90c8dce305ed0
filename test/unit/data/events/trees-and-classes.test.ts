import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { classHint } from '../../../../src-main/selection/names.ts';
import { writeRootFile } from '../../../../src-main/io/root/write/index.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { cli } from '../../../support/cli.ts';
import { eventsBench } from '../../../support/events.ts';

const { folder, analysis, call, csv, load, reset } = eventsBench();
const random = randomStream(1, 'trees');
const roles = () => analysis().samples.map(({ role }) => role);
const treesRead = () => analysis().samples.map(({ sources }) => sources.map(({ tree }) => tree));

/** Each tree is given by its number of entries. */
async function rootFile(name, trees) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const treeOf = ([tree, rows]) => ({
    name: tree,
    columns: [{ name: 'x', type: 'float64', list: false }],
    batches: rows > 0 ? [{ rows, columns: [{ values: Float64Array.from({ length: rows }, random) }] }] : [],
  });
  await writeRootFile(path, Object.entries(trees).map(treeOf));
  return path;
}

describe('the tree', () => {
  test.each([
    ['reco', 'reco_JES_up'],
    ['ntuple', 'ntuple_smeared'],
    ['analysis', 'JET_JER__1down'],
    ['ntuple', 'truth'],
    ['Events', 'Runs'],
  ])('%s is read from every file, though %s is larger or it is empty', async (main, other) => {
    await rootFile(`${other}/part1.root`, { [other]: 90, [main]: 100 });
    await rootFile(`${other}/part2.root`, { [other]: 500, [main]: 100 });
    await rootFile(`${other}/part3.root`, { [other]: 1, [main]: 0 });
    const { guesses } = await call('openFiles', { paths: [join(folder, other)] });
    expect(treesRead()).toEqual([[main, main, main]]);
    expect(guesses[0]).toContain(`Reading ${main} of`);
    expect((await call('overview')).samples[0].selected.rows).toBe(200);
  });

  test('is the same for all files and samples where only size decides, and apply names it', async () => {
    const first = await rootFile('first.root', { ee: 300, mumu: 100 });
    const second = await rootFile('second.root', { ee: 100, mumu: 150 });
    await load('--signal', first, '--background', second);
    expect(treesRead()).toEqual([['ee'], ['ee']]);

    const model = join(folder, 'model.json');
    expect(cli('train', first, second, '--model', 'fisher', '--out', model).status).toBe(0);
    const { stdout } = cli('apply', model, first, second, '--out', join(folder, 'scores.csv'));
    expect(stdout).toContain('Read 400 entries of ee ');
  }, 60_000);

  test('has no stand-in where a file lacks it', async () => {
    await rootFile('lacking/part1.root', { Events: 100, Runs: 1 });
    await rootFile('lacking/part2.root', { Runs: 1 });
    await expect(load(join(folder, 'lacking'))).rejects.toThrow(
      /part2.root would be read from Runs.* from Events/,
    );
  });

  test('of a class is not replaced by that of the other when it is empty, and variations are no samples', async () => {
    const path = await rootFile('both.root', { sig: 0, bkg: 100, bkg_JESUp: 100 });
    await call('openFiles', { paths: [path], role: 'signal' });
    await call('openFiles', { paths: [path], role: 'background' });
    expect(treesRead()).toEqual([['sig'], ['bkg']]);
  });
});

describe('classID', () => {
  const table = (names) =>
    csv(200, (row) => ({ classID: row % 2, ...(names && { className: names[row % 2] }), x: random() }));

  test.each([
    [['Signal', 'Background'], '0'],
    [['Background', 'Signal'], '1'],
    [null, '0'],
  ])('with the names %j has signal %s, whether guessed, named or offered', async (names, signal) => {
    const path = table(names);
    for (const flags of [[], ['--label', 'classID']]) {
      await load(path, ...flags);
      expect(analysis().label).toMatchObject({ column: 'classID', signal: [signal] });
    }
    expect((await call('labelValues', { column: 'classID' })).signal).toEqual([signal]);
  });
});

describe('files against a column of two values', () => {
  const mixed = (name, column) => csv(200, (row) => ({ x: random(), [column]: row % 2 }), name);

  test('files named for processes give the classes, opened together or one by one', async () => {
    const paths = [mixed('ttH.csv', 'isB'), mixed('ttbar.csv', 'isB')];
    await load(...paths);
    expect([roles(), analysis().label]).toEqual([['signal', 'background'], null]);
    await reset();
    for (const path of paths) await call('openFiles', { paths: [path] });
    expect([roles(), analysis().label]).toEqual([['signal', 'background'], null]);
  });

  test.each([
    ['alpha.csv', 'beta.csv', 'isB'],
    ['ggH.csv', 'zjets.csv', 'target'],
  ])('%s and %s with %s cannot be told, so it asks', async (first, second, column) => {
    const paths = [mixed(first, column), mixed(second, column)];
    await expect(load(...paths)).rejects.toThrow(`or --label ${column}`);
    await call('openFiles', { paths });
    expect(roles()).toEqual(['data', 'data']);
  });

  test('the column gives the classes in parts of one process, and where the background has no signal', async () => {
    await load(mixed('jets_2017.csv', 'isB'), mixed('jets_2018.csv', 'isB'));
    expect(roles()).toEqual(['labelled', 'labelled']);
    await load(
      mixed('B2Kll.csv', 'isSignal'),
      csv(200, () => ({ x: random(), isSignal: 0 }), 'ccbar.csv'),
    );
    expect(roles()).toEqual(['labelled', 'labelled']);
  });

  test.each([
    ['dm_data', 'data'],
    ['data_susy_2018', 'data'],
    ['data_signal_region', 'data'],
    ['VBF_Run2018A', 'data'],
    ['signal_data', 'signal'],
    ['non_signal', 'background'],
    ['DM_300', 'signal'],
  ])('%s is named like %s', (name, role) => expect(classHint(name).role).toBe(role));
});

test('a label with its formula is one edit, and splits only the sample that it is for', async () => {
  const paths = ['sig', 'bkg_a', 'bkg_b'].map((name) => csv(200, () => ({ x: random() }), `${name}.csv`));
  await call('openFiles', { paths });
  const before = analysis();
  const label = { column: 'high', formula: 'x > 0.5' };
  const { signal } = await call('labelValues', label);
  expect(analysis()).toBe(before);
  await call('setLabel', { ...label, signal, sample: 'sig' });
  expect(roles()).toEqual(['labelled', 'background', 'background']);
  await call('undo');
  expect(analysis()).toBe(before);
});
