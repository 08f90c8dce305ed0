import { linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { scoreOf } from '../../../../src-main/statistics/scores.ts';
import { readModel } from '../../../../src-main/formats/model-file.ts';
import { writeRootFile } from '../../../../src-main/io/root/write/index.ts';
import { margins } from '../../../../src-main/models/score.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { cli } from '../../../support/cli.ts';
import { eventsBench } from '../../../support/events.ts';
import { hasRealData, realFile } from '../../../support/real-data.ts';

const { engine, call, edit, frame, load, csv, folder } = eventsBench();
const random = randomStream(1, 'files');
const rows = Array.from({ length: 5000 }, (_, index) => ({
  id: 2n ** 60n + BigInt(index >> 1),
  jet_pt: index % 9 ? random() + (index % 2) / 3 : -999,
  eta: 4 * random() - 2,
  note: ['=1+1', 'plain', '-3'][index % 3],
  label: index % 2,
}));
const table = csv(rows.length, (index) => rows[index]);
const inFolder = (name) => join(folder, name);
const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1);
const cellsOf = (path) => linesOf(path).map((line) => line.split(','));

/** Trains on the loaded events, and gives the model's file with its margins on the frame of all of them. */
async function trained(name) {
  await edit({ settings: { bdt: { trees: 10, patience: 0 } } });
  const { id } = await engine.runs.complete('train', {});
  const path = inFolder(name);
  await call('saveModel', { id, path });
  const { classifier, recipe } = await readModel(path);
  return { path, expected: [...margins(classifier, await frame('all', recipe.features))] };
}

const apply = (model, paths, options) => call('applyModel', { model: { path: model }, paths, ...options });

describe('apply', () => {
  test('writes just the header for a tree with no entries, of which inspect says what it holds', async () => {
    await load(table);
    const { path } = await trained('plain.json');
    const columns = ['jet_pt', 'eta'].map((name) => ({ name, type: 'float32', list: false }));
    await writeRootFile(inFolder('empty.root'), [{ name: 'events', columns, batches: [] }]);
    await apply(path, [inFolder('empty.root')], { out: inFolder('none.csv') });
    expect(linesOf(inFolder('none.csv'))).toEqual(['score']);
    expect(cli('inspect', inFolder('empty.root')).stdout).toContain(
      'empty.root:events has no entries, only the columns jet_pt and eta',
    );
  });

  test('gives the scores of training, row for row, through the whole recipe', async () => {
    await load(table, '--rename', 'jet_pt=pt', '--define', 'ratio=pt/(3+eta)', '--cut', 'abs(eta) < 1.5');
    const { path, expected } = await trained('model.json');
    const out = inFolder('scores.csv');
    const applied = await apply(path, [table, table], {
      out,
      keep: ['id', 'no*'],
      threshold: 0.5,
      ids: { column: 'id', stem: inFolder('ids') },
    });

    const [header, ...cells] = cellsOf(out);
    expect(header).toEqual(['id', 'note', 'score', 'passed', 'signal']);
    const twice = [...rows, ...rows];
    expect(cells.map(([id]) => id)).toEqual(twice.map(({ id }) => String(id)));
    expect(cells.slice(0, 3).map(([, note]) => note)).toEqual(["'=1+1", 'plain', '-3']);
    expect(cells.map(([, , score, passed]) => [score !== '', passed === '1'])).toEqual(
      twice.map(({ eta }) => Array(2).fill(Math.abs(eta) < 1.5)),
    );
    expect(cells.filter(([, , score]) => score).map(([, , score]) => Number(score))).toEqual(
      [...expected, ...expected].map(scoreOf),
    );
    const idsOf = (signal) =>
      cells.filter(([, , score]) => Number(score) >= 0.5 === signal).map(([id]) => id);
    expect([linesOf(inFolder('ids.signal.txt')), linesOf(inFolder('ids.background.txt'))]).toEqual([
      idsOf(true),
      idsOf(false),
    ]);
    expect(applied).toMatchObject({ rows: 10_000, scored: 2 * expected.length, signal: idsOf(true).length });
  });

  test('a model trained on two spellings is evaluated on both, whichever file comes first', async () => {
    const spelled = (name, from) =>
      csv(rows.length / 2, (index) => {
        const { eta, jet_pt, label } = rows[from + index];
        return { eta, [name]: jet_pt, label };
      });
    const [own, other] = [spelled('jet1_pt', 0), spelled('Jet_1_pt', rows.length / 2)];
    await load(own, other);
    const { path } = await trained('spelled.json');
    const aucOn = async (...files) => {
      await load(...files, '--test-fraction', 0);
      return (await call('runResult', await call('openModel', { path }))).train.auc;
    };
    expect(await aucOn(other, own)).toBeCloseTo(await aucOn(own, other), 12);
  });

  test('matches by name, names what is missing, and leaves no file behind', async () => {
    await load(table);
    const { path, expected } = await trained('plain.json');
    const other = csv(rows.length, (index) => ({ eta: rows[index].eta, jetPt: rows[index].jet_pt }));
    const out = inFolder('kept.csv');
    writeFileSync(out, 'earlier');
    const before = readdirSync(folder);
    expect(cli('apply', path, other, '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"jet_pt".*nearest is "jetPt"/),
    });
    expect([readdirSync(folder), readFileSync(out, 'utf8')]).toEqual([before, 'earlier']);
    expect((await call('matchInputs', { model: { path }, paths: [other] })).missing).toEqual([
      { name: 'jet_pt', nearest: 'jetPt' },
    ]);

    expect(cli('apply', path, other, '--out', out, '--rename', 'jetPt=jet_pt', '--raw').status).toBe(0);
    expect(linesOf(out).slice(1).map(Number)).toEqual(expected);
    linkSync(other, inFolder('link.csv'));
    await expect(apply(path, [other], { out: inFolder('link.csv') })).rejects.toThrow(/one of the inputs/);
    await expect(apply(path, [table], { out: inFolder('no/such.csv') })).rejects.toThrow(
      /no such file or folder/,
    );
  });

  test('takes an infinity in a ROOT file for missing, as training does', async () => {
    await load(table);
    const { path } = await trained('finite.json');
    const columns = ['jet_pt', 'eta'].map((name) => ({ name, type: 'float32', list: false }));
    const values = [[NaN, Infinity, -Infinity, 1e30], Array(4).fill(0)].map((own) => ({
      values: Float32Array.from(own),
    }));
    const file = inFolder('infinite.root');
    await writeRootFile(file, [{ name: 'events', columns, batches: [{ rows: 4, columns: values }] }]);
    await apply(path, [file], { out: inFolder('infinite.csv') });
    const [, missing, above, below, large] = linesOf(inFolder('infinite.csv'));
    expect([above, below]).toEqual([missing, missing]);
    expect(large).not.toBe(missing);
  });

  test.skipIf(!hasRealData)('scores a ROOT file as training did, with its sentinels', async () => {
    const [signal, background] = ['signal', 'ccbar'].map((name) => realFile(`belle2/${name}.root`));
    await load(
      '--signal',
      signal,
      '--background',
      background,
      '--features',
      'K_p',
      'K_mcPDG',
      'index',
      '--missing',
      '321',
      '--missing',
      '0',
    );
    const { path, expected } = await trained('belle.json');
    await apply(path, [signal, background], { out: inFolder('belle.csv'), raw: true, keep: ['index'] });
    const cells = cellsOf(inFolder('belle.csv')).slice(1);
    expect(cells.map(([, score]) => Number(score))).toEqual(expected);
    expect(cells.at(-1)[0]).toBe('23129');
  });

  test.skipIf(!hasRealData)('writes a list of scores for each entry from a per-object model', async () => {
    const [top, ww] = ['single_top', 'ww'].map((name) => realFile(`cms-jagged/${name}.root`));
    await load(
      '--signal',
      top,
      '--background',
      ww,
      '--objects',
      'Jet_E',
      '--define',
      'pt=hypot(Jet_Px, Jet_Py)',
      '--cut',
      'pt > 40',
    );
    const { path, expected } = await trained('jets.json');
    const out = inFolder('jets.parquet');
    await apply(path, [top, ww], { out, keep: ['NJet'] });
    await load(out, '--cut', 'Length$(score) != NJet || Length$(passed) != NJet');
    expect(
      (await call('cutFlow')).steps.map(({ yields }) => yields[0].rows > 10_000 || yields[0].rows),
    ).toEqual([true, 0]);
    await load(out, '--objects', 'score', '--cut', 'passed');
    expect([...(await frame('all', ['score'])).columns[0].values()]).toEqual(
      expected.map(scoreOf).map(Math.fround),
    );
  });
});

