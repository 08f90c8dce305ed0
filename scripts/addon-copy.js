import { cpSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { run } from './run.js';

/** Replaces these parts of the `copy` with the project's. They keep their times, so that a build redoes only what has changed. */
export function copyParts(parts, copy) {
  for (const part of parts) {
    rmSync(join(copy, part), { recursive: true, force: true });
    cpSync(part, join(copy, part), { recursive: true, preserveTimestamps: true });
  }
}

/** Builds the addon with the other tools that `env` names, in a folder under the project, whose own build stays as it is. */
export function buildAddonIn(copy, env) {
  copyParts(['binding.gyp', 'package.json', 'native', 'scripts'], copy);
  run(process.execPath, [join(copy, 'scripts/setup.js'), 'addon'], {
    env: { ...process.env, npm_config_node_gyp: resolve('node_modules/node-gyp/bin/node-gyp.js'), ...env },
  });
}
