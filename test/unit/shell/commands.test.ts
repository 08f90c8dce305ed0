import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { cli, cliJson, startCli } from '../../support/cli.ts';
import { childrenOf } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { isWindows } from '../../support/system.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 4000, twoGaussians);
const other = writeEvents(join(folder, 'other.csv'), 3000, twoGaussians, 2);
const ENDLESS = ['--set', 'trees=10000', 'depth=12', 'rate=0.001', 'patience=0'];

test('an unknown instruction set is refused in one line', async () => {
  const command = startCli(['inspect', file], { SEPARATRIX_ISA: 'sse9' });
  const [message, [status]] = await Promise.all([text(command.stderr), once(command, 'exit')]);
  expect(message).toBe('error: SEPARATRIX_ISA must be one of baseline, avx2, avx512, not "sse9".\n');
  expect(status).toBe(2);
});

function scoresOf(model) {
  const out = `${model}.csv`;
  expect(cli('apply', model, other, '--keep', 'label', '--out', out).status).toBe(0);
  const [header, ...rows] = readFileSync(out, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((row) => ['score', 'label'].map((name) => Number(row[header.indexOf(name)])));
}

test('train, evaluate and apply agree with each other and with the known best', () => {
  const model = join(folder, 'model.json');
  const trained = cliJson('train', file, '--label', 'label', '--test', other, '--out', model);
  expect(trained.features).toEqual(['a', 'b', 'noise']);
  expect(Math.abs(trained.test.auc - 0.835)).toBeLessThan(0.02);
  expect(cliJson('evaluate', model, other, '--label', 'label').auc).toBe(trained.test.auc);
  const scores = scoresOf(model);
  expect(scores.filter(([score, label]) => Number(score >= 0.5) === label).length / scores.length).toBe(
    trained.test.accuracy,
  );
});

test('a seed gives the same scores on one thread and on two', () => {
  const [one, two, reseeded] = [
    [1, 7],
    [2, 7],
    [2, 8],
  ].map(([threads, seed]) => {
    const model = join(folder, `threads-${threads}-${seed}.json`);
    cliJson('train', file, '--threads', threads, '--seed', seed, '--out', model);
    return scoresOf(model);
  });
  expect(two).toEqual(one);
  expect(reseeded).not.toEqual(one);
});

test('cv reports each fold of each repeat', () => {
  const { auc, accuracy, folds } = cliJson('cv', file, '--folds', 3, '--repeats', 2, '--set', 'depth=2');
  expect(new Set(folds.map((fold) => fold.auc)).size).toBe(6);
  expect(auc.mean).toBeCloseTo(folds.reduce((sum, fold) => sum + fold.auc, 0) / 6, 12);
  expect(Math.abs(auc.mean - 0.84)).toBeLessThan(0.02);
  expect(Math.abs(accuracy.mean - 0.76)).toBeLessThan(0.02);
});

test('random labels give no separation when each event has near-identical candidates', () => {
  const aucs = [1, 2, 3, 4].map((seed) => {
    let event;
    const row = ({ index, normal, uniform }) => {
      if (index % 5 === 0) event = { x: normal(), y: normal(), z: normal(), label: Number(uniform() < 0.5) };
      return {
        id: Math.floor(index / 5),
        x: event.x + normal() / 1e3,
        y: event.y + normal() / 1e3,
        z: event.z,
        label: event.label,
      };
    };
    const path = writeEvents(join(folder, 'candidates.csv'), 2500, row, seed);
    return cliJson('train', path, '--label', 'label', '--event', 'id', '--set', 'patience=0', 'trees=200')
      .test.auc;
  });
  expect(Math.abs(aucs.reduce((sum, auc) => sum + auc) / 4 - 0.5)).toBeLessThan(0.05);
});

describe('a mistake exits with status 2, one message and no file', () => {
  const notAModel = join(folder, 'not-a-model.json');
  writeFileSync(notAModel, '{"format":"separatrix-model","version":99}');
  test.each([
    ['a missing file', ['train', join(folder, 'absent.root')], /absent\.root/],
    ['an unknown column', ['train', file, '--label', 'lable'], /lable.*label/],
    ['a single class', ['train', file, '--label', 'label', '--cut', 'label == 1'], /background/],
    [
      'an empty selection',
      ['train', file, '--label', 'label', '--cut', 'a > 100'],
      /[Nn]o (events|rows)|[Nn]one/,
    ],
    ['an unknown learner', ['train', file, '--model', 'oracle'], /oracle.*bdt/],
    ['an unknown setting', ['train', file, '--set', 'height=3'], /height.*depth/],
    ['a setting out of range', ['train', file, '--set', 'rate=-1'], /rate must be a number from/],
    ['an unknown flag', ['train', file, '--lable', 'label'], /--lable/],
    ['a newer model', ['apply', notAModel, file], /newer Separatrix/],
    ['a table given as a model', ['apply', file, file], /not a Separatrix model/],
  ])('%s', (_, words, message) => {
    const out = join(folder, 'never.csv');
    const { status, stdout, stderr } = cli(...words, '--out', out);
    expect([status, stdout, existsSync(out)]).toEqual([2, '', false]);
    expect(stderr.match(/^error: .*/gm)).toEqual([expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

test('a folder that cannot take the output is refused before any training', () => {
  const { status, stderr } = cli('train', file, ...ENDLESS, '--out', join(folder, 'absent', 'model.json'));
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: Cannot write .*model\.json: there is no such/),
  ]);
});

describe('a stopped command', () => {
  async function training(cache) {
    const command = startCli(['train', file, ...ENDLESS], { SEPARATRIX_CACHE: cache });
    const hasRun = () => readdirSync(cache, { recursive: true }).some((name) => /runs.\w+$/.test(name));
    await vi.waitUntil(() => existsSync(cache) && hasRun(), { timeout: 60_000 });
    return command;
  }
  const leftIn = (cache) => readdirSync(cache, { recursive: true }).slice(1);

  // On Windows, Node can only kill a process outright.
  test.skipIf(isWindows)('cleans up after Ctrl+C', async () => {
    const cache = join(folder, 'interrupted');
    const command = await training(cache);
    command.kill('SIGINT');
    expect((await once(command, 'exit'))[0]).toBe(130);
    expect([...childrenOf(command.pid), ...leftIn(cache)]).toEqual([]);
  });

  test('takes its busy child with it when killed, and the next command removes its files', async () => {
    const cache = join(folder, 'killed');
    const command = await training(cache);
    expect(childrenOf(command.pid)).not.toEqual([]);
    command.kill('SIGKILL');
    await vi.waitUntil(() => childrenOf(command.pid).length === 0, { timeout: 10_000 });
    await once(startCli(['learners'], { SEPARATRIX_CACHE: cache }), 'exit');
    expect(leftIn(cache)).toEqual([]);
  });
});
