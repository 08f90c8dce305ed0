import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventsBench } from '../support/events.ts';
import { fuzz } from './fuzz.ts';
import { spoilText } from './mutations.ts';

const { folder, call, load, csv } = eventsBench();
for (const name of ['a', 'b']) csv(40, (row) => ({ x: Math.sin(row), w: 2, event: row }), `${name}.csv`);
csv(40, (row) => ({ tag: Math.cos(row), event: row }), 'tags.csv');

const table = `name,files,role,group,cross_section [pb],luminosity [fb-1],sum_of_weights,weight,cut,friends,k_factor,era
s,a.csv,signal,ttH,0.5,59.8,1200,w * k_factor,,tags.csv,1.5,2016APV
b,b.csv,background,Z+jets,6077,59.8,w,w,"x > 0 && era == ""2018""",tags.csv,1,2018
`;
const PHRASES = [...',;\t"\n:=', 'data', 'labelled', 'a.csv', 'Runs:sum', 'lumi', '1,234', 'N/A', '[nb]'];

fuzz(
  'sample tables',
  100,
  (dice) => spoilText(table, dice, PHRASES),
  async (text) => {
    writeFileSync(join(folder, 'samples.txt'), text);
    await load('--samples', join(folder, 'samples.txt'));
    const { samples } = await call('overview');
    expect(samples.filter(({ selected }) => !Number.isFinite(selected.weight))).toEqual([]);
  },
);
