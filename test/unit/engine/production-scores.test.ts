import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readModel } from '../../../src-main/formats/model-file.ts';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { writeTable } from '../../../src-main/io/write.ts';
import { margins } from '../../../src-main/models/score.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { eventsBench } from '../../support/events.ts';
import { productionAnalysis, writeProduction } from '../../support/production.ts';
import { tableReader } from '../../support/tables.ts';

const { engine, folder, call, csv } = eventsBench();
const { read, readAll } = await tableReader();
const at = (...names) => join(folder, ...names);
const [kFold, withCuts] = [at('k-fold.json'), at('with cuts.json')];
const pattern = (production = 'production') => at(production, '*/*/nano_*.root');
const first = '2017/ttH/nano_1.root';
let outputs = 0;
const fresh = () => at(`scores-${outputs++}`);

const score = (outDir, options = {}) =>
  call('applyToProduction', { model: { path: kFold }, paths: [pattern()], outDir, ...options });
const written = ({ outputs: all }) => all.filter(({ kept }) => !kept).length;
const filesIn = (path) =>
  readdirSync(path, { recursive: true }).filter(
    (name) => statSync(join(path, name)).isFile() && !name.endsWith('.jsonl'),
  );

/** Scores each row by itself, with the fold of its event. */
async function expectedScores(path, { values }, replaced = {}) {
  const { recipe, classifier } = await readModel(path);
  const { members } = classifier.predictor;
  return values.event.map((event, row) => {
    const columns = recipe.features.map((name) =>
      memoryColumn(name, Float32Array.of(values[replaced[name] ?? name][row])),
    );
    const [margin] = margins(members[Number(event) % members.length], memoryFrame(columns));
    return expect.closeTo(1 / (1 + Math.exp(-margin)), 12);
  });
}

async function train(path, edit) {
  await engine.api.edit({ edit });
  const { id } = await engine.runs.complete('train', {});
  await call('saveModel', { id, path });
}

beforeAll(async () => {
  const production = await writeProduction(at('production'), { processes: 4, files: 1, events: 150 });
  const settings = { bdt: { trees: 10, ensemble: 'kfold' } };
  await train(kFold, { ...productionAnalysis(production), learner: 'bdt', settings });
  await train(withCuts, {
    formulas: [{ name: 'lead', expression: 'Jet_pt[0] / MET_pt' }],
    features: ['lead', 'lep_pt'],
    cuts: [{ expression: 'MET_pt > 50', enabled: true }],
    learner: 'fisher',
  });
});

test('every tree and suffix of every file is scored by the fold that did not see the event', async () => {
  const out = fresh();
  const { outputs: all, failed } = await score(out);
  expect(failed).toEqual([]);
  expect(all.map(({ output }) => relative(out, output)).sort()).toEqual(
    filesIn(at('production'))
      .filter((name) => name.endsWith('.root'))
      .sort(),
  );
  const [inputs, friends] = [await readAll(at('production', first)), await readAll(join(out, first))];
  expect(friends.map(({ tree }) => tree)).toEqual(['Events', 'Events_jesUp', 'Events_jesDown']);
  for (const [index, { values }] of friends.entries()) {
    expect(values).toEqual({
      score: await expectedScores(kFold, inputs[index]),
      score_unclustUp: await expectedScores(kFold, inputs[index], { MET_pt: 'MET_pt_unclustUp' }),
      score_unclustDown: await expectedScores(kFold, inputs[index], { MET_pt: 'MET_pt_unclustDown' }),
    });
    expect(values.score_unclustUp).not.toEqual(values.score);
  }
  const data = await readAll(join(out, '2017/data/nano_1.root'));
  expect(data.map(({ tree, values }) => [tree, Object.keys(values)])).toEqual([['Events', ['score']]]);
});

test('a copy has all that its input has, and a second model whose cut follows each variation', async () => {
  const out = fresh();
  const words = ['--out-dir', out, '--copy', '--trees', '*', '--name', 'bdt', '--with', withCuts];
  expect(cliJson('apply', kFold, pattern(), ...words).failed).toEqual([]);
  const [inputs, copies] = [await readAll(at('production', first)), await readAll(join(out, first))];
  expect(copies).toMatchObject(inputs.map(({ tree, types, values }) => ({ tree, types, values })));
  expect(copies[3].types).toEqual(inputs[3].types);
  const { values } = copies[1];
  expect(values.bdt).toEqual(await expectedScores(kFold, inputs[1]));
  for (const suffix of ['', '_unclustUp']) {
    const passes = values[`MET_pt${suffix}`].map((pt) => Number(pt > 50));
    expect(values[`score_with_cuts_passed${suffix}`]).toEqual(passes);
    expect(values[`score_with_cuts${suffix}`].map((value) => Number(value !== null))).toEqual(passes);
  }
  const again = await score(fresh(), { paths: [join(out, first)], name: 'bdt', copy: true });
  expect(again.failed[0].message).toMatch(/already has bdt, .* another name/);
});

