import { join } from 'node:path';
import { collisions } from '../support/collisions.ts';
import { writeEvents } from '../support/toy-events.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { ticked, view } from './support/exploring.ts';
import { train } from './support/models.ts';
import { shell } from './support/shell.ts';

test('a tick makes a formula and outdates no list, and a corrected object is undone, saved and copied', async ({
  app,
  page,
}) => {
  await app.open(writeEvents(join(app.folder, 'events.csv'), 1200, collisions()));
  await app.step('Features');
  await view(app, 'Construct');
  await expect(app.button('met pT φ')).toBeVisible();
  await app.button('Construct').click();
  await expect(page.getByText('had no part in choosing')).toBeVisible({ timeout: 30_000 });
  await expectAccessible(page, 'Construct');
  await app.shot('construct');

  const mass = page.getByRole('checkbox', { name: 'Add m(lep1, lep2)', exact: true });
  const stale = page.getByRole('main').locator('[data-stale=true]');
  await mass.check();
  await expect(ticked(app)).toHaveText('15 of 15 features');
  await expect(stale).toHaveCount(0);
  await mass.uncheck();
  await expect(ticked(app)).toHaveText('14 of 14 features');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(mass).toBeChecked();

  await app.button('lep2 pT η φ').click();
  const dialog = page.getByRole('dialog');
  await expectAccessible(page, 'An object');
  await app.shot('construct-object');
  await dialog.getByRole('combobox', { name: 'η', exact: true }).selectOption({ label: 'None' });
  await app.button('Save', dialog).click();
  await expect(app.button('lep2 pT φ')).toBeVisible();
  await expect(mass).toBeDisabled();
  const command = await app.copyCommand();
  expect(command).toContain('--particle lep2=pt:lep2_pt,phi:lep2_phi');
  const { formulas } = shell(app, command);
  const { result } = await app.finish('construct');
  expect(formulas).toEqual(result.formulas);
  expect(formulas.map(({ title }) => title)).not.toContain('m(lep1, lep2)');

  await app.call('undo');
  await expect(mass).toBeEnabled();
  const path = join(app.folder, 'saved.separatrix');
  await app.call('redo');
  await app.call('saveSession', { path });
  await app.restart();
  await app.call('openSession', { path });
  await app.step('Features');
  await view(app, 'Construct');
  await expect(app.button('lep2 pT φ')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Proposed formulas' })).toBeVisible();
  await expect(stale).toHaveCount(0);
});

test('a text column is a feature by its role, and the export takes the text itself', async ({
  app,
  page,
}) => {
  const event = ({ normal, uniform }) => {
    const label = Number(uniform() < 0.5);
    return { channel: uniform() < 0.2 + 0.5 * label ? 'ee' : 'mumu', x: normal() + label, label };
  };
  await app.open(writeEvents(join(app.folder, 'events.csv'), 600, event));
  await app.tab('Columns');
  const role = page.getByRole('combobox', { name: 'Role of channel', exact: true });
  await expect(role.locator('option:checked')).toHaveText('Feature');
  await role.selectOption({ label: 'Ignored' });
  await expect(page.getByText('5 columns, 1 feature.')).toBeVisible();
  await role.selectOption({ label: 'Feature' });
  await expect(page.getByText('5 columns, 3 features.')).toBeVisible();
  await app.shot('text-column');

  await app.step('Train');
  await train(app);
  await app.step('Export');
  await app.button('Export as ONNX').click();
  await app.choose('channel.onnx');
  await expect(
    page.getByText(/takes the file's own columns, and works out the formulas itself/),
  ).toBeVisible();
  await expect(page.getByText(/From the file's columns, the largest difference/)).toBeVisible();
  await app.shot('export-formulas');
});
