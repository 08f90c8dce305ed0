// Driving the Data and Features steps.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a table into the app's folder. `row` gives the values of each line. */
export function table(app, name, header, count, row) {
  const path = join(app.folder, name);
  writeFileSync(
    path,
    [header, ...Array.from({ length: count }, (_, index) => row(index).join(','))].join('\n'),
  );
  return path;
}

export const sample = (app, name) => app.panel('Samples').getByRole('group', { name, exact: true });
export const field = (app, name) => app.page.getByRole('combobox', { name, exact: true });
export const ticked = (app) => app.panel('Ticked for training').getByRole('status');

export const view = (app, name) =>
  app.page.getByRole('radiogroup', { name: 'View' }).getByRole('radio', { name }).check();

export async function enter(app, name, text) {
  await field(app, name).fill(text);
  await field(app, name).press('Enter');
}