test('a bad file is reported, the rest go on, and a second run does only what is left', async () => {
  const [own, out] = [at('damaged'), fresh()];
  cpSync(at('production'), own, { recursive: true });
  truncateSync(join(own, first), 2000);
  const { status, stdout, stderr } = cli(
    'apply',
    kFold,
    pattern('damaged'),
    at('absent.root'),
    '--out-dir',
    out,
  );
  expect([status, stdout]).toEqual([2, expect.stringMatching(/Wrote 7 files .*\n2 could not be scored/)]);
  expect(stderr).toMatch(/absent.root: there is no such file.*\n.*ttH.nano_1.root: it is truncated/);
  expect(filesIn(out)).toHaveLength(7);

  const again = (options) => score(out, { paths: [pattern('damaged')], ...options });
  cpSync(at('production', first), join(own, first));
  expect(written(await again())).toBe(1);
  expect(written(await again())).toBe(0);
  truncateSync(join(out, first), 500);
  rmSync(join(out, '2018/WW/nano_1.root'));
  expect(written(await again())).toBe(2);
  expect(written(await again({ raw: true }))).toBe(8);

  // Other bytes under the same size and time.
  utimesSync(join(own, first), 1000, 1000);
  expect(written(await again({ raw: true }))).toBe(1);
  writeFileSync(join(own, first), Buffer.alloc(statSync(join(own, first)).size));
  utimesSync(join(own, first), 1000, 1000);
  expect((await again({ raw: true })).failed).toHaveLength(1);
  expect(existsSync(join(out, first))).toBe(false);
});

test('a cancel after a change of model leaves only whole outputs of the new one', async () => {
  const [model, out] = [at('changing.json'), fresh()];
  cpSync(kFold, model);
  await score(out, { model: { path: model } });
  cpSync(withCuts, model);
  const running = score(out, { model: { path: model } });
  await expect
    .poll(() => engine.queue.statuses.some(({ message }) => /^[1-9] of 8/.test(message)), {
      interval: 1,
      timeout: 20_000,
    })
    .toBe(true);
  await Promise.all([engine.queue.cancelAll(), expect(running).rejects.toThrow('Cancelled')]);
  const left = filesIn(out);
  expect(left.length).toBeLessThan(8);
  for (const name of left) expect((await readAll(join(out, name)))[0].types).toHaveProperty('passed');
  expect(written(await score(out, { model: { path: model } }))).toBe(8 - left.length);
});

test('no input, other ntuple or scores of another sample are overwritten', async () => {
  const before = readFileSync(at('production', first));
  await expect(score(at('production'))).rejects.toThrow(/it is one of the inputs/);
  cpSync(at('production', first), at('ntuples/nano_1.root'));
  const other = await score(at('ntuples'), { paths: [at('production/2017/WW')] });
  expect(other.failed[0].message).toMatch(/is in the way, and holds no scores/);
  for (const path of [at('production', first), at('ntuples/nano_1.root')])
    expect(readFileSync(path).equals(before)).toBe(true);

  const out = fresh();
  await score(out, { paths: [at('production/2017/WW')] });
  await expect(score(out, { paths: [at('production/2017/ttH')] })).rejects.toThrow(
    /holds the scores of .*WW/,
  );
  const mistakes = [
    { renames: [{ from: 'MET_smeared', to: 'MET_pt' }] },
    { variations: [{ name: 'x', kind: 'suffix', text: '_absent' }] },
    { model: { path: at('production/samples.csv') } },
  ];
  for (const mistake of mistakes)
    await expect(score(out, { paths: [at('production/2017/WW')], ...mistake })).rejects.toThrow(
      /MET_smeared|_absent|not a Separatrix model/,
    );
  expect(filesIn(out)).toEqual(['nano_1.root']);
});

