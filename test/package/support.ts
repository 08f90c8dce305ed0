import { execFile, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { rootFixture } from '../support/root-samples.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';

export const PROJECT = resolve(import.meta.dirname, '../..');

/** The system for which Linux's packages are built. */
export const isPackaged = process.platform === 'linux' && process.arch === 'x64';

export const isRoot = process.getuid?.() === 0;
export const NOBODY = 65534;

/** Some systems, and most containers, let no plain user make namespaces. */
export const hasNamespaces =
  isPackaged &&
  spawnSync('unshare', ['-rnpf', '--mount-proc', 'true'], isRoot ? { uid: NOBODY, gid: NOBODY } : {})
    .status === 0;

/** As in a user's terminal: npm gives its scripts settings, and a path into the project's packages. */
export const userEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_(PATH|ENV)$|VITEST)/.test(name)),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};

export async function run(cwd, command, args, env = {}) {
  const options = { cwd, env: { ...userEnvironment, ...env }, maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** Copies the project as a fresh clone would hold it, with the changes that are not yet committed. */
export async function copySources(destination) {
  const listing = await run(PROJECT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const path of listing.split('\0').filter((path) => path && existsSync(join(PROJECT, path))))
    cpSync(join(PROJECT, path), join(destination, path));
}

/** Uses every part that is not in the bundle: the addon, DuckDB, the ONNX runtime and the report. */
export async function expectToWork(command, folder) {
  const separatrix = async (...args) =>
    JSON.parse(await run(folder, command, [...args, '--json'], { SEPARATRIX_CACHE: join(folder, 'cache') }));
  writeEvents(join(folder, 'events.csv'), 4000, twoGaussians);

  const trained = await separatrix('train', 'events.csv', '--out', 'model.json', '--save', 'work.separatrix');
  expect(trained.test.auc).toBeGreaterThan(0.8);
  await separatrix('apply', 'model.json', 'events.csv', '--out', 'scores.root');
  await separatrix('export', 'model.json', '--format', 'onnx', '--out', 'model.onnx');
  await separatrix('run', 'work.separatrix', '--report', 'report.html');
  expect(readFileSync(join(folder, 'report.html'), 'utf8')).toContain('Separatrix report');
  for (const name of [
    'ntuples.root',
    '../tables/frames.h5',
    '../tables/lz4.feather',
    '../tables/zstd.arrows',
  ]) {
    cpSync(rootFixture(name), join(folder, basename(name)));
    await separatrix('inspect', basename(name));
  }
}
