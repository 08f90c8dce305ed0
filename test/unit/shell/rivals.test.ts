import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, mean } from 'd3';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
function tagged(draws) {
  const event = twoGaussians(draws);
  const tagger = event.a + draws.normal() / 2;
  return {
    ...event,
    tagger,
    // It is the same tagger, but for its direction and a scale that no score has.
    distance: Math.exp(-10 * tagger),
    gappy: draws.uniform() < 0.1 ? -999 : -tagger,
    kind: 'text',
  };
}
const [train, held] = [1, 2].map((seed) => writeEvents(join(folder, `${seed}.csv`), 1200, tagged, seed));
const events = csvParse(readFileSync(held, 'utf8'));
const DATA = [train, '--label', 'label', '--test', held, '--rival', 'tagger', 'distance', 'gappy'];

/** Counts the pairs that are in the right order. */
function pairAuc(valueOf) {
  const [signal, background] = ['1', '0'].map((label) =>
    events.filter((it) => it.label === label).map(valueOf),
  );
  return mean(signal, (own) => mean(background, (other) => (own > other ? 1 : own === other ? 0.5 : 0)));
}

test('a rival is no feature, and is measured on the test events, whichever way it points', () => {
  const { features, test: model, rivals } = cliJson('train', ...DATA, '--model', 'fisher');
  expect(features).toEqual(['a', 'b', 'noise']);
  const [tagger, distance, gappy] = rivals;
  expect(tagger).toMatchObject({ name: 'tagger', lowIsSignal: false, missing: 0 });
  expect(tagger.auc).toBeCloseTo(
    pairAuc((it) => Number(it.tagger)),
    10,
  );
  expect(tagger.difference.value).toBeCloseTo(model.auc - tagger.auc, 10);
  expect(tagger.difference.error).toBeLessThan(Math.hypot(model.aucError, tagger.aucError));
  expect(distance).toEqual({ ...tagger, name: 'distance', lowIsSignal: true });

  // Taken as a number, -999 would be the most signal-like value of all.
  const isMissing = (it) => it.gappy === '-999';
  expect(gappy).toMatchObject({ lowIsSignal: true, missing: events.filter(isMissing).length });
  expect(gappy.auc).toBeCloseTo(
    pairAuc((it) => (isMissing(it) ? -1e9 : Number(it.tagger))),
    10,
  );
});

test('compare, cv and evaluate show the rivals too', () => {
  const { models, rivals } = cliJson('compare', ...DATA, '--models', 'tree', 'fisher');
  expect(rivals[0].difference.value).toBeCloseTo(models[0].test.auc - rivals[0].auc, 10);

  const all = [held, '--label', 'label', '--rival', 'tagger'];
  const folds = cliJson('cv', ...all, '--features', 'a', 'b', '--model', 'fisher', '--test-fraction', 0);
  expect(folds.rivals[0].difference.value).toBeCloseTo(folds.outOfFold.auc - rivals[0].auc, 10);

  const path = join(folder, 'model.json');
  cliJson('train', ...DATA, '--model', 'fisher', '--out', path);
  const [evaluated] = cliJson('evaluate', path, ...all).rivals;
  for (const key of ['value', 'error'])
    expect(evaluated.difference[key]).toBeCloseTo(rivals[0].difference[key], 12);
});

test('a column that is absent, or holds text, is refused as a rival', () => {
  const refusal = (name) => cli('train', train, '--label', 'label', '--rival', name);
  expect(refusal('taggr')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "tagger"'),
  });
  expect(refusal('kind')).toMatchObject({ status: 2, stderr: expect.stringMatching(/kind.*text/) });
});
