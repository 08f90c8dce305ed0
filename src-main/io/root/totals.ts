// The counts of generated events, and sums of their weights, that ntuple makers keep beside the events.
import { basename } from 'node:path';
import { sum } from 'd3-array';
import type { Total } from '../../contract/sources.ts';
import type { Numbers } from '../arrays.ts';
import { Refusal } from '../refusal.ts';
import { Cursor } from './cursor.ts';
import type { Key, RootFile } from './file.ts';
import { readBatches, type RootTable } from './table.ts';
import { BYTE_COUNT_FLAG } from './tree/object-cursor.ts';

const TREE_NAME = /^(runs|sum_?(of)?_?weights|meta_?(data)?(tree)?)$/i;
const TOTAL_NAME =
  /sum_?(of)?_?(gen|event|evt|mc)*_?w|weights?_?sum|total_?events|event_?count|n_?(gen_?)?ev(en)?ts|cut_?bookkeeper/i;
const HISTOGRAM_NAME = new RegExp(
  `${TOTAL_NAME.source}|cut_?flow|^h?_?(counts?|counters?|gen_?weights?)$`,
  'i',
);
/** A file of histograms may have thousands of such names, and a record of totals has few bins. */
const MAX_HISTOGRAMS = 20;
const MAX_BINS = 100;

/** A total that cannot be read is no reason to refuse the events. It is listed without a value. */
async function unlessRefused(name: string, read: () => Promise<Total[]>): Promise<Total[]> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) return [{ name, value: null }];
    throw error;
  }
}

const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** Each is summed over the entries, of which a merged file has one for every job. */
export async function treeTotals(tree: string, { entries, columns }: RootTable): Promise<Total[]> {
  if (!TREE_NAME.test(basename(tree))) return [];
  const wanted = columns.filter(({ name, type, list }) => TOTAL_NAME.test(name) && type !== 'text' && !list);
  return unlessRefused(tree, async () => {
    const sums = wanted.map(() => 0);
    for await (const batch of readBatches(wanted.length > 0 ? entries : 0, wanted))
      batch.columns.forEach(
        ({ values }, index) => (sums[index] += sum<number | bigint>(values as Numbers, Number)),
      );
    return wanted.map(({ name }, index) => ({ name: `${tree}:${name}`, value: finite(sums[index]) }));
  });
}

/** A TH1D or TH1F is its base class TH1, and then an array of the bins between an underflow and an overflow. */
async function binsOf(file: RootFile, path: string, key: Key): Promise<Total[]> {
  const cursor = new Cursor((await file.object(key)).bytes);
  cursor.skip(6); // Its own length and version.
  cursor.skip(cursor.uint32() - BYTE_COUNT_FLAG);
  const bins = cursor.int32() - 2;
  if (bins > MAX_BINS) return [];
  const next = (): number =>
    key.className === 'TH1D' ? cursor.bytes(8).readDoubleBE() : cursor.bytes(4).readFloatBE();
  next();
  return Array.from({ length: bins }, (_, bin) => ({ name: `${path}:${bin + 1}`, value: finite(next()) }));
}

export async function histogramTotals(file: RootFile, contents: Map<string, Key>): Promise<Total[]> {
  const named = [...contents].filter(
    ([, { name, className }]) => /^TH1[DF]$/.test(className) && HISTOGRAM_NAME.test(name),
  );
  // ATLAS keeps a bookkeeper for each of hundreds of variations.
  const nominal = named.filter(([, { name }]) => !/^CutBookkeeper/.test(name) || name.endsWith('NOSYS'));
  const totals = nominal
    .slice(0, MAX_HISTOGRAMS)
    .map(([path, key]) => unlessRefused(path, () => binsOf(file, path, key)));
  return (await Promise.all(totals)).flat();
}
