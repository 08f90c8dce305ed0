import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { csvOf, plantedFrame } from './tables.ts';

const file = join(scratchFolder(), 'planted.csv');
writeFileSync(file, csvOf(plantedFrame({ events: 4000, real: 2, width: 16 })));
const data = [file, '--label', 'label'];

test('rank lists the features best first, with their pairs and importances', () => {
  const { features, pairs, importance } = cliJson(
    'rank',
    ...data,
    '--measure',
    'auc',
    '--pairs',
    '--model',
    'tree',
  );
  expect(features).toHaveLength(16);
  expect(features.map(({ score }) => score)).toEqual(
    features.map(({ score }) => score).sort((a, b) => b - a),
  );
  // A shift of 0.55σ has an AUC of 0.651.
  expect(features[0]).toMatchObject({
    name: expect.stringMatching(/^real0/),
    score: expect.closeTo(0.651, 1),
    keep: true,
  });
  expect(features[0].low).toBeLessThan(features[0].high);
  expect(pairs.map((pair) => pair.features)).toEqual([['xorA', 'xorB']]);
  expect(importance.groups).toHaveLength(2);
});

test('correlate gives each class beside both, and works without classes', () => {
  const { names, matrix, signal, background } = cliJson('correlate', ...data, '--method', 'spearman');
  const [a, b] = ['real0', 'real0_exp'].map((name) => names.indexOf(name));
  for (const one of [matrix, signal, background]) expect(one[a][b]).toBeCloseTo(1, 5);
  const { stdout } = cli('correlate', file, '--features', 'real0*', '--pca');
  expect(stdout).toMatch(/real0 +real0_same +1\.000/);
  expect(stdout).toContain('Cumulative');
});

test('select takes settings, and says what stands for what', () => {
  expect(cliJson('select', ...data, '--method', 'prune').selected).toHaveLength(12);
  expect(
    cliJson('select', ...data, '--method', 'prune', '--set', 'pearson=0.85', 'spearman=0.85').selected,
  ).toHaveLength(10);
  expect(cli('select', ...data, '--method', 'prune').stdout).toMatch(/real0_same +duplicate +1\.0000 +real0/);
});

test.each([
  [['select', '--method', 'best'], /no selector "best".*boruta/],
  [['select', '--method', 'boruta', '--set', 'rate=3'], /no setting "rate"/],
  [['select', '--method', 'rfe', '--set', 'folds=1'], /from 2 to 20/],
  [['rank', '--measure', 'chi2'], /one of gain, gini/],
  [['rank', '--bootstraps', '0'], /from 1 to/],
  [['correlate', '--method', 'kendall'], /pearson, spearman, partial/],
])('%j is refused', ([command, ...flags], message) => {
  const { status, stderr } = cli(command, ...data, ...flags);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
