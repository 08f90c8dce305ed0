import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeText } from '../../src-main/io/files/atomic-write.ts';
import { cliJson } from '../support/cli.ts';
import { childrenOf, engineWith } from '../support/engine.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { command, expectNothingLeft, stressFolder } from './support.ts';

const folder = stressFolder();
const path = (name) => join(folder, name);
const events = writeEvents(path('events.csv'), 50_000, twoGaussians);
const TRAIN = ['train', events, '--set', 'trees=30'];
let trained;

beforeAll(() => {
  trained = cliJson(...TRAIN, '--out', path('model.json'), '--save', path('work.separatrix'));
});

const disk = path('disk');
mkdirSync(disk);
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', disk]).status === 0;

/** Runs a command that sees a small disk in the place of `disk`, and lists the files left on it. */
function withSmallDisk(kilobytes, args, env = {}) {
  const script = `disk=$1; mount -t tmpfs -o size=$2k none "$disk"; shift 2
    "$@" >/dev/null; status=$?; find "$disk" -type f ! -name recent.json; exit $status`;
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    ['-rm', 'sh', '-c', script, 'sh', disk, String(kilobytes), ...command, ...args],
    { encoding: 'utf8', env: { ...process.env, ...env } },
  );
  return { status, left: stdout, message: stderr.trim().split('\n').at(-1) };
}

describe.skipIf(!canMount)('a full disk', () => {
  const refusal = {
    status: 2,
    left: '',
    message: expect.stringMatching(/the disk is full|of disk in .* is free/),
  };
  const apply = ['apply', path('model.json'), events, '--out'];

  test.each([
    ['model.json', [...TRAIN, '--out']],
    ['work.separatrix', [...TRAIN, '--save']],
    ['report.html', [...TRAIN, '--report']],
    ['results.root', [...TRAIN, '--results']],
    ['model.h', ['export', path('model.json'), '--format', 'cpp', '--out']],
    ['scores.csv', apply],
    ['scores.root', apply],
    ['events.csv', ['convert', events, '--out']],
    ['events.parquet', ['convert', events, '--out']],
  ])('refuses %s, and keeps no part of it', (name, args) => {
    expect(withSmallDisk(8, [...args, join(disk, name)])).toEqual(refusal);
  });

  test.each([
    ['training', TRAIN],
    ['replaying', ['run', path('work.separatrix')]],
  ])('under the cache stops %s at whatever stage, until there is room', (_, args) => {
    let refusals = 0;
    for (let kilobytes = 1000; ; kilobytes += 500, refusals++) {
      const outcome = withSmallDisk(kilobytes, args, { SEPARATRIX_CACHE: disk });
      if (outcome.status === 0) break;
      expect(outcome, `${kilobytes} kB`).toEqual(refusal);
    }
    expect(refusals).toBeGreaterThan(2);
  });

  test('under the cache is not taken for damage in an Arrow file', () => {
    const x = new Float64Array(100_000).map((_, row) => row);
    writeFileSync(path('events.arrow'), tableToIPC(tableFromArrays({ x }), 'file'));
    expect(withSmallDisk(500, ['inspect', path('events.arrow')], { SEPARATRIX_CACHE: disk })).toEqual({
      ...refusal,
      message: expect.stringMatching(/Cannot store events in .*: the disk is full/),
    });
  });
});

describe('memory', () => {
  test('a job that cannot fit is refused before it starts, and runs on a larger computer', async () => {
    const { api, runs } = await engineWith(events);
    await api.edit({ edit: { settings: { bdt: { trees: 30 } } } });
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('SEPARATRIX_MEMORY_GB', '0.05');
    await expect(runs.complete('train', {})).rejects.toThrow(
      /^Training on 50,000 events of 3 features needs about .* and this computer has 50 MB/,
    );
    expect(existsSync(runs.records[0].folder)).toBe(false);
    vi.unstubAllEnvs();
    expect((await runs.complete('train', {})).result.test.auc).toBe(trained.test.auc);
  });

  test.skipIf(process.platform !== 'linux')('running out of it costs only the job', async () => {
    const { api, runs } = await engineWith(events);
    await api.edit({ edit: { settings: { bdt: { trees: 30 }, mlp: { layers: '4000,4000', epochs: 1 } } } });
    const { id, result } = await runs.complete('train', {});
    for (const pid of childrenOf(process.pid)) {
      const kilobytes = Number(/VmData:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
      execFileSync('prlimit', [`--pid=${pid}`, `--data=${1024 * (kilobytes + 100_000)}`]);
    }
    await expect(runs.complete('train', { learner: 'mlp' })).rejects.toThrow(/Memory ran out|out of memory/);
    expect(await api.runResult({ id })).toEqual(result);
    expect((await runs.complete('train', { learner: 'fisher' })).result.test.auc).toBeCloseTo(0.84, 1);
  });
});

test.skipIf(process.platform === 'win32')(
  'a written file keeps its link and permissions, and replaces no pipe',
  async () => {
    writeFileSync(path('private'), 'before');
    chmodSync(path('private'), 0o600);
    symlinkSync(path('private'), path('link'));
    await writeText(path('link'), 'after');
    expect(lstatSync(path('link')).isSymbolicLink()).toBe(true);
    expect(readFileSync(path('private'), 'utf8')).toBe('after');
    expect(statSync(path('private')).mode & 0o777).toBe(0o600);

    execFileSync('mkfifo', [path('pipe')]);
    await expect(writeText(path('pipe'), 'text')).rejects.toThrow('it is a pipe or device');
    await writeText(path('n'.repeat(255)), 'The longest name leaves no room to add to it.');
  },
);

test('nothing is left behind', () => expectNothingLeft(folder));
