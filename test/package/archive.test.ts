// The archive on a stand-in for a login node of Enterprise Linux 8. It has that system's C library and a shell, and
// nothing else: no C++ library, Node, compiler or network.
import { spawn } from 'node:child_process';
import { chmodSync, chownSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { chromium } from '@playwright/test';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { provideToolchain } from '../../scripts/linux/addon.js';
import { buildArchive } from '../../scripts/linux/archive.js';
import { App } from '../e2e/support/app.ts';
import { launchOptions, watchEngine } from '../support/browser.ts';
import { scratchFolder } from '../support/scratch.ts';
import { expectToWork, hasNamespaces, isRoot, NOBODY, run } from './support.ts';
import { binariesIn, obstaclesOnEl8 } from './symbols.ts';

const folder = scratchFolder();
const home = join(folder, 'a home');
const top = join(home, `separatrix-${manifest.version}`);

function writeScript(name, text) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** Gives a script that runs its arguments there. */
function setUpLoginNode() {
  chmodSync(folder, 0o755);
  mkdirSync(home);
  if (isRoot) chownSync(home, NOBODY, NOBODY);
  const glibc = join(folder, 'glibc');
  cpSync(join(provideToolchain(), 'x86_64-conda-linux-gnu/sysroot/lib64'), glibc, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => /^(lib64$|ld-|lib(c|dl|m|pthread|rt|nss_files)[.-](so\.|2))/.test(basename(path)),
  });
  writeFileSync(
    join(folder, 'passwd'),
    `user:x:${isRoot ? NOBODY : process.getuid?.()}:0::${home}:/bin/sh\n`,
  );
  return writeScript(
    'login',
    `exec ${isRoot ? `setpriv --reuid=${NOBODY} --regid=${NOBODY} --clear-groups` : ''} \\
      bwrap --unshare-all --die-with-parent --clearenv --setenv HOME "${home}" --setenv PATH "${home}/bin:/bin" \\
      --ro-bind "${glibc}" /lib64 --ro-bind /bin/busybox /bin/sh --ro-bind "${folder}/passwd" /etc/passwd \\
      --proc /proc --dev /dev --tmpfs /tmp --bind "${home}" "${home}" --remount-ro / "$@"`,
  );
}

describe.runIf(hasNamespaces)('the archive', () => {
  let login, separatrix;
  const shell = (line) => run(home, login, ['sh', '-c', line]);

  beforeAll(async () => {
    login = setUpLoginNode();
    separatrix = writeScript('separatrix', `exec "${login}" separatrix "$@"`);
    const archive = basename(buildArchive(home));
    await shell(`tar xzf ${archive} && mkdir bin && ln -s "${top}/bin/separatrix" bin`);
  }, 600_000);

  test('is tried by a plain user, on glibc 2.28 and with no network', async () => {
    expect(Number(await shell('id -u'))).toBeGreaterThan(0);
    expect((await shell('ip -o link')).trim().split('\n')).toEqual([expect.stringContaining('LOOPBACK')]);
    const glibc = 'process.report.getReport().header.glibcVersionRuntime';
    expect(await shell(`"${top}/node/bin/node" -p '${glibc}'`)).toBe('2.28\n');
  });

  test('holds only binaries that EL8 can load', () => {
    const binaries = binariesIn(top);
    expect(binaries).toEqual(expect.arrayContaining(['node/bin/node', 'build/Release/separatrix-avx2.node']));
    expect(obstaclesOnEl8(top, binaries)).toEqual([]);
    // Node could not do without the C++ library that is shipped for it.
    const others = binaries.filter((path) => !path.includes('libstdc++'));
    expect(obstaclesOnEl8(top, others)).toContainEqual(expect.stringMatching(/libnode.*: GLIBCXX_3\.4\.3\d/));
  });

  test('has a notice for Node and for each of its libraries', () => {
    const notices = readFileSync(join(top, 'node/licences.txt'), 'utf8');
    const titles = notices.match(/(?<=^\S+ \S+ \(.*\), in ).*/gm).flatMap((names) => names.split(', '));
    const binaries = binariesIn(join(top, 'node')).map((path) => basename(path));
    expect(titles.sort()).toEqual(binaries.sort());
  });

  test('trains, applies, exports and reports', () => expectToWork(separatrix, home));

  test('serves the app, which goes from the example to a checked export', async () => {
    const { url, pid, stop } = await watchEngine(spawn(separatrix, { cwd: home }));
    onTestFinished(stop);
    // Only a browser in the same network namespace can reach it. The script's process is outside, and its child within.
    const inside = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
    const enter = `nsenter --target ${inside} --net ${isRoot ? '' : '--user --preserve-credentials'}`;
    const browser = await chromium.launch({
      executablePath: writeScript('browser', `exec ${enter} "${launchOptions.executablePath}" "$@"`),
    });
    onTestFinished(() => browser.close());

    const page = await browser.newPage();
    const app = new App(page, home);
    await page.goto(url);
    await app.button('Open the example').click();
    await page.getByRole('heading', { name: 'Data', level: 1 }).waitFor();
    await app.step('Train');
    for (const name of ['Train', 'Evaluate it', 'Export it', 'Export as ONNX'])
      await app.button(name).click();
    await app.button('Save', page.getByRole('dialog')).click();
    await page.getByText(/^Read back by onnxruntime/).waitFor();
  });
});
