import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3';
import { expect, test } from './support/app.ts';

test('a friend is refused, added, copied into the command, asked for by apply, and removed', async ({
  app,
  page,
}) => {
  function write(name, header, row, count = 600) {
    writeFileSync(join(app.folder, name), [header, ...range(count).map(row)].join('\n'));
    return join(app.folder, name);
  }
  const events = write('events.csv', 'x,label,event', (i) => `${Math.sin(i)},${i % 2},${i + 100}`);
  const tag = (i) => (i % 2) + Math.cos(7 * i);
  const [tags, short] = [write('tags.csv', 'tag', tag), write('short.csv', 'tag', tag, 599)];
  await app.open(events);
  const dialog = page.getByRole('dialog', { name: 'Sample events' });
  await app.button('Settings of events').click();
  await app.button('Add a friend…').click();
  await expect(page.getByRole('button', { name: 'Parent folder' })).toBeEnabled();
  await app.type('File name or path', short);
  await expect(page.getByRole('dialog')).toHaveCount(1);
  await app.button('Save', dialog).click();
  await expect(dialog.getByRole('alert')).toContainText('599, and not 600');
  await app.shot('friend-refused');
  await app.type(
    'Friend 1',
    write('reversed.csv', 'tag,event', (i) => `${tag(599 - i)},${699 - i}`),
  );
  await app.button('Save', dialog).click();
  await expect(dialog.getByRole('alert')).toContainText('its event is 699, and not 100');
  await app.shot('friend-reversed');
  await app.type('Friend 1', tags);
  await app.button('Save', dialog).click();
  await expect(dialog).toBeHidden();
  const command = () => app.call('commandLine', { kind: 'train', options: {} });
  expect(await command()).toMatch(/--friend events=\S+tags.csv .*--features x tag/);

  await app.finish('train', { learner: 'fisher' });
  await app.step('Export');
  await app.button('Choose files…').click();
  await app.choose(events);
  await expect(app.button('Write scores…')).toBeDisabled();
  await app.button('Add friends…').click();
  await app.choose(tags);
  await expect(app.button('Write scores…')).toBeEnabled();
  await app.shot('friend-apply');
  await app.button('Write scores…').click();
  await app.choose(join(app.folder, 'scores.csv'));
  await expect(app.panel('Apply to new files').getByRole('status')).toContainText('600');

  await app.step('Data');
  await app.button('Settings of events').click();
  await expect(dialog).toContainText('tags.csv');
  await app.shot('friend-added');
  await app.button('Remove the friends').click();
  await app.button('Save', dialog).click();
  await expect(dialog).toBeHidden();
  expect(await command()).not.toContain('tag');
  await app.call('undo');
  expect(await command()).toContain('--friend');
});

test('HDF5 and Arrow files open when they are dropped', async ({ app, page }) => {
  await app.drop(
    ...['frames.h5', 'lz4.feather'].map((name) => join(import.meta.dirname, '../fixtures/tables', name)),
  );
  await expect(page.getByRole('button', { name: /^Settings of/ })).toHaveCount(2);
  await app.shot('hdf5-and-arrow');
});
