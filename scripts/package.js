// Writes this system's packages to release/. Arguments name the steps to take, or are options of electron-builder.
import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildPortableAddon } from './linux/addon.js';
import { buildArchive } from './linux/archive.js';
import { buildRpm } from './linux/rpm.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const BUILDER = [
  'node_modules/electron-builder/cli.js',
  '--config',
  'electron.config.ts',
  '--publish',
  'never',
];

const steps = {
  addon: buildPortableAddon,
  archive: () => buildArchive('release'),
  installers: () => run(process.execPath, [...BUILDER, ...options]),
  rpm: () => buildRpm('release/linux-unpacked', 'release'),
};

const given = process.argv.slice(2);
const named = given.filter((word) => word in steps);
const options = given.filter((word) => !(word in steps));
// Whatever is asked for on Linux holds the addon, which must not be stale.
const isWanted = (name) =>
  process.platform === 'linux'
    ? name === 'addon' || named.length === 0 || named.includes(name)
    : name === 'installers';
mkdirSync('release', { recursive: true });
for (const name of Object.keys(steps).filter(isWanted)) steps[name]();
