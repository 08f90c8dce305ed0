import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setRole } from '../../../../src-main/contract/data/edits.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { dataArguments, eventsBench } from '../../../support/events.ts';

const { engine, folder, analysis, call, csv, edit, frame, load } = eventsBench();
const uniform = randomStream(1, 'categories');
const pick = (values) => values[Math.floor(uniform() * values.length)];
const CHANNELS = ['channel_ee', 'channel_emu', 'channel_mumu'];

/** Signal is mostly ee, and background seldom. */
const event = (label) => ({
  channel: uniform() < (label ? 0.8 : 0.1) ? 'ee' : pick(['emu', 'mumu', '']),
  x: uniform().toFixed(4),
});
const table = (more = () => ({})) => csv(600, (row) => ({ ...event(row % 2), ...more(row), label: row % 2 }));

test('a channel gives a feature for each value, in its place, and the copied command gives the same', async () => {
  const guesses = await load(table(), '--label', 'label');
  expect(guesses).toContain('The text channel gives the features channel_ee, channel_emu and channel_mumu.');
  const { features, formulas } = analysis();
  expect(features).toEqual([...CHANNELS, 'x']);
  expect(formulas[0]).toEqual({ name: 'channel_ee', expression: 'Alt$(channel == "ee", 0)' });
  await load(...dataArguments(analysis()).slice(0, -2));
  expect(analysis()).toMatchObject({ features, formulas });
});

test.each([
  ['kind', (row) => (row % 2 ? 'ttH' : pick(['top', 'W'])), 'has a value that only one class has'],
  ['decay', (row) => (row % 10 === 1 ? 'rare' : pick(['a', 'b'])), 'has a value that only one class has'],
  ['process', () => pick(['top', 'W']), 'is named like a process'],
  ['tag', (row) => `t${row % 101}`, 'has over 12 values'],
  ['remark', () => pick(['good', 'fair']), 'is alike in both classes'],
  ['era', () => 'B', 'has only one value'],
])('the text %s is a feature only when it is named outright', async (name, valueOf, reason) => {
  const path = table((row) => ({ [name]: valueOf(row) }));
  expect(await load(path, '--label', 'label')).toContain(`The text ${name} is no feature, as it ${reason}.`);
  expect(analysis().features).toEqual([...CHANNELS, 'x']);
  await load(path, '--label', 'label', '--features', 'x', name);
  expect(analysis().features[1]).toMatch(`${name}_`);
  expect(analysis().features.length).toBeLessThanOrEqual(51);
});

test('a text of any name is a feature if the classes differ in it, and a channel even if they do not', async () => {
  const path = csv(600, (row) => ({
    state: event(row % 2).channel,
    channel: event(0).channel,
    label: row % 2,
  }));
  await load(path, '--label', 'label');
  expect(analysis().features).toEqual(['state_ee', 'state_emu', 'state_mumu', ...CHANNELS]);
});

test('a text with another role, or named like truth, gives no features', async () => {
  const path = table(() => ({ true_flavour: pick(['b', 'c']) }));
  for (const flag of ['--ignore', '--spectator', '--group-by']) {
    await load(path, '--label', 'label', flag, 'channel');
    expect(analysis().features).toEqual(['x']);
  }
  await expect(
    load(path, '--label', 'channel', '--signal-value', 'ee', '--features', 'channel'),
  ).rejects.toThrow('"channel" is the label');
});

test('any value survives as text, and has a name of its own', async () => {
  const values = ['a"b', 'a\\', "a'b", 'μ+', 'μ-', 'a b', '", 0) + (1'];
  const cell = (row) => `"${values[row % 7].replaceAll('"', '""')}"`;
  const path = csv(140, (row) => ({ 'the kind': cell(row), label: row % 2 }));
  await load(path, '--label', 'label', '--features', 'the kind', '--test-fraction', 0);
  expect(analysis().features).toEqual(expect.arrayContaining(['the_kind_μplus', 'the_kind_μminus']));
  const found = (await frame('train')).columns.map((column) => Array.from(column.values()));
  const wanted = values
    .toSorted()
    .map((value) => Array.from({ length: 140 }, (_, row) => +(values[row % 7] === value)));
  expect(found).toEqual(wanted);
});

test('in the window it waits for both classes, and follows its role and its name', async () => {
  const [signal, background] = [1, 0].map((label) => csv(300, () => event(label)));
  await call('openFiles', { paths: [signal], role: 'signal' });
  expect(analysis().features).toEqual(['x']);
  await call('openFiles', { paths: [background], role: 'background' });
  expect(analysis().features).toEqual(['x', ...CHANNELS]);
  await call('renameColumns', { renames: [{ from: 'channel', to: 'final state' }] });
  await edit(setRole(analysis(), ['final state'], 'spectator'));
  expect(analysis().features).toEqual(['x']);
  await call('expandTexts', { columns: ['final state'] });
  expect(analysis()).toMatchObject({ features: ['x', ...CHANNELS], spectators: [] });

  await call('openFiles', { paths: [csv(300, () => ({ x: uniform() }))], role: 'background' });
  expect(analysis().features).toEqual(['x']);
  for (const { name } of analysis().samples.slice(0, 2)) await call('changeSample', { name, sample: null });
  expect(analysis().formulas).toEqual([]);
});

test.each(['bdt', 'fisher'])(
  '%s learns from it, and apply scores a new value as a missing one',
  async (learner) => {
    await load(table(), '--label', 'label', '--features', 'channel');
    const { id } = await engine.runs.complete('train', { learner });
    const out = join(folder, `${learner}.csv`);
    const scores = async (...channels) => {
      const paths = [csv(channels.length, (row) => ({ channel: channels[row], x: row }))];
      await call('applyModel', { model: { run: id }, paths, out });
      return readFileSync(out, 'utf8').split('\n').slice(1, -1).map(parseFloat);
    };
    const [ee, mumu, unseen, missing] = await scores('ee', 'mumu', 'tautau', '');
    // A share of 0.8 / 0.9 of the ee events are signal. Fisher's score is no probability, and lies further out.
    expect(ee).toBeGreaterThan(0.84);
    expect(mumu).toBeLessThan(0.3);
    expect(unseen).toBe(missing);
    await expect(scores('11', '13')).rejects.toThrow('The model needs text in "channel"');
  },
);
