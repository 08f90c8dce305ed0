import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormat, randomLcg, randomNormal, range } from 'd3';
import { expect } from './app.ts';

/** Signal is shifted in x and y, and peaks in mass. `noise` tells nothing. */
export function writeToyTable(
  folder,
  { name = 'toy.csv', rows = 3000, seed = 1, change = (row) => row } = {},
) {
  const normal = randomNormal.source(randomLcg(seed))();
  const events = range(rows).map(() => {
    const label = Number(normal() > 0);
    const mass = label ? 125 + 8 * normal() : 110 + 30 * normal();
    return change({ x: normal() + 1.2 * label, y: normal() - 0.8 * label, noise: normal(), mass, label });
  });
  const path = join(folder, name);
  writeFileSync(path, csvFormat(events));
  return path;
}

export const leaderboardRows = (app) => app.panel('Leaderboard').getByRole('rowgroup').getByRole('row');

/** On the Train step, trains a model and waits for it. */
export async function train(app, learner) {
  const before = await leaderboardRows(app).count();
  if (learner) await app.page.getByRole('combobox', { name: 'Learner' }).selectOption({ label: learner });
  await app.button('Train').click();
  await expect(leaderboardRows(app)).toHaveCount(before + 1);
}

/** The focused model's, from the leaderboard. */
export async function testAuc(app) {
  const row = app.panel('Leaderboard').getByRole('row', { selected: true });
  return parseFloat(await row.getByRole('gridcell').nth(1).textContent());
}
