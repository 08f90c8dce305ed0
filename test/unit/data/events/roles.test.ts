import { sum } from 'd3-array';
import { expect, test } from 'vitest';
import {
  columnRoles,
  removeFormula,
  setCaption,
  setFeatures,
} from '../../../../src-main/contract/data/edits.ts';
import { randomStream } from '../../../../src-main/numerics/random.ts';
import { eventsBench } from '../../../support/events.ts';

const { call, analysis, edit, frame, csv } = eventsBench();
const random = randomStream(1, 'roles');
const path = csv(400, (index) => ({
  EventId: 1000 + index,
  x: random(),
  y: random(),
  weight: [0.25, 0.5, 0.75, 0.5][(index >> 1) % 4],
  label: index % 2,
}));
const open = () => call('openFiles', { paths: [path] });
const totalWeight = async () => sum((await frame('train')).weights) + sum((await frame('test')).weights);

async function press(column, label) {
  const findings = (await call('dataFindings')).filter(({ columns }) => columns.includes(column));
  await edit(findings.flatMap(({ fixes }) => fixes).find((fix) => fix.label === label).edit);
}

test.each([
  ['weight', 'weight'],
  ['EventId', 'eventId'],
])('%s keeps its role when it is made a feature, and when it is left out again', async (column, role) => {
  await open();
  await edit(setFeatures(analysis(), [column], true));
  expect(analysis()).toMatchObject({ features: ['x', 'y', column], weight: 'weight', eventId: ['EventId'] });
  expect(columnRoles(analysis())(column)).toBe(role);
  expect(await totalWeight()).toBe(200);
  await press(column, 'Leave it out');
  expect(analysis()).toMatchObject({ features: ['x', 'y'], weight: 'weight', eventId: ['EventId'] });
  expect(await totalWeight()).toBe(200);
});

test('making the label a feature is refused, and the classes stay', async () => {
  await open();
  const before = analysis();
  await expect(edit(setFeatures(before, ['label'], true))).rejects.toThrow('is the label');
  expect(analysis()).toBe(before);
});

test('the formula that is the weight cannot be removed', async () => {
  await open();
  await edit({ formulas: [{ name: 'twice', expression: '2 * weight' }], weight: 'twice' });
  expect(() => removeFormula(analysis(), 'twice')).toThrow('twice is the weight');
});

test('an edit with a rename is one step, or none', async () => {
  await open();
  const before = analysis();
  const save = (to) =>
    call('renameColumns', { renames: [{ from: 'x', to }], edit: setCaption(before, 'x', 'Mass', 'GeV') });
  await expect(save('y')).rejects.toThrow('already has a column "y"');
  expect(analysis()).toBe(before);
  await save('m');
  expect(analysis().captions).toEqual([{ column: 'm', title: 'Mass', unit: 'GeV' }]);
  await call('undo');
  expect(analysis()).toBe(before);
});
