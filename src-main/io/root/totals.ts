// The counts of generated events, and sums of their weights, that ntuple makers keep beside the events.
import { basename } from 'node:path';
import { sum } from 'd3-array';
import type { Total } from '../../contract/sources.ts';
import { listed } from '../../contract/wording.ts';
import type { Numbers } from '../arrays.ts';
import { Refusal } from '../refusal.ts';
import type { Key, RootFile } from './file.ts';
import { isHistogram, readBins } from './histogram-bins.ts';
import { readBatches, type RootTable } from './table.ts';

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
/** One that is asked for by name may have a bin for each of many variations. */
const MAX_NAMED_BINS = 100_000;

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
function branchTotals(
  tree: string,
  { entries, columns }: RootTable,
  isWanted: (branch: string) => boolean,
): Promise<Total[]> {
  const wanted = columns.filter(({ name, type, list }) => isWanted(name) && type !== 'text' && !list);
  return unlessRefused(tree, async () => {
    const sums = wanted.map(() => 0);
    for await (const batch of readBatches(wanted.length > 0 ? entries : 0, wanted))
      batch.columns.forEach(
        ({ values }, index) => (sums[index] += sum<number | bigint>(values as Numbers, Number)),
      );
    return wanted.map(({ name }, index) => ({ name: `${tree}:${name}`, value: finite(sums[index]) }));
  });
}

export async function treeTotals(tree: string, table: RootTable): Promise<Total[]> {
  return TREE_NAME.test(basename(tree)) ? branchTotals(tree, table, (name) => TOTAL_NAME.test(name)) : [];
}

async function binsOf(file: RootFile, path: string, key: Key): Promise<Total[]> {
  const bins = await readBins(file, key, MAX_BINS);
  return bins.map(({ content }, bin) => ({ name: `${path}:${bin + 1}`, value: finite(content) }));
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

/** Any tree's branch or histogram's bin. One that is not there has no value, and says what the file has instead. */
export async function namedTotal(
  file: RootFile,
  contents: Map<string, Key>,
  tables: Map<string, () => Promise<RootTable>>,
  name: string,
): Promise<Total> {
  const colon = name.indexOf(':');
  const [holder, part] = [name.slice(0, colon), name.slice(colon + 1)];
  const lacking = (instead: string): Total => ({ name, value: null, instead });
  const table = await tables.get(holder)?.();
  if (table) {
    const numbers = table.columns.filter(({ type, list }) => type !== 'text' && !list).map((it) => it.name);
    const [total] = await branchTotals(holder, table, (branch) => branch === part);
    return numbers.includes(part) ? { ...total, name } : lacking(`${holder} has ${listed(numbers, 12)}`);
  }
  const key = contents.get(holder);
  if (!key || !isHistogram(key)) {
    const holders = [...contents].filter(([path, own]) => tables.has(path) || isHistogram(own));
    return lacking(
      `It holds ${listed(
        holders.map(([path]) => path),
        12,
      )}`,
    );
  }
  const bins = await readBins(file, key, MAX_NAMED_BINS);
  const bin =
    (/^\d+$/.test(part) && bins[Number(part) - 1]) || bins.find(({ label }) => label?.trim() === part);
  if (bin) return { name, value: finite(bin.content) };
  const labels = bins.flatMap(({ label }) => (label ? `"${label}"` : []));
  return lacking(
    `${holder} has the bins 1 to ${bins.length}${labels.length > 0 ? `, labelled ${listed(labels, 12)}` : ''}`,
  );
}
