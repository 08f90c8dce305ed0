import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cli, cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const [events, other, model, session, analysis] = ['e.csv', 'f.csv', 'm.json', 's.separatrix', 'a.json'].map(
  at,
);
const ENDLESS = ['--set', 'trees=5000', '--set', 'patience=0'];

beforeAll(() => {
  writeEvents(events, 300, twoGaussians);
  copyFileSync(events, other);
  cliJson('train', events, '--model', 'tree', '--out', model, '--save', session);
  const samples = ['signal', 'background'].map((role, number) => ({
    name: role,
    role,
    sources: [{ path: ['e.csv', 'f.csv'][number], tree: null, number }],
  }));
  const content = { samples, nextSourceNumber: 2, features: ['noise'] };
  writeFileSync(analysis, JSON.stringify({ format: 'separatrix-analysis', version: 1, ...content }));
  symlinkSync(folder, at('here'), 'junction');
  linkSync(model, at('same.json'));
  copyFileSync(model, at('x.card.txt'));
  writeFileSync(at('kept.json'), 'kept');
  chmodSync(at('kept.json'), 0o444);
});

describe('a command writes nothing', () => {
  const fresh = ['--report', at('never.html')];
  test.each([
    ['over its session', session, /the open session|one of the inputs/, ['run', session, '--out', session]],
    ['over its session, as a session', session, /one of the inputs/, ['run', session, '--save', session]],
    ['over its analysis', analysis, /one of the inputs/, ['run', analysis, '--out', analysis]],
    ['over --analysis', analysis, /one of the inputs/, ['train', '--analysis', analysis, '--out', analysis]],
    [
      'over a link to its model',
      model,
      /one of the inputs/,
      ['evaluate', model, events, '--save', at('same.json')],
    ],
    ["over a session's events", events, /one of the inputs/, ['run', session, ...fresh, '--save', events]],
    [
      "over an analysis's events",
      other,
      /one of the inputs/,
      ['train', '--analysis', analysis, ...fresh, '--save', other],
    ],
    [
      'over a replacement',
      other,
      /one of the inputs/,
      ['run', session, '--replace', `e.csv=${other}`, ...fresh, '--save', other],
    ],
    [
      'over a match of a pattern',
      other,
      /one of the inputs/,
      ['train', events, '--test', at('f.c*'), ...fresh, '--save', other],
    ],
    [
      'over its model, as a side file',
      at('x.card.txt'),
      /one of the inputs/,
      ['export', at('x.card.txt'), '--format', 'cpp', '--out', at('x')],
    ],
    [
      'over a read-only file',
      at('kept.json'),
      /it is read-only/,
      ['train', events, ...fresh, '--save', at('kept.json')],
    ],
  ])('%s', (_, kept, message, words) => {
    const before = readFileSync(kept);
    expect(cli(...words)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(readFileSync(kept).equals(before)).toBe(true);
    expect([at('never.html'), at('x')].filter(existsSync)).toEqual([]);
  });

  test('and reads nothing, where two outputs are one file by another path', () => {
    const { status, stderr } = cli('train', events, ...ENDLESS, '--out', at('x'), '--save', at('here/x'));
    expect([status, stderr.trim(), existsSync(at('x'))]).toEqual([
      2,
      `error: Cannot write ${at('here/x')}: it is also the name of another output. Choose another name.`,
      false,
    ]);
  });
});

describe('in the window', () => {
  test('only a session replaces the open session', async () => {
    const { api, runs } = await engineWith();
    await api.openSession({ path: session });
    const { id } = runs.records.find(({ kind }) => kind === 'train');
    const path = at('here/s.separatrix');
    for (const write of [
      () => api.saveModel({ id, path }),
      () => api.writeReport({ id, path }),
      () => api.saveAnalysis({ path }),
      () => api.writeResults({ models: [id], out: path }),
      () => api.exportModel({ model: { run: id }, format: 'cpp', out: path, raw: false }),
      () => api.importModel({ path: model, out: path, features: null }),
    ])
      await expect(write()).rejects.toThrow('it is the open session');
    expect(await api.saveSession({ path: session, overwrite: false })).toBe('saved');
  });

  test('only an analysis replaces the open analysis, and nothing a model that was opened', async () => {
    const { api } = await engineWith();
    await api.openSession({ path: analysis });
    await api.openModel({ path: model });
    await expect(api.saveSession({ path: analysis, overwrite: true })).rejects.toThrow('the open analysis');
    await expect(api.saveAnalysis({ path: model })).rejects.toThrow('one of the inputs');
    await api.edit({ edit: { seed: 7 } });
    await api.saveAnalysis({ path: analysis });
    expect(JSON.parse(readFileSync(analysis, 'utf8')).seed).toBe(7);
  });
});
