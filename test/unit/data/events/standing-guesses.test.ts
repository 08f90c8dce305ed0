import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setRole } from '../../../../src-main/contract/data/edits.ts';
import { standingGuesses } from '../../../../src-main/contract/guesses.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { eventsBench } from '../../../support/events.ts';

const { engine, folder, analysis, call, edit, csv } = eventsBench();
const random = randomStream(1, 'standing');
const table = (name) => csv(200, () => ({ x: random(), weight: 1 + random(), mc_pt: random() }), name);
const paths = [table('sig.csv'), table('bkg.csv')];
const shown = () => standingGuesses(analysis()).map(({ text }) => text);
const about = (word) => shown().filter((text) => text.includes(word));

test('a guess goes once what it states is changed, renamed or undone, and the others stay', async () => {
  const { guesses } = await call('openFiles', { paths });
  expect(shown()).toEqual(guesses);
  expect(['Signal: sig', 'The weight is', 'mc_pt'].map((word) => about(word).length)).toEqual([1, 1, 1]);

  await edit({ weight: null });
  expect(shown()).toEqual(guesses.filter((text) => !text.includes('The weight is')));
  await call('undo');
  expect(shown()).toEqual(guesses);

  await edit(setRole(analysis(), ['mc_pt'], 'feature'));
  expect(about('mc_pt')).toEqual([]);
  await call('renameColumns', { renames: [{ from: 'weight', to: 'w' }] });
  await call('changeSample', { name: 'sig', sample: { ...analysis().samples[0], name: 'ttH' } });
  expect(shown()).toEqual(['Background: bkg.']);
  for (let step = 0; step < 4; step++) await call('undo');
  expect(shown()).toEqual([]);
});

test('guesses are saved with the session, and gone from a new one', async () => {
  const { guesses } = await call('openFiles', { paths });
  const path = join(folder, 'guessed.separatrix');
  await call('saveSession', { path, overwrite: true });
  await call('newSession');
  expect(engine.session.analysis.guesses).toEqual([]);
  await call('openSession', { path });
  expect(shown()).toEqual(guesses);
});
