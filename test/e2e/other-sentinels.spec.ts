import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { shell } from './support/shell.ts';

test('Apply stops at a sentinel that the model does not know, and scores it as missing once told', async ({
  app,
}) => {
  const marked = (mark) => {
    const rows = Array.from({ length: 600 }, (_, row) => {
      const jet = row % 5 < 1 + 2 * (row % 2) ? mark : 40 + 20 * Math.sin(row) + 5 * (row % 2);
      return `${Math.cos(7 * row)},${jet},${row % 2}\n`;
    });
    const path = join(app.folder, `marked${mark}.csv`);
    writeFileSync(path, `x,jet,label\n${rows.join('')}`);
    return path;
  };
  const written = (name) => readFileSync(join(app.folder, name), 'utf8');
  const [own, other] = [-999, -99].map(marked);
  await app.open(own);
  await app.call('edit', { edit: { settings: { bdt: { trees: 10 } } } });
  const { id } = await app.finish('train');
  await app.call('applyModel', { model: { run: id }, paths: [own], out: join(app.folder, 'own.csv') });

  await app.step('Export');
  await app.button('Choose files…').click();
  await app.choose(other);
  await app.button('Write scores…').click();
  await app.choose('other.csv');
  const panel = app.panel('Apply to new files');
  await expect(panel).toContainText('has -99 in jet');
  expect(existsSync(join(app.folder, 'other.csv'))).toBe(false);
  await app.shot('apply-other-sentinel');

  await panel.getByRole('textbox', { name: 'Missing in these files' }).fill('-99:jet, 9999');
  await app.button('Write scores…').click();
  await app.choose('other.csv');
  await expect(panel).toContainText(/Wrote .*other\.csv/);
  expect(written('other.csv')).toBe(written('own.csv'));
  shell(app, await app.copyCommand(panel));
  expect(written('marked-99-scores.csv')).toBe(written('own.csv'));
});
