import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();

test("a fix unticks from today's features, and so undoes no earlier one", async () => {
  const row = (draw) => {
    const event = twoGaussians(draw);
    return { ...event, giveaway: 10 * event.label + draw.normal() };
  };
  const engine = await engineWith(writeEvents(join(folder, 'events.csv'), 2000, row, 1));
  // The second is a spectator too, as ticking one in the histogram grid leaves it.
  await engine.api.edit({ edit: { features: ['a', 'b', 'noise', 'giveaway'], spectators: ['b'] } });
  const { id } = await engine.runs.complete('train', {});
  const fixes = async () =>
    (await engine.api.review({ id, cut: 0.5 })).findings.find(({ kind }) => kind === 'leak').fixes;

  await engine.api.edit({ edit: { chosen: ['a', 'b', 'giveaway'] } });
  const [{ edit }] = await fixes();
  await engine.api.edit({ edit });
  expect(engine.session.analysis.chosen).toEqual(['a', 'b']);
  expect(await fixes()).toEqual([]);
});
