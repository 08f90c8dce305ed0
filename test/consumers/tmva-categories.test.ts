// TMVA's Category method, as the real TMVA trains it here, against its own reader's answers.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { readAnyModel } from '../../src-main/formats/imports/index.ts';
import { scoreOf } from '../../src-main/statistics/scores.ts';
import { cliJson } from '../support/cli.ts';
import { runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';
import { gaussians } from '../support/toy-frames.ts';
import { hasConsumers, largestGap, numbersOf, program } from './support.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const { columns, labels } = gaussians(1500, 'categories', { shifts: [1.2, -1, 0.8, 0.3] });
const [a, b, c, count] = columns.map((column) => column.values());
const n = count.map((value) => Math.round(Math.abs(2 * value)));

describe.skipIf(!hasConsumers)("TMVA's categories", () => {
  beforeAll(() => {
    const rows = Array.from(
      labels,
      (label, row) => `${[a, b, c, n].map((values) => values[row])},${label}\n`,
    );
    writeFileSync(at('events.csv'), `a,b,c,n,label\n${rows.join('')}`);
    runMacro(program('train_tmva_categories.C'), folder);
  });

  test.each([
    ['trees', (response) => (response + 1) / 2],
    ['purities', (response) => response],
    ['fishers', scoreOf],
    ['lds', scoreOf],
  ])('of %s route each event as its reader does, and count those in none', (name, toScore) => {
    cliJson('import', at(`categories/weights/peer_${name}.weights.xml`), '--out', at('model.json'));
    const { notes } = cliJson('apply', at('model.json'), at('events.csv'), '--out', at('scores.csv'));
    const scores = numbersOf(readFileSync(at('scores.csv'), 'utf8').replace('score', ''));
    const expected = numbersOf(readFileSync(at(`${name}.txt`), 'utf8')).map(toScore);
    expect(largestGap(scores, expected)).toBeLessThan(1e-5);
    expect(notes.join()).toContain(`: ${n.filter((value) => value > 3).length} rows`);
  });

  test('keep the variables of their training, and say where its reader does not', async () => {
    const notesOf = async (name) =>
      (await readAnyModel(at(`categories/weights/peer_${name}.weights.xml`))).notes.join();
    expect(await notesOf('reordered')).toContain('may give other scores');
    expect(await notesOf('trees')).not.toContain('may give other scores');
  });
});
