import { execFileSync } from 'node:child_process';
import { randomLcg } from 'd3';
import { expect, test } from 'vitest';
import { emptyAnalysis } from '../../../src-main/contract/analysis.ts';
import { wordsOf } from '../../../src-main/engine/command-line.ts';
import { flag, integerBetween } from '../../../src-main/engine/flags/flag.ts';
import { commandFlags, commonFlags } from '../../../src-main/engine/flags/index.ts';
import { orderModel } from '../../../src-main/engine/stated-model.ts';
import { namedFiles } from '../../../src-main/shell/cli/command.ts';
import { loadForTraining } from '../../../src-main/shell/cli/setup.ts';
import { eventsBench, parsed } from '../../support/events.ts';

const { engine, analysis, csv, edit, load, reset, frame } = eventsBench();

const rows = (shift) => (index) => ({
  event: 1000 * shift + index,
  a: Math.sin(index + shift),
  b: index % 7 === 0 ? -999 : Math.cos(3 * index),
  'c d': 20 * shift + (index % 11),
  w: 1 + (index % 3),
  kind: index % 3,
});
const files = ['one', 'two', 'three', 'four'].map((name, at) => csv(60, rows(at), `${name}.csv`));

/** Edits the samples of an analysis that has all four files, and everything that flags can state. */
function randomEdit(random) {
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const roles = pick(
    ['signal', 'background', 'signal', 'data'],
    ['background', 'labelled', 'signal', 'background'],
    ['labelled', 'labelled', 'data', 'labelled'],
  );
  const uses = pick(['split', 'split'], ['split', 'split'], ['train', 'test'], ['split', 'train']);
  const samples = analysis().samples.map((sample, at) => ({
    ...sample,
    role: roles[at],
    use: roles[at] === 'data' ? 'split' : uses[Number(at > 1)],
    weight: pick(null, null, 'w * 2'),
    scale: pick(
      { kind: 'factor', factor: pick(1, 1, random()) },
      { kind: 'crossSection', crossSection: random(), luminosity: 140, sumOfWeights: pick(500, 'w') },
    ),
  }));
  const signal = samples.find(({ role }) => role === 'signal' || role === 'labelled').name;
  return {
    samples,
    label: roles.includes('labelled')
      ? { column: 'kind', signal: ['1'], background: pick(['0'], ['0', '2']) }
      : null,
    formulas: [{ name: 'f', expression: pick('a * w', 'max(a, w) == 1') }],
    cuts: pick([], [{ expression: 'a > -0.9 && w != 5', enabled: pick(true, false) }]),
    sentinels: pick([], [{ value: -999, columns: pick(null, ['b']) }]),
    weight: pick(null, 'w'),
    eventId: pick([], ['event']),
    copiesBy: pick([], ['c d'], null),
    features: ['b', 'a', 'f', 'c d'],
    chosen: pick(null, ['a', 'f'], ['c d', 'b']),
    split: pick(
      { kind: 'fraction', test: random() / 2 },
      { kind: 'counts', signal: 5, background: 8 },
      { kind: 'expression', test: 'event % 2 == 0' },
    ),
    seed: Math.floor(1000 * random()),
    learner: pick('bdt', 'mlp'),
    settings: { bdt: pick({}, { rate: 0.01 + random() / 2, depth: 2 }), mlp: { layers: pick([3], [8, 4]) } },
    evaluation: {
      workingPoint: pick(
        { kind: 'auto' },
        { kind: 'score', score: random() },
        { kind: 'efficiency', efficiency: 0.8 },
      ),
      systematic: pick(0, random()),
      unblinded: pick(true, false),
      expected: pick(null, { signal: pick(null, 5), background: 100 }),
      ...pick(
        { sumSignals: true },
        { signal, signalCuts: { [signal]: 0.75 }, sampleYields: { [signal]: 12 } },
      ),
    },
  };
}

/** A run's ID is the hash of its request and its events. */
async function outcome() {
  const partOf = async (part) => {
    const { labels, weights, keys } = await frame(part, []);
    return { labels, weights, keys };
  };
  const [train, test] = [await partOf('train'), await partOf('test')];
  return { train, test, run: engine.runs.idOf('train', {}), evaluation: analysis().evaluation };
}

test.each([...Array(30).keys()])(
  'random analysis %i prints as flags that give the same events and request',
  async (seed) => {
    await load(...files, '--label', 'kind', '--signal-value', 1, '--background-value', 0, '--no-guesses');
    await edit(randomEdit(randomLcg((seed * 0.618) % 1)));
    const [expected, words] = [await outcome(), wordsOf(commandFlags.train, analysis())];
    // Beside a test sample the split has no flag. It must not change the events, but a run's ID still hashes it.
    if (
      !words.some((word) => ['--analysis', '--test-fraction', '--test-if', '--train-counts'].includes(word))
    ) {
      await edit({ split: emptyAnalysis().split });
      expected.run = engine.runs.idOf('train', {});
    }
    expect(expected.run).not.toBeNull();
    expect(expected.train.weights.length).toBeGreaterThan(0);

    await reset();
    const flags = parsed({ ...commandFlags.train, ...commonFlags }, words);
    await edit({ seed: flags.seed });
    await loadForTraining(engine, flags);
    expect(await outcome()).toEqual(expected);
  },
);

test('a new flag is one entry, which is parsed, printed and guarded as a file', () => {
  const flags = {
    ...commandFlags.export,
    maxLines: flag('<n>', 'the longest listing', { parse: integerBetween(1, 99) }),
    listing: flag('<file>', 'write a listing', { file: 'output' }),
  };
  const options = { model: 'm.json', format: 'cpp', out: 'm.h', maxLines: 7, listing: 'm.txt' };
  const words = wordsOf(flags, emptyAnalysis(), options);
  expect(words.join(' ')).toBe('m.json --format cpp --out m.h --max-lines 7 --listing m.txt');
  expect(parsed(flags, words)).toEqual(options);
  expect(namedFiles(flags, options, 'output')).toEqual(['m.h', 'm.txt']);
  expect(namedFiles(flags, options, 'input')).toEqual(['m.json']);
});

test('a design node with no spelling of its own is copied as --design, and ordered again as the same run', async () => {
  await load(files[0], '--label', 'kind', '--signal-value', 1, '--background-value', 0, '--no-guesses');
  await edit({ chosen: ['a', 'b'] });
  const bag = { learner: 'fisher', settings: { ensemble: 'cv' } };
  const design = { kind: 'half', share: 0.5, children: [{ kind: 'average', children: [bag, 'tree'] }] };
  const { id, request } = engine.runs.start('train', { design });
  const members = ['bag', 'learner'].map((kind) => ({ kind, features: ['a', 'b'] }));
  expect(request.input.design).toMatchObject({ kind: 'half', share: 0.5, children: [{ children: members }] });

  const commands = await Promise.all([
    engine.api.commandLine({ kind: 'outputs', options: { model: id } }),
    engine.api.commandLine({ kind: 'train', options: { design } }),
  ]);
  for (const command of commands) {
    const words = String(execFileSync('sh', ['-c', `printf '%s\\n' ${command}`]))
      .trimEnd()
      .split('\n');
    const flags = parsed({ ...commandFlags.train, ...commonFlags }, words.slice(2));
    await reset();
    await loadForTraining(engine, flags);
    expect(await orderModel(engine, flags.design)).toBe(id);
  }
});
