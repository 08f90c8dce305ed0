// A model meets files that mark their missing values in another way than its training did.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mergeExtremes } from '../../../../src-main/inspection/extremes.ts';
import { extremesOf } from '../../../../src-main/inspection/profile.ts';
import { exportOf } from '../../../../src-main/formats/exports/index.ts';
import { readAnyModel } from '../../../../src-main/formats/imports/index.ts';
import { readModel } from '../../../../src-main/formats/model-file.ts';
import { writeRootFile } from '../../../../src-main/io/root/write/index.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { cli, cliJson } from '../../../support/cli.ts';
import { eventsBench } from '../../../support/events.ts';

const { engine, call, edit, load, csv, folder } = eventsBench();
const random = randomStream(1, 'other sentinels');
const rows = Array.from({ length: 1500 }, (_, index) => {
  const label = index % 2;
  const j2 = random() < 0.3 + 0.4 * label ? null : Math.fround(20 + 40 * random() + 10 * label);
  return { j1: Math.fround(20 + 80 * random()), j2, label };
});
const marked = (mark, count = rows.length) =>
  csv(count, (index) => ({ ...rows[index], j2: rows[index].j2 ?? mark }));
const COMPUTING = [
  '--define',
  'sum=j1+j2',
  '--define',
  'ratio=j2 == -999 ? 0 : j2/j1',
  '--cut',
  'j2 != -999 || j1 > 40',
];
let files = 0;

async function trained(...words) {
  await load(...words);
  await edit({ settings: { bdt: { trees: 15, patience: 0 } } });
  const path = join(folder, `model${files++}.json`);
  await call('saveModel', { id: (await engine.runs.complete('train', {})).id, path });
  return path;
}

async function scores(model, file, options = {}) {
  const out = join(folder, `scores${files++}.csv`);
  try {
    await call('applyModel', { model: { path: model }, paths: [file], out, ...options });
  } catch (error) {
    expect(existsSync(out)).toBe(false);
    throw error;
  }
  return readFileSync(out, 'utf8');
}

async function evaluated(model, ...words) {
  await load(...words);
  return call('runResult', { id: (await call('openModel', { path: model })).id });
}

const everywhere = (value) => ({ missing: [{ value, columns: null }] });

describe('apply', () => {
  test.each([
    ['plain features', -999, []],
    ['formulas and cuts', -999, COMPUTING],
    ['gaps in place of a sentinel', '', ['--define', 'sum=j1+j2']],
  ])('with %s stops at another mark, and once told gives the scores of its own', async (_, own, words) => {
    const model = await trained(marked(own), ...words);
    const expected = await scores(model, marked(own));
    for (const mark of [-99, 0, Math.fround(-999.9)]) {
      const [file, value] = [marked(mark), Number(mark.toFixed(1))];
      await expect(scores(model, file)).rejects.toThrow(
        new RegExp(`has ${value} in j2, .*--missing ${value}`),
      );
      expect(await scores(model, file, everywhere(value))).toBe(expected);
    }
  });

  test('stops at a few rows, at a column of nothing else, and at a later file read straight from ROOT', async () => {
    const model = await trained(marked(-999));
    const root = join(folder, 'other.root');
    const names = ['j1', 'j2'];
    const columns = names.map((name) => ({ values: Float32Array.from(rows, (row) => row[name] ?? 9999) }));
    await writeRootFile(root, [
      {
        name: 'events',
        columns: names.map((name) => ({ name, type: 'float32', list: false })),
        batches: [{ rows: rows.length, columns }],
      },
    ]);
    await expect(scores(model, marked(-99, 6))).rejects.toThrow('-99 in j2');
    await expect(
      scores(
        model,
        csv(3, () => ({ j1: 50, j2: -99 })),
      ),
    ).rejects.toThrow('-99 in j2');
    await expect(scores(model, root, { paths: [marked(-999), root] })).rejects.toThrow(
      'other.root has 9999 in j2',
    );
    expect(await scores(model, root, everywhere(9999))).toBe(await scores(model, marked(-999)));
  });

  test('watches a column that only a cut reads, and takes its name in the file', async () => {
    const model = await trained(marked(-999), '--features', 'j1', '--cut', 'j2 != -999');
    const file = csv(rows.length, (index) => ({ j1: rows[index].j1, J2: rows[index].j2 ?? -1 }));
    const renames = [{ from: 'J2', to: 'j2' }];
    const within = (column) => ({ renames, missing: [{ value: -1, columns: [column] }] });
    await expect(scores(model, file, { renames })).rejects.toThrow('--missing -1:j2');
    expect(await scores(model, file, within('J2'))).toBe(await scores(model, marked(-999)));
    await expect(scores(model, file, within('j3'))).rejects.toThrow('j3');
  });

  test('watches the elements of a list, and sums them as training did', async () => {
    async function listed(mark) {
      const path = join(folder, `lists${mark}.root`);
      const columns = [
        { name: 'jets', type: 'float32', list: true },
        { name: 'label', type: 'int32', list: false },
      ];
      const values = [
        {
          values: Float32Array.from(rows.flatMap(({ j1, j2 }) => [j1, j2 ?? mark])),
          offsets: Uint32Array.from({ length: rows.length + 1 }, (_, at) => 2 * at),
        },
        { values: Int32Array.from(rows, ({ label }) => label) },
      ];
      await writeRootFile(path, [
        { name: 'events', columns, batches: [{ rows: rows.length, columns: values }] },
      ]);
      return path;
    }
    const [own, other] = [await listed(-999), await listed(-99)];
    const model = await trained(own, '--define', 'ht=Sum$(jets)', '--define', 'second=jets[1]');
    await expect(scores(model, other)).rejects.toThrow('-99 in jets');
    expect(await scores(model, other, everywhere(-99))).toBe(await scores(model, own));
  });

  test('does not stop at what training took as a number, nor at a value that is only out of range', async () => {
    const file = marked(-999);
    const model = await trained(file, '--label', 'label', '--no-guesses');
    expect(await scores(model, file)).toBe(await scores(model, file, { guess: false }));
    const wider = csv(rows.length, (index) => ({
      j1: 10 * rows[index].j1 - 500,
      j2: rows[index].j2 ?? -999,
    }));
    expect(await scores(model, wider)).toBe(await scores(model, wider, { guess: false }));
  });

  test.each(['xgboost', 'tmva'])('knows the sentinels of its own %s export', async (format) => {
    const file = marked(-999);
    const model = await trained(file);
    const path = join(folder, `exported.${format}`);
    writeFileSync(path, (await exportOf(await readModel(model), format, 'model.xml')).files[0].content);
    writeFileSync(`${path}.json`, JSON.stringify((await readAnyModel(path)).model));
    const numbers = async (used) => (await scores(used, file)).trim().split('\n').slice(1).map(Number);
    expect(await numbers(`${path}.json`)).toEqual((await numbers(model)).map((it) => expect.closeTo(it, 5)));
  });

  test('takes --missing and --no-guesses, and --missing is what evaluate takes too', async () => {
    const [own, other, out] = [marked(-999), marked(-99), join(folder, 'cli.csv')];
    const model = await trained(own, ...COMPUTING);
    const signal = (...words) => cliJson('apply', model, ...words, '--out', out).signal;
    expect(cli('apply', model, other, '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--missing -99'),
    });
    const expected = signal(own);
    expect(signal(other, '--missing', -99)).toBe(expected);
    expect(signal(other, '--no-guesses')).not.toBe(expected);
    const auc = (...words) => cliJson('evaluate', model, ...words, '--label', 'label', '--no-guesses').auc;
    expect(auc(other, '--missing', -99)).toBe(auc(own));
  }, 120_000);
});

