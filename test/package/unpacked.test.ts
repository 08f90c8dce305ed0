// Builds the unpacked Linux app around a stand-in for Electron's binary, which only acts as Node.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { SENTINEL } from '@electron/fuses/dist/constants.js';
import { build } from 'electron-builder';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { buildRpm } from '../../scripts/linux/rpm.js';
import { scratchFolder } from '../support/scratch.ts';
import { expectToWork, hasNamespaces, isPackaged, PROJECT, run } from './support.ts';
import { binariesIn, obstaclesOnEl8 } from './symbols.ts';

const folder = scratchFolder();
const unpacked = join(folder, 'linux-unpacked');
const executable = join(unpacked, 'separatrix-app');
const contents = join(unpacked, 'resources/app');

// The fuses follow the sentinel, a version and their number.
const STAND_IN = `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec "${process.execPath}" "$@"
exit 1
# ${SENTINEL}\x01\x0810110001
`;

describe.runIf(isPackaged)('the unpacked app', () => {
  beforeAll(async () => {
    const electron = join(folder, 'electron');
    mkdirSync(electron);
    writeFileSync(join(electron, 'electron'), STAND_IN, { mode: 0o755 });
    for (const name of ['chrome-sandbox', 'LICENSE', 'LICENSES.chromium.html'])
      writeFileSync(join(electron, name), '');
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
    expect(packages.filter((name) => !/duckdb|detect-libc/.test(name))).toEqual([]);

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

  test('holds only binaries that EL8 can load', () => {
    const binaries = binariesIn(contents);
    expect(binaries).toContain('build/Release/separatrix.node');
    expect(obstaclesOnEl8(contents, binaries)).toEqual([]);
  });

  test("keeps Electron's and Chromium's notices", () => {
    expect(readdirSync(unpacked)).toEqual(
      expect.arrayContaining(['LICENSE.electron.txt', 'LICENSES.chromium.html']),
    );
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

  test.runIf(hasNamespaces)(
    'makes an rpm that installs, works from its own files alone, and is removed whole',
    async () => {
      const file = buildRpm(unpacked, folder);
      const root = join(folder, 'system');
      // Installing under another root needs the right to change root, which a user namespace gives to anyone.
      const rpm = (...args) =>
        run(folder, 'unshare', ['-r', 'rpm', '--root', root, '--dbpath', '/db', ...args]);
      await rpm('--install', '--nodeps', file);

      const required = (await rpm('--query', '--requires', 'separatrix')).trim().split('\n');
      expect(required).toContain('libstdc++.so.6()(64bit)');
      // Only what any system has: the shell, rpm itself, and the C and C++ libraries.
      const basic = /^(\/bin\/sh$|rpmlib|rtld|ld-linux|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+)\.so)/;
      expect(required.filter((name) => !basic.test(name))).toEqual([]);
      expect(await rpm('--query', '--provides', 'separatrix')).not.toContain('.so');

      const entry = readFileSync(join(root, 'usr/share/applications', manifest.desktopName), 'utf8');
      expect(entry).toContain('Exec=/opt/Separatrix/separatrix-app %U');
      expect(statSync(join(root, 'opt/Separatrix/chrome-sandbox')).mode & 0o7777).toBe(0o4755);
      expect(globSync('usr/share/{icons,mime}/**', { cwd: root })).toHaveLength(5);
      await expectToWork(join(root, 'usr/bin/separatrix'), folder);

      await rpm('--erase', 'separatrix');
      expect(globSync('{opt,usr}/**', { cwd: root, dot: true })).toEqual([]);
    },
  );
});

test.runIf(isPackaged && process.env.SEPARATRIX_APP)(
  'the real app holds only binaries that EL8 can load',
  () => {
    const binaries = binariesIn(process.env.SEPARATRIX_APP);
    expect(binaries).toContain('separatrix-app');
    expect(obstaclesOnEl8(process.env.SEPARATRIX_APP, binaries)).toEqual([]);
  },
);
