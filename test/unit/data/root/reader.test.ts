import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rootReader } from '../../../../src-main/io/root/index.ts';
import { readBatches, streamOf } from '../../../../src-main/io/root/table.ts';
import { hasRealData, realFile } from '../../../support/real-data.ts';
import {
  expectSamples,
  readEntries,
  rootFixture,
  sampleNtuples,
  sampleTrees,
} from '../../../support/root-samples.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const folder = scratchFolder();
const trees = rootFixture('trees.root');

test('reads every kind of branch, in folders, from the newest cycle', () =>
  expectSamples(trees, sampleTrees, 60));

test('reads every kind of field, over clusters and groups', () =>
  expectSamples(rootFixture('ntuples.root'), sampleNtuples, 60));

test('widens narrow integers', async () => {
  for (const name of ['trees.root', 'ntuples.root']) {
    const [{ columns }] = await rootReader.describe(rootFixture(name));
    expect(Object.fromEntries(columns.map(({ name, type }) => [name, type]))).toMatchObject({
      flag: 'bool',
      u8: 'int32',
      u16: 'int32',
      u32: 'int64',
      u64: 'uint64',
      half: 'float32',
      f64: 'float64',
      word: 'text',
    });
  }
});

test('gives a column as often as it is asked for, and counts rows with none', async () => {
  for (const tree of ['plain', 'deep/er/embedded']) {
    const seen = [];
    for await (const { columns } of rootReader.read({ path: trees, tree }, ['f32', 'counted', 'f32']))
      seen.push(columns[0].values[59], columns[2].values[59]);
    expect(seen).toEqual([59.5, 59.5]);
  }
  const batches = [];
  for await (const batch of rootReader.read({ path: trees, tree: 'plain' }, [])) batches.push(batch);
  expect(batches).toEqual([{ rows: 60, columns: [], borrowed: [] }]);
});

test('names what is missing', async () => {
  await expect(readEntries(trees, 'other', [])).rejects.toThrow(
    /trees.root: it has no "other".*plain, objects/,
  );
  await expect(readEntries(trees, null, [])).rejects.toThrow(/choose among plain/);
  await expect(readEntries(trees, 'plain', ['pt'])).rejects.toThrow(/plain has no "pt"/);
  await expect(readEntries(trees, 'plain', ['partial'])).rejects.toThrow(/it has 2 entries/);
  await expect(rootReader.describe(join(folder, 'absent.root'))).rejects.toThrow(
    /absent.root: there is no such/,
  );
});

test.skipIf(process.platform === 'win32')('takes a path that looks like an address as a path', async () => {
  mkdirSync(join(folder, 'http:'));
  copyFileSync(trees, join(folder, 'http:', 'trees.root'));
  const before = process.cwd();
  process.chdir(folder);
  const tables = await rootReader.describe('http://trees.root').finally(() => process.chdir(before));
  expect(tables[0].entries).toBe(60);
});

test('cuts segments into any requests without losing or repeating an entry', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(fc.array(fc.integer(), { maxLength: 3 }), { minLength: 1 })),
      fc.integer({ min: 1, max: 25 }),
      async (stored, step) => {
        const { take } = streamOf(
          'int32',
          0,
          stored.map((lists) => ({
            entries: lists.length,
            load: async () => ({
              values: Int32Array.from(lists.flat()),
              offsets: Uint32Array.from(
                { length: lists.length + 1 },
                (_, i) => lists.slice(0, i).flat().length,
              ),
            }),
          })),
        );
        const expected = stored.flat();
        for (let first = 0; first < expected.length; first += step) {
          const wanted = expected.slice(first, first + step);
          const { values, offsets } = await take(wanted.length);
          expect(offsets[0]).toBe(0);
          expect(wanted.map((_, i) => [...values.subarray(offsets[i], offsets[i + 1])])).toEqual(wanted);
        }
        await expect(take(1)).rejects.toThrow('ends early');
      },
    ),
  ));

test('reads no further than one batch ahead', async () => {
  const requests = [];
  const take = async (rows) => (requests.push(rows), { values: new Float32Array(0) });
  const batches = readBatches(1e9, [{ open: async () => ({ bytes: 4e9, take }) }]);
  await batches.next();
  await batches.return();
  expect(requests).toHaveLength(2);
  expect(4 * requests[0]).toBeLessThan(64 * 2 ** 20);
});

describe.skipIf(!hasRealData)('public files', () => {
  test('says what a file without events holds', () =>
    expect(rootReader.describe(realFile('root-formats/uproot-histograms.root'))).rejects.toThrow(
      /no TTree or RNTuple of events, only one \(TH1F\), two \(TH1F\), three \(TH1F\)/,
    ));

  test('lists the branches of an empty tree', async () => {
    const [table] = await rootReader.describe(realFile('root-formats/uproot-empty.root'));
    expect([table.entries, table.columns.map(({ name }) => name)]).toEqual([0, ['x', 'y', 'z']]);
  });

  test('gives NanoAOD the same columns as a TTree and as an RNTuple', async () => {
    const paths = [
      'nanoAOD_2015_CMS_Open_Data_ttbar.root',
      'cmsopendata2015_ttbar_19980_NANOAOD_RNTupleImporter_rntuple_v1-0-0-1.root',
    ].map((name) => realFile(`root-formats/${name}`));
    const [[tree], [ntuple]] = await Promise.all(paths.map(rootReader.describe));
    const names = ({ columns }) => columns.map(({ name }) => name).sort();
    expect(names(ntuple)).toEqual(names(tree));
    expect(tree.columns).toHaveLength(947);
  });
});