describe('convert', () => {
  test.each(['csv', 'parquet'])('writes the events after cuts and formulas as %s', async (format) => {
    await load(table, '--define', 'Eta=2*eta', '--cut', 'eta > 1');
    const path = inFolder(`converted.${format}`);
    const kept = rows.filter(({ eta }) => eta > 1);
    expect(await call('convert', { path, ignored: ['note'] })).toEqual({
      rows: kept.length,
      columns: ['id', 'jet_pt', 'eta', 'label', 'Eta'],
    });
    await load(path);
    const page = await call('rowPage', {
      columns: ['id', 'jet_pt', 'Eta'],
      offset: kept.length - 1000,
      limit: 1000,
    });
    expect(page.rows.map(({ cells }) => cells)).toEqual(
      kept.slice(-1000).map(({ id, jet_pt: pt, eta }) => [String(id), pt, 2 * eta]),
    );
    await expect(call('convert', { path })).rejects.toThrow(/one of the inputs/);
  });

  test('keeps the class and scale that the files gave', async () => {
    await load(
      '--signal',
      csv(1, () => ({ x: 1.5 }), 'one.csv'),
      '--background',
      csv(1, () => ({ x: 2.5 }), 'two.csv'),
      '--scale',
      'two=4',
    );
    await call('convert', { path: inFolder('both.csv') });
    expect(linesOf(inFolder('both.csv'))).toEqual([
      'x,sample,label,total_weight',
      '1.5,one,1,1.0',
      '2.5,two,0,4.0',
    ]);
  });
});

test('a cancel leaves the analysis as it was, and no file', async () => {
  await load(table);
  const { path } = await trained('cancelled.json');
  const [before, files] = [engine.session.analysis, readdirSync(folder)];
  const cancelled = async (title, work) => {
    const outcome = expect(work).rejects.toMatchObject({ name: 'CancelledError' });
    const job = await vi.waitUntil(
      () => engine.queue.statuses.find((status) => status.title === title && !status.queued),
      { interval: 1 },
    );
    engine.queue.cancel(job.id);
    await outcome;
  };
  await cancelled('Applying the model', apply(path, Array(50).fill(table), { out: inFolder('never.csv') }));
  expect(readdirSync(folder)).toEqual(files);
  const fresh = csv(rows.length, (index) => rows[index]);
  await cancelled('Reading events', call('openFiles', { paths: [fresh] }));
  expect(engine.session.analysis).toBe(before);
  await call('openFiles', { paths: [fresh] });
  expect((await frame('all')).rowCount).toBe(2 * rows.length);
});
