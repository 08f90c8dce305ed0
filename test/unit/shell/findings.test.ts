import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const path = writeEvents(join(scratchFolder(), 'events.csv'), 600, (draw) => {
  const event = twoGaussians(draw);
  return { event: draw.index, ...event, true_a: event.a + draw.normal(), run: 1, weight: 1 + draw.uniform() };
});
const DATA = [path, '--features', 'true_a', '*'];

test.each([['cv'], ['compare', '--models', 'fisher'], ['rank'], ['select', '--method', 'prune']])(
  '%s gives the findings',
  (command, ...flags) => {
    expect(cliJson(command, ...DATA, ...flags).findings).toMatchObject([
      { kind: 'leak', columns: ['true_a'], handled: false },
      { kind: 'leak', columns: ['run'], handled: true },
    ]);
    expect(cli(command, ...DATA, ...flags).stdout).toContain('Warning [leak] true_a is named like');
  },
);

test('train gives its warnings first, is silent on the weight and ID, and names the checks that did not run', () => {
  const lines = cli('train', ...DATA, '--model', 'fisher', '--test-fraction', 0)
    .stdout.trim()
    .split('\n');
  expect(lines.slice(lines.findIndex((line) => /^(Warning|Note) \[/.test(line)))).toEqual([
    expect.stringMatching(/^Warning \[leak\] true_a/),
    '',
    'Left out of the features: run. The inspect command says why.',
    ...Array(3).fill(expect.stringMatching(/^Not run: .* as no events of both classes were held out\.$/)),
    expect.stringMatching(/^Not run: the check for sculpting/),
    expect.stringMatching(/^Not run: the check for mismodelling/),
  ]);
});
