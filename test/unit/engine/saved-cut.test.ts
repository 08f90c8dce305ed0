import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';

const fixture = (name) => join(import.meta.dirname, '../../fixtures/version-1', name);
const training = [fixture('events.csv'), '--set', 'trees=5', '--cut-at', '0.7'];
const out = join(scratchFolder(), 'model.json');

test.each([
  ['a trained model', ['train', ...training]],
  ['a retrained model', ['retrain', ...training]],
  ['a model replayed from version 1', ['run', fixture('session.separatrix')]],
])('%s is saved with the chosen cut, and with no other', (_, words) => {
  const { cut } = cliJson(...words, '--out', out);
  const text = readFileSync(out, 'utf8');
  expect(JSON.parse(text)).toMatchObject({ cut: cut.score, cutFor: cut.signal });
  expect(text.match(/"cut":/g)).toHaveLength(1);
});
