// The public data sets as frames, for tests of learners. Guard their use with `hasRealData`.
import { readFileSync } from 'node:fs';
import { rootReader } from '../../src-main/io/root/index.ts';
import { memoryColumn, memoryFrame } from '../../src-main/frames/frame.ts';
import { realFile } from './real-data.ts';

const cells = (name) =>
  readFileSync(realFile(name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/,|\s+/));

/** A frame of events given as { values, signal, weight?, sample? }. */
export function frameOfEvents(events) {
  const columns = events[0].values.map((_, index) =>
    memoryColumn(
      `c${index + 1}`,
      Float32Array.from(events, ({ values }) => Number(values[index])),
    ),
  );
  return memoryFrame(columns, {
    labels: Uint8Array.from(events, ({ signal }) => Number(signal)),
    weights: Float64Array.from(events, ({ weight = 1 }) => weight),
    samples: Uint16Array.from(events, ({ sample = 0 }) => sample),
  });
}

const labelledLast = (rows, signal) =>
  frameOfEvents(
    rows.map((row) => ({
      values: row.slice(0, -1),
      signal: Number(row.at(-1)) === signal || row.at(-1) === signal,
    })),
  );

export const magic = () => labelledLast(cells('uci/magic04.data'), 'g');
export const spambase = () => labelledLast(cells('uci/spambase.data'), 1);

export const sixteenVariables = () =>
  frameOfEvents(
    cells('course/BDT_16var.txt').map((row, index) => ({ values: row.slice(1), signal: index % 2 === 0 })),
  );

export function threeVariables() {
  const part = (name) =>
    frameOfEvents(
      ['signal', 'background'].flatMap((kind) =>
        cells(`course/BDT_${kind}_${name}.txt`).map((values) => ({ values, signal: kind === 'signal' })),
      ),
    );
  return { train: part('train'), test: part('test') };
}

/** It has negative weights. */
export const darkMatter = () =>
  frameOfEvents(
    ['DM_300', 'DM_800', 'Non-resonant_ll', 'WZ', 'Z+jets', 'ZZ'].flatMap((name, sample) =>
      cells(`atlas-dark-matter/${name}.csv`)
        .slice(1)
        .map(([weight, ...values]) => ({ values, signal: sample < 2, weight: Number(weight), sample })),
    ),
  );

/** The ROOT file to train on, and the CSV file to test on. */
export async function higgs() {
  const [header, ...rows] = cells('higgs/higgs.csv');
  const names = header.slice(0, -1).map((name) => name.replace(/^jet_(\d)/, 'jet$1'));
  const events = [];
  for (const tree of ['sig_tree', 'bkg_tree']) {
    const signal = tree === 'sig_tree';
    const location = { path: realFile('higgs/Higgs_data.root'), tree };
    for await (const { rows: count, columns } of rootReader.read(location, names)) {
      for (let row = 0; row < count; row++)
        events.push({ values: columns.map(({ values }) => values[row]), signal });
    }
  }
  return { train: frameOfEvents(events), test: labelledLast(rows, 1) };
}
