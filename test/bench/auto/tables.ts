// The tables on which Auto is compared with its peers, as the command line opens them.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chosenFeatures } from '../../../src-main/contract/analysis.ts';
import { Engine } from '../../../src-main/engine/engine.ts';
import type { DataFlags } from '../../../src-main/engine/flags/data.ts';
import { loadFrame } from '../../../src-main/frames/files.ts';
import type { Frame } from '../../../src-main/frames/frame.ts';
import { threadCount } from '../../../src-main/kernels/threads.ts';
import { loadData } from '../../../src-main/shell/cli/setup.ts';
import { realFile } from '../../support/real-data.ts';
import { pythonPeers } from '../row.ts';
import { dataFolder, writeArrays } from '../table.ts';
import { collisions } from './collisions.ts';

function collisionFile(events: number): DataFlags {
  const path = join(dataFolder, `collisions-${events}.parquet`);
  if (!existsSync(path)) {
    const [{ columns, labels }, table] = [collisions(events, events), `${path}.arrays`];
    writeArrays(table, columns, labels);
    pythonPeers('events.py', { work: 'write', table, path });
    rmSync(table, { recursive: true });
  }
  return { files: [path] };
}

const files = (...names: string[]): DataFlags => ({ files: names.map(realFile) });

export const generatedTables: Record<string, () => DataFlags> = {
  'collisions-100k': () => collisionFile(100_000),
  'collisions-1m': () => collisionFile(1_000_000),
};

/** Each has the roles, weights and features that are guessed, unless a flag says otherwise. */
export const publicTables: Record<string, () => DataFlags> = {
  higgs: () => ({ ...files('higgs/Higgs_data.root'), test: [realFile('higgs/higgs.csv')], label: 'label' }),
  magic: () => files('uci/magic04.data'),
  spambase: () => files('uci/spambase.data'),
  wisconsin: () => files('uci/breast-cancer-wisconsin.data'),
  'course-3': () => files('course/BDT_signal_train.txt', 'course/BDT_background_train.txt'),
  'course-16': () => ({ ...files('course/BDT_16var.txt'), label: 'Entry$ % 2 == 0' }),
  'atlas-higgs': () => files('atlas-higgsml'),
  'dark-matter': () => ({ ...files('atlas-dark-matter'), sumSignals: true }),
  tmva: () => files('tmva/tmva_class_example.root'),
  'cms-vbf': () => files('cms-vbf/vbf13TeV_train.root', 'cms-vbf/ggf13TeV_train.root'),
  'cms-top': () => ({
    signal: [realFile('cms-jagged/single_top.root')],
    background: [realFile('cms-jagged/ww.root')],
  }),
  belle2: () => files('belle2/signal.root', 'belle2/ccbar.root'),
  aleph: () => ({ ...files('aleph/AlephBtag_MC_train_Nev5000.csv'), ignore: ['nnbjet'] }),
  'fair-universe': () => files('fair-universe/FAIR_Universe_HiggsML_data.parquet'),
  dalitz: () => files('flavour/dalitzdata.root'),
  categories: () => files('categories/toy_sigbkg_categ_offset.root'),
};

export interface Split {
  engine: Engine;
  train: Frame;
  test: Frame;
}

/** Opens a table in an engine of its own, with 30% held out by this seed. */
export async function withSplit<T>(
  name: string,
  seed: number,
  use: (split: Split) => Promise<T>,
): Promise<T> {
  const engine = new Engine(threadCount());
  try {
    await engine.api.edit({ edit: { seed } });
    await loadData(engine, { files: [], guesses: true, ...{ ...publicTables, ...generatedTables }[name]() });
    const { analysis } = engine.session;
    const frameOf = (part: 'train' | 'test') =>
      engine.queue
        .submit({ title: name, lane: 'long' }, (job) =>
          engine.data.frame(analysis, part, { columns: chosenFeatures(analysis) }, job),
        )
        .then(loadFrame);
    return await use({ engine, train: await frameOf('train'), test: await frameOf('test') });
  } finally {
    await engine.close();
  }
}
