import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryColumn, memoryFrame } from '../../../src-main/frames/frame.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { sculpting } from '../../../src-main/review/sculpting.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const path = writeEvents(join(folder, 'events.csv'), 4000, (draw) => {
  const event = twoGaussians(draw);
  const sideband = (draw.uniform() < 0.3 ? -1 : 1) * (2 + 3 * draw.uniform());
  return { ...event, mass: 125 + (event.label ? 2 * draw.uniform() - 1 : sideband) };
});

async function trained(edit) {
  const engine = await engineWith(path);
  await engine.api.edit({ edit: { settings: { bdt: { depth: 2, trees: 50, rate: 0.1 } }, ...edit } });
  const { id } = await engine.runs.complete('train', {});
  return { engine, review: (cut = 0.5) => engine.api.review({ id, cut }) };
}
const checksOf = (notRun) => notRun.map(({ check }) => check);

test('with no test events, the checks that need them are not run, and none of those passes', async () => {
  const { passed, notRun } = await (await trained({ split: { kind: 'fraction', test: 0 } })).review();
  expect(passed).toEqual(['too few events behind the cut']);
  expect(notRun.filter(({ reason }) => /held out/.test(reason))).toHaveLength(3);
  expect(checksOf(notRun).slice(3)).toEqual(['sculpting', 'mismodelling']);
});

test('sculpting passes behind a loose cut, and is not run where nothing passes', async () => {
  const { review } = await trained({ features: ['a', 'b'], spectators: ['noise'] });
  expect((await review()).passed).toContain('sculpting');
  const { passed, notRun } = await review(0.9999);
  expect(passed).not.toContain('sculpting');
  expect(notRun[0]).toEqual({ check: 'sculpting', reason: expect.stringMatching(/no background.*passes/) });
});

test('a stale model is checked in a later spectator, unless its events lack that column', async () => {
  const { engine, review } = await trained({ features: ['a', 'b'] });
  const cuts = [{ expression: 'b > -2', enabled: true }];
  await engine.api.edit({
    edit: { cuts, formulas: [{ name: 'late', expression: '2 * a' }], spectators: ['a', 'late'] },
  });
  const { findings, notRun } = await review();
  expect(findings).toMatchObject([
    { kind: 'sculpting', columns: ['a', 'a'] },
    { kind: 'signal-efficiency', handled: true },
  ]);
  expect(notRun[0].reason).toMatch(/older than the column late/);
});

test('a window variable that is forced in is named as the leak', async () => {
  const { findings } = await (await trained({ features: ['a', 'b', 'mass'] })).review();
  expect(findings).toContainEqual(expect.objectContaining({ kind: 'leak', columns: ['mass'] }));
});

/** Background that passes with the chance `efficiency(x)`, for x from 0 to 1. */
function sculptingOf(seed, efficiency, weightOf = () => 1, count = 40_000) {
  const random = randomStream(seed, 'sculpting');
  const x = Float32Array.from({ length: count }, random);
  const margins = Float64Array.from(x, (value) => (random() < efficiency(value) ? 1 : -1));
  const weights = Float64Array.from(margins, (margin) => weightOf(random, margin));
  return sculpting({ frame: memoryFrame([memoryColumn('x', x)], { weights }), margins }, 'x', 0.5, []);
}

test.each([
  ['a slope', (x) => 0.11 + 0.08 * x],
  ['a narrow bump', (x) => (Math.abs(x - 0.5) < 0.04 ? 0.25 : 0.14)],
])('%s in the efficiency is sculpting, though the distance is under 0.1', (_, efficiency) => {
  const { sculpted, distance, efficiency: range } = sculptingOf(1, efficiency);
  expect([sculpted, distance < 0.1]).toEqual([true, true]);
  expect(range.most / range.least).toBeGreaterThan(1.5);
});

test.each([
  ['equal', () => 1],
  ['uneven and sometimes negative', (random) => (random() < 0.15 ? -1 : 1) * Math.exp(3 * random())],
  ['heavier where they pass', (random, margin) => (margin > 0 ? 20 : 1) * random()],
])('a flat efficiency gives honest p-values, with weights that are %s', (_, weightOf) => {
  const toys = Array.from({ length: 200 }, (_, seed) => sculptingOf(seed, () => 0.15, weightOf, 2000));
  expect(toys.filter(({ p }) => p < 0.05).length).toBeLessThan(20);
  expect(toys.filter(({ sculpted }) => sculpted).length).toBeLessThan(2);
});