test('outputs within the reach of the pattern are not taken for inputs', async () => {
  mkdirSync(at('nested'));
  cpSync(at('production', first), at('nested/a.root'));
  const again = () => score(at('nested/scores'), { paths: [at('nested/**/*.root')] });
  await again();
  expect(await again()).toMatchObject({ outputs: [{ kept: true }], failed: [] });
});

test('the best candidate is marked among rows that share a run and an event, wherever they lie', async () => {
  const candidate = (row) => ({
    run: row % 2,
    event: 2 ** 40 + (row % 37),
    ...{
      lep_pt: 20 + ((row * 17) % 61),
      lep_eta: 0,
      MET_pt: 30 + (row % 7) * 20,
      HT: 300,
      mjj: 100,
      nJet: 3,
    },
    MET_pt_odd: 30 + (row % 5) * 30,
  });
  const variations = [{ name: 'odd', kind: 'suffix', text: 'odd' }];
  const {
    outputs: [{ output, notes }],
  } = await score(fresh(), { paths: [csv(5000, candidate)], copy: true, bestPerEvent: true, variations });
  expect(notes).toEqual(['Events are told apart by run and event.']);
  const { values } = await read(output);
  for (const suffix of ['', '_odd']) {
    const [scores, best] = [values[`score${suffix}`], new Map()];
    scores.forEach((value, row) => {
      const event = `${values.run[row]} ${values.event[row]}`;
      if (!best.has(event) || value > scores[best.get(event)]) best.set(event, row);
    });
    expect(best.size).toBe(74);
    const rows = new Set(best.values());
    expect(values[`best${suffix}`].map(Number)).toEqual(scores.map((_, row) => Number(rows.has(row))));
  }
});

test("a model of objects marks each entry's best, beside a model of events", async () => {
  const [perJet, out] = [at('per-jet.json'), fresh()];
  const files = ['--signal', at('production', first), '--background', at('production/2017/WW')];
  cliJson(
    'train',
    ...files,
    '--objects',
    'Jet_pt',
    '--features',
    'Jet_pt',
    '--model',
    'fisher',
    '--out',
    perJet,
  );
  const alongside = [{ name: 'jet', model: { path: perJet } }];
  await score(out, {
    paths: [at('production', first)],
    trees: ['Events'],
    alongside,
    bestPerEvent: true,
    keep: ['nJet'],
  });
  const { values } = await read(join(out, 'nano_1.root'));
  // The jets are in order of momentum, with which the score rises.
  expect(values.jet_best).toEqual(values.nJet.map((count) => [1, ...Array(count - 1).fill(0)]));
  expect(new Set(values.best)).toEqual(new Set([1]));
});

test('a merged output says which file, tree and entry each row came from, and that of one table is as it was', async () => {
  const out = at('merged.parquet');
  const merge = (options) => call('applyModel', { model: { path: kFold }, out, keep: ['event'], ...options });
  await merge({ paths: [at('production/2017/*/*.root')], trees: ['Events*'] });
  const [{ values }, sources] = [
    await read(out),
    JSON.parse(readFileSync(at('merged.sources.json'), 'utf8')),
  ];
  expect(Object.keys(values)).toEqual(['event', 'score', 'source', 'entry']);
  expect(sources).toHaveLength(10);
  const events = [];
  for (const { path, tree } of sources) events.push((await read(`${path}:${tree}`)).values.event);
  expect(values.source.map((source, row) => events[source][values.entry[row]])).toEqual(values.event);
  expect(values.event).toHaveLength(events.flat().length);
  expect(sources.map(({ firstRow }) => firstRow)).toEqual(
    [...sources.keys()].map((source) => values.source.indexOf(source)),
  );

  expect((await merge({ paths: [at('production', first)] })).files).toEqual([out]);
  expect(Object.keys((await read(out)).values)).toEqual(['event', 'score']);
});

test('CSV outputs that are written side by side each hold their own rows', async () => {
  const scratch = fresh();
  mkdirSync(scratch);
  const paths = [0, 1, 2, 3].map((index) => at(`side-by-side-${index}.csv`));
  const tableOf = (value) => ({
    name: 'scores',
    columns: [{ name: 'score', type: 'int32', list: false }],
    batches: [{ rows: 1, columns: [{ values: Int32Array.of(value) }] }],
  });
  await Promise.all(paths.map((path, index) => writeTable(path, 'csv', tableOf(index), { scratch })));
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(
    paths.map((_, index) => `score\n${index}\n`),
  );
  expect(readdirSync(scratch)).toEqual([]);
});
