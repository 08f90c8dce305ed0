// Electron's real installer, in a copy of its package, against a mirror and a proxy on loopback.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../../../package.json' with { type: 'json' };
import { newFolder } from './start.ts';

const PROJECT = resolve(import.meta.dirname, '../../../..');
const ZIP = zipSync({ electron: new Uint8Array(1) });
const ZIP_NAME = `electron-v${manifest.devDependencies.electron}-${process.platform}-${process.arch}.zip`;
const SUMS = `${createHash('sha256').update(ZIP).digest('hex')} *${ZIP_NAME}\n`;

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(server, { url: `http://127.0.0.1:${server.address().port}/` });
}

async function setUp({ mirrorStatus = 200, proxyStatus = 200 } = {}) {
  const mirror = await listening(
    createServer(({ url }, response) =>
      response.writeHead(mirrorStatus).end(url.endsWith('.zip') ? ZIP : SUMS),
    ),
  );
  const tunnels = [];
  const proxy = await listening(createServer());
  proxy.on('connect', ({ url }, client) => {
    tunnels.push(`http://${url}/`);
    client.write(`HTTP/1.1 ${proxyStatus} Answer\r\n\r\n`);
    pipeline(client, connect(mirror.address().port, '127.0.0.1'), client, () => undefined);
  });

  const folder = newFolder();
  const parts = ['package.json', 'install.js'].map((name) => `node_modules/electron/${name}`);
  for (const part of ['scripts/fetch-electron.js', ...parts]) cpSync(join(PROJECT, part), join(folder, part));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  for (const scope of ['node_modules/@electron', 'node_modules/@electron-internal'])
    symlinkSync(join(PROJECT, scope), join(folder, scope), 'junction');

  // Nothing is inherited, so that no setting of this machine can name another mirror or proxy.
  const own = {
    ELECTRON_MIRROR: mirror.url,
    electron_use_remote_checksums: '1',
    electron_config_cache: join(folder, 'cache'),
  };
  const fetchElectron = (env, ...args) =>
    new Promise((resolve) =>
      execFile(
        process.execPath,
        ['scripts/fetch-electron.js', ...args],
        { cwd: folder, env: { ...own, ...env } },
        (error, _stdout, stderr) => resolve({ status: error?.code ?? 0, stderr }),
      ),
    );
  const isInstalled = () => existsSync(join(folder, 'node_modules/electron/dist/electron'));
  return { mirror, proxy, tunnels, fetchElectron, isInstalled };
}

test.for(['HTTP_PROXY', 'http_proxy', 'npm_config_proxy'])(
  'Electron comes through the proxy in %s',
  async (name) => {
    const { mirror, proxy, tunnels, fetchElectron, isInstalled } = await setUp();
    expect(await fetchElectron({ [name]: proxy.url })).toEqual({
      status: 0,
      stderr: 'Setting up: Electron\n',
    });
    expect([isInstalled(), new Set(tunnels)]).toEqual([true, new Set([mirror.url])]);
  },
);

test("a proxy's refusal is told, and is tried again only when asked", async () => {
  const { proxy, tunnels, fetchElectron, isInstalled } = await setUp({ proxyStatus: 403 });
  const env = { HTTP_PROXY: proxy.url };
  expect(await fetchElectron(env)).toEqual({
    status: 0,
    stderr: expect.stringMatching(/Proxy response \(403\)/),
  });
  expect(await fetchElectron(env)).toEqual({ status: 0, stderr: '' });
  expect([(await fetchElectron(env, '--again')).status, isInstalled()]).toEqual([1, false]);

  tunnels.length = 0;
  const { status } = await fetchElectron({ ...env, NO_PROXY: '127.0.0.1' }, '--again');
  expect([status, isInstalled(), tunnels]).toEqual([0, true, []]);
});

test("a mirror's error is told without a stack", async () => {
  const { stderr } = await (await setUp({ mirrorStatus: 404 })).fetchElectron({});
  expect(stderr).toMatch(/could not be downloaded:\n.*404/);
  expect(stderr).not.toMatch(/^\s+at /m);
});
