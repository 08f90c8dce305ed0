// Builds the unpacked Linux app around a stand-in for Electron's binary, which only acts as Node.
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { SENTINEL } from '@electron/fuses/dist/constants.js';
import { build } from 'electron-builder';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { scratchFolder } from '../support/scratch.ts';
import { expectToWork, PROJECT, run } from './support.ts';

const folder = scratchFolder();
const unpacked = join(folder, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const executable = join(unpacked, 'separatrix-app');
const contents = join(unpacked, 'resources/app');

// The fuses follow the sentinel, a version and their number.
const STAND_IN = `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec "${process.execPath}" "$@"
exit 1
# ${SENTINEL}\x01\x0810110001
`;

describe.runIf(process.platform === 'linux')('the unpacked app', () => {
  beforeAll(async () => {
    const electron = join(folder, 'electron');
    mkdirSync(electron);
    writeFileSync(join(electron, 'electron'), STAND_IN, { mode: 0o755 });
    await run(PROJECT, 'node_modules/.bin/electron-builder', [
      ...['--dir', '--config', 'electron.config.ts'],
      ...[`-c.electronDist=${electron}`, `-c.directories.output=${folder}`],
    ]);
  }, 600_000);

  test('holds all that was built, the packages with binaries, and nothing else', () => {
    const built = globSync(['dist/**', '!**/bundled.json', 'build/Release/*.node'], { cwd: PROJECT });
    const held = globSync('**', { cwd: contents, dot: true });
    expect(held.filter((path) => !path.startsWith('node_modules/')).sort()).toEqual(
      [...built, 'package.json', 'resources/icons/256x256.png'].sort(),
    );
    expect(built).toEqual(
      expect.arrayContaining(['dist/electron.js', 'dist/preload.cjs', 'dist/renderer/index.html']),
    );
    const packages = held.flatMap(
      (path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)\/package\.json$/.exec(path)?.[1] ?? [],
    );
    expect(packages.filter((name) => !/duckdb|detect-libc|lz4|zstd/.test(name))).toEqual([]);

    const megabytes = held.reduce((sum, path) => sum + statSync(join(contents, path)).size, 0) / 1e6;
    console.log(`The app's own files: ${held.length}, of ${megabytes.toFixed(1)} MB.`);
    expect(megabytes).toBeLessThan(140);
  });

  test('can load each package that is not bundled', async () => {
    const loaded = Object.keys(manifest.dependencies).filter((name) => name !== 'node-addon-api');
    const script = `for (const name of ${JSON.stringify(loaded)}) console.log(require.resolve(name), !!require(name))`;
    const lines = (await run(contents, process.execPath, ['--input-type=commonjs', '-e', script]))
      .trim()
      .split('\n');
    expect(lines).toEqual(
      loaded.map((name) => expect.stringContaining(join(contents, 'node_modules', name))),
    );
  });

  test('gives the licences of its packages and its font', () => {
    const licences = readFileSync(join(contents, 'dist/licences.txt'), 'utf8');
    for (const name of ['hono', 'jspdf', 'onnxruntime-web', 'svelte', 'zod'])
      expect(licences).toContain(`\n${name} ${manifest.devDependencies[name]} (`);
    expect(licences).toContain('SIL OPEN FONT LICENSE');
    expect(licences).not.toContain('No text is given');
    expect(readdirSync(join(contents, 'node_modules/@duckdb/node-bindings'))).toContain('LICENSE');
  });

  test('can act as Node, but takes no debugger and no options from the environment', async () => {
    const wire = await getCurrentFuseWire(executable);
    const fuses = ['RunAsNode', 'EnableNodeOptionsEnvironmentVariable', 'EnableNodeCliInspectArguments'];
    expect(fuses.map((name) => String.fromCharCode(wire[FuseV1Options[name]]))).toEqual(['1', '0', '0']);
  });

  test('is laid out as a deb with its command, icons and file type', async () => {
    const installed = {};
    await build({
      linux: ['deb'],
      prepackaged: unpacked,
      config: {
        extends: './electron.config.ts',
        directories: { output: folder },
        extraMetadata: { homepage: '' },
      },
      // Stops short of the archiver, which would be downloaded.
      async effectiveOptionComputed([args]) {
        for (const [from, to] of args.filter((arg) => arg.includes('=/usr/')).map((arg) => arg.split('=')))
          installed[to] = readFileSync(from, 'utf8');
        return true;
      },
    });
    const entry = installed[`/usr/share/applications/${manifest.desktopName}`];
    expect(entry).toContain('Exec=/opt/Separatrix/separatrix-app %U');
    expect(entry).toContain('MimeType=application/x-separatrix;');
    expect(installed['/usr/share/mime/packages/separatrix-app.xml']).toContain('"*.separatrix"');
    expect(installed['/usr/share/icons/hicolor/256x256/apps/separatrix-app.png']).toContain('PNG');
    expect(installed['/usr/bin/separatrix']).toContain('/opt/Separatrix/resources/bin/separatrix');
  });

  test('trains, exports and reports from its own files alone', async () => {
    symlinkSync(join(unpacked, 'resources/bin/separatrix'), join(folder, 'separatrix'));
    await expectToWork(join(folder, 'separatrix'), folder);
  });
});
