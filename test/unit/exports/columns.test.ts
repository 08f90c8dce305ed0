import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportOf } from '../../../src-main/formats/exports/index.ts';
import { readModel } from '../../../src-main/formats/model-file.ts';
import { writeListedCollisions } from '../../support/collisions.ts';
import { eventsBench } from '../../support/events.ts';

const { engine, folder, call, load } = eventsBench();

test.each([
  ['Max$(Muon_pt)', 'python', 'to you, as "Muon_pt" is a list. The C++ header does not.'],
  ['Max$(Muon_pt)', 'onnx', 'to you, as "Muon_pt" is a list. The C++ header does not.'],
  ['2 * MET_pt', 'xgboost', 'to you. The C++ header does not.'],
  [
    'MET_pt + Entry$ % 3',
    'cpp',
    'to you, as Entry$ is no column of the event. The card lists what is needed.',
  ],
])(
  'where it cannot compute %s, the %s export says so and takes the features',
  async (formula, format, note) => {
    const events = await writeListedCollisions(join(folder, `${format}.root`), 200);
    await load(events, '--define', `f=${formula}`, '--features', 'f');
    const path = join(folder, 'model.json');
    await call('saveModel', { id: (await engine.runs.complete('train', { learner: 'tree' })).id, path });
    const { notes, files } = await exportOf(await readModel(path), format, 'model');
    expect(notes[0]).toBe(`This export leaves the formulas ${note}`);
    expect(files.map(({ ending }) => ending).join()).not.toContain('.columns');
    expect(String(files[0].content)).not.toContain('score_of_columns');
  },
);
