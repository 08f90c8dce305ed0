import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { afterAll } from 'vitest';
import { Engine } from '../../src-main/engine/engine.ts';
import { zip } from '../support/archives.ts';
import { scratchFolder } from '../support/scratch.ts';
import { fuzz } from './fuzz.ts';
import { spoilBytes, spoilJson, spoilText } from './mutations.ts';

const fixture = (name) => join(import.meta.dirname, '../fixtures/version-1', name);
const folder = scratchFolder();
copyFileSync(fixture('events.csv'), join(folder, 'events.csv'));
const engine = new Engine(1);
afterAll(() => engine.close());

/** Opens it, and asks for what the window shows first. */
async function open(name, input) {
  const { api } = engine;
  writeFileSync(join(folder, name), input);
  await api.openSession({ path: join(folder, name) });
  await api.overview({});
  await api.cutFlow({});
  await api.histograms({ columns: ['event'], bins: 10 });
  for (const { id } of engine.state.runs.filter(({ kind, state }) => kind === 'train' && state === 'done')) {
    await api.runResult({ id });
    await api.chosenCut({ id });
  }
}

const analysis = readFileSync(fixture('analysis.json'), 'utf8');
fuzz(
  'analysis files',
  100,
  (dice) => (dice.oneIn(8) ? spoilText : spoilJson)(analysis, dice),
  (input) => open('analysis.json', input),
);

const whole = unzipSync(readFileSync(fixture('session.separatrix')));
const text = (name) => Buffer.from(whole[name]).toString();
const index = JSON.parse(text('session.json'));
// One run is enough, and makes a case ten times quicker.
const [run] = index.runs;
const members = {
  ...Object.fromEntries(
    Object.entries(whole).filter(([name]) => !name.startsWith('runs/') || name.includes(run.id)),
  ),
  'session.json': JSON.stringify({ ...index, runs: [run] }),
};

fuzz(
  'sessions',
  50,
  (dice) => {
    const name = dice.oneIn(2)
      ? 'session.json'
      : dice.pick(Object.keys(members).filter((each) => !each.endsWith('.parquet')));
    const spoilt = name.endsWith('.json')
      ? spoilJson(Buffer.from(members[name]).toString(), dice)
      : members[name].subarray(dice.below(20));
    const archive = zip({ ...members, [name]: spoilt }, 0);
    return dice.oneIn(10) ? spoilBytes(archive, dice) : archive;
  },
  (input) => open('spoilt.separatrix', input),
);
