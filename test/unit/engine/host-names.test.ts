import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { Engine } from '../../../src-main/engine/engine.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

vi.mock('node:os', async (original) => ({ ...(await original()), hostname: vi.fn() }));

const folder = scratchFolder();
const endedProcess = spawnSync(process.execPath, ['--version']).pid;
let caches = 0;

beforeEach(() => {
  process.env.SEPARATRIX_CACHE = join(folder, `cache-${++caches}`);
  hostname.mockReturnValue('office');
});

function workspaceOn(host, name, files, daysAgo = 0) {
  const path = join(process.env.SEPARATRIX_CACHE, `work-${host}`, `${endedProcess}-${name}`);
  mkdirSync(path, { recursive: true });
  for (const file of files) writeFileSync(join(path, file), '{}');
  const time = new Date(Date.now() - daysAgo * 86_400_000);
  utimesSync(path, time, time);
  return path;
}

test('recent sessions stay listed when the name changes while the app is open', async () => {
  const { api } = await engineWith(writeEvents(join(folder, 'a.csv'), 100, twoGaussians));
  const path = join(folder, 'a.separatrix');
  await api.saveSession({ path, overwrite: false });
  hostname.mockReturnValue('home');
  expect(await api.earlierSessions({})).toEqual({ recent: [path], unsaved: [] });
});

test('work that was autosaved under another name is offered once, and recovered', async () => {
  const first = new Engine();
  await first.launch([writeEvents(join(folder, 'b.csv'), 100, twoGaussians)]);
  await first.api.edit({ edit: { seed: 42 } });
  hostname.mockReturnValue('home');
  const second = await engineWith();
  await second.launch([]);
  const { api, session } = second;
  await first.close();
  expect((await api.earlierSessions({})).unsaved).toEqual([]);

  // It is given the ID of a process that has ended.
  const ended = join(dirname(first.folder), `${endedProcess}-${basename(first.folder).slice(-6)}`);
  renameSync(first.folder, ended);
  const index = join(ended, 'autosave.json');
  writeFileSync(index, readFileSync(index, 'utf8').replaceAll(basename(first.folder), basename(ended)));
  const { unsaved } = await api.earlierSessions({});
  expect(unsaved.map(({ title }) => title)).toEqual(['b (on office)']);
  await api.recoverUnsaved({ id: unsaved[0].id });
  expect(session.analysis.seed).toBe(42);
  expect((await api.earlierSessions({})).unsaved).toEqual([]);
});

test("another host's files are left for it, until they have lain idle for a month", async () => {
  const busy = workspaceOn('node7', 'busy00', ['events'], 20);
  const idle = workspaceOn('node7', 'idle00', ['events'], 40);
  const open = [...'0123456'].map((n) => workspaceOn('node8', `open0${n}`, ['autosave.json', 'events']));
  const engine = await engineWith();
  await engine.launch([]);
  await vi.waitFor(() => expect(existsSync(idle)).toBe(false));
  expect(readdirSync(busy)).toEqual(['events']);
  expect(open.map((path) => readdirSync(path).length)).toEqual([2, 2, 2, 2, 2, 2, 2]);
  await engine.api.discardUnsaved({ id: basename(open[0]) });
  expect(readdirSync(open[0])).toEqual(['events']);
});
