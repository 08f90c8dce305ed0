import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, copyFileSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { writeAtomically, writeText } from '../../src-main/io/files/atomic-write.ts';
import { removeFile, renameFileSync } from '../../src-main/io/files/held-files.ts';
import { startCli } from '../support/cli.ts';
import { engineWith } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';

// The locks are real. Only the pauses between tries are not, so that a test can let go after a few of them.
const pause = vi.hoisted(() => vi.fn());
vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: pause }));
beforeEach(() => void pause.mockReset());

/** libuv's flag for opening a file that nobody else may then open. */
const EXCLUSIVE = 0x10000000;
const folder = scratchFolder();
process.env.SEPARATRIX_CACHE = join(folder, 'cache');
const events = writeEvents(join(folder, 'events.csv'), 500, twoGaussians);
const partials = () => readdirSync(folder).filter((name) => name.endsWith('.partial'));

function written(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Holds a file as another program would, for that many pauses. Gives a function that lets go sooner. */
function hold(path, pauses = Infinity, flags = EXCLUSIVE) {
  let handle = openSync(path, flags);
  const release = () => {
    if (handle !== null) closeSync(handle);
    handle = null;
  };
  pause.mockImplementation(async () => pause.mock.calls.length === pauses && release());
  onTestFinished(release);
  return release;
}

test('a save waits for a scanner that holds the new file', async () => {
  const path = written('scanned.txt', 'old');
  await writeAtomically(path, async (partial) => {
    writeFileSync(partial, 'new');
    hold(partial, 3);
  });
  expect([readFileSync(path, 'utf8'), pause.mock.calls.length, partials()]).toEqual(['new', 3, []]);
});

test('a save waits for a program that is only reading the old file', async () => {
  const path = written('read.txt', 'old');
  hold(path, 3, 'r');
  await writeText(path, 'new');
  expect([readFileSync(path, 'utf8'), pause.mock.calls.length]).toEqual(['new', 3]);
});

test('a removal waits too', async () => {
  const path = written('removed.txt', '');
  hold(path, 3);
  await removeFile(path);
  expect([existsSync(path), pause.mock.calls.length]).toEqual([false, 3]);
});

test("so does a job's rename", async () => {
  const [from, to] = [written('trials.new', 'new'), written('trials', 'old')];
  const script = `fs.openSync(process.argv[1], ${EXCLUSIVE}); console.log('held'); setTimeout(() => {}, 500)`;
  await once(spawn(process.execPath, ['-e', script, to]).stdout, 'data');
  renameFileSync(from, to);
  expect(readFileSync(to, 'utf8')).toBe('new');
});

test('a session that stays locked is kept whole, with the cause, and is saved once it is free', async () => {
  const engine = await engineWith(events);
  const order = { path: join(folder, 'work.separatrix'), overwrite: false };
  await engine.api.saveSession(order);
  const before = readFileSync(order.path);
  await engine.api.edit({ edit: { seed: 2 } });
  const release = hold(order.path);
  await expect(engine.api.saveSession(order)).rejects.toThrow(/separatrix: another program has locked it/);
  release();
  expect([readFileSync(order.path), engine.state.session.unsaved, partials()]).toEqual([before, true, []]);
  expect(await engine.api.saveSession(order)).toBe('saved');
});

test('a command that is killed as it saves leaves the old file, and the next start clears up', async () => {
  const path = written('killed.separatrix', 'old');
  // It cannot finish meanwhile.
  hold(path, Infinity, 'r');
  const command = startCli(['inspect', events, '--save', path]);
  const hasBytes = (name) => statSync(join(folder, name)).size > 0;
  await vi.waitFor(() => expect(partials().some(hasBytes)).toBe(true), { timeout: 60_000 });
  command.kill();
  await once(command, 'exit');
  expect([readFileSync(path, 'utf8'), partials().length]).toEqual(['old', 1]);
  await engineWith();
  await vi.waitUntil(() => partials().length === 0, { timeout: 60_000 });
});

test("a crashed app's work is offered though its process ID is another's, and a running app's is not", async () => {
  const engine = await engineWith();
  const crashed = join(engine.folder, '..', `${process.pid}-crash1`);
  mkdirSync(crashed);
  writeFileSync(join(crashed, 'in-use'), '');
  for (const workspace of [crashed, engine.folder]) writeFileSync(join(workspace, 'autosave.json'), '{}');
  expect((await engine.api.earlierSessions({})).unsaved).toMatchObject([{ folder: crashed }]);
});

test('a command is refused before it starts if a spreadsheet has its output open', async () => {
  const engine = await engineWith();
  const path = written('scores.csv', 'old');
  const release = hold(path);
  await expect(engine.outputs.plan([path], [])).rejects.toThrow(/scores.csv: another program has locked it/);
  release();
  await engine.outputs.plan([path], []);
  expect([readFileSync(path, 'utf8'), partials()]).toEqual(['old', []]);
});

test('no file is held once it has been read', async () => {
  const engine = await engineWith(events);
  const [root, parquet, hdf5, arrow] = ['a.root', 'a.parquet', 'a.h5', 'a.arrow'].map((name) =>
    join(folder, name),
  );
  for (const path of [root, parquet]) await engine.api.convert({ path });
  copyFileSync(resolve(import.meta.dirname, '../fixtures/tables/frames.h5'), hdf5);
  copyFileSync(resolve(import.meta.dirname, '../fixtures/tables/plain.arrow'), arrow);
  await engine.data.store.catalogue.expand([hdf5, arrow]);
  await engine.api.openFiles({ paths: [root, parquet] });
  await engine.runs.complete('train', { learner: 'fisher' });
  for (const path of [events, root, parquet, hdf5, arrow])
    await vi.waitFor(() => expect(() => hold(path)(), path).not.toThrow(), { timeout: 10_000 });
});