describe('evaluate', () => {
  test("takes on the sample's sentinel, while the analysis's own cut sees the file's value", async () => {
    const model = await trained(marked(-999), ...COMPUTING);
    const { test: expected } = await evaluated(model, marked(-999), '--cut', 'j2 == -999 || j1 < 90');
    expect((await evaluated(model, marked(-99), '--cut', 'j2 == -99 || j1 < 90')).test.auc).toBe(
      expected.auc,
    );
    await expect(evaluated(model, marked(0))).rejects.toThrow('0 in j2');
  });

  test('keeps the sentinels of columns that the model does not read', async () => {
    const file = marked(-999);
    const model = await trained(file, '--features', 'j1');
    const { test: expected } = await evaluated(model, file, '--cut', 'j2 > 0');
    expect((await evaluated(model, file, '--cut', 'present(j2)')).test).toEqual(expected);
  });

  test.each(['trained so', 'with no record'])(
    'leaves a value as a number for a model %s, and says so',
    async (how) => {
      const file = marked(-999);
      const model = await trained(file, '--label', 'label', '--no-guesses');
      const stored = JSON.parse(readFileSync(model, 'utf8'));
      if (how === 'with no record') delete stored.recipe.ranges;
      writeFileSync(model, JSON.stringify(stored));
      const { test: expected } = await evaluated(model, file, '--label', 'label', '--no-guesses');
      expect(await evaluated(model, file)).toMatchObject({
        test: expected,
        notes: expect.arrayContaining([expect.stringContaining('takes -999 in j2 as a number')]),
      });
      await expect(evaluated(model, file, '--cut', 'present(j2)')).rejects.toThrow('Write j2 != -999');
    },
  );
});

test('the extremes of two blocks merge to those of the whole', async () => {
  for (let round = 0; round < 200; round++) {
    const values = Float32Array.from({ length: 6 }, () => [NaN, -9, -1, 0, 5][Math.floor(5 * random())]);
    const [whole, ...halves] = await Promise.all(
      [values, values.slice(0, 3), values.slice(3)].map(extremesOf),
    );
    const text = (extremes) =>
      JSON.stringify([extremes.count, extremes.present, extremes.low, extremes.high]);
    expect(text(mergeExtremes(...halves))).toBe(text(whole));
  }
});
