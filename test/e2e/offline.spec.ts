import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test as base } from './support/app.ts';
import { train } from './support/models.ts';

const test = base.extend({
  /** Starts every Node under strace, which also sees its children, DuckDB and the addon. */
  systemCalls: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use, testInfo) => {
      const node = process.execPath;
      const log = testInfo.outputPath('calls.txt');
      const strace = `strace -DfqA --seccomp-bpf -s 4096 -e trace=execve,bind,connect,sendto,sendmsg,sendmmsg`;
      process.execPath = testInfo.outputPath('node');
      writeFileSync(process.execPath, `#!/bin/sh\nexec ${strace} -o '${log}' '${node}' "$@"\n`, {
        mode: 0o755,
      });
      await use(() => readFileSync(log, 'utf8').split('\n'));
      process.execPath = node;
    },
    { auto: true },
  ],

  /** What any page, or its workers, asked for. */
  async requests({ context, page }, use) {
    const urls = [];
    context.on('request', (request) => urls.push(request.url()));
    page.on('websocket', (socket) => urls.push(socket.url()));
    await use(urls);
  },
});

/** Anything sent to an Internet address, a name's look-up included. The app only answers. */
const outgoing = (calls) => calls.filter((call) => /^\d+ +(connect|send\w+)\(.*sa_family=AF_INET/.test(call));

const foreign = (urls, origin) =>
  urls.filter((url) => !url.startsWith('data:') && new URL(url).origin !== origin);

test.skip(process.platform !== 'linux', 'It watches the processes with strace.');

test('no request leaves the app, from the example to the report', async ({
  requests,
  systemCalls,
  app,
  page,
}) => {
  await app.button('Help (F1)', page).click();
  const help = page.getByRole('dialog', { name: 'Help' });
  await expect(help.getByRole('article')).toBeVisible();
  for (const topic of await help.getByRole('navigation').getByRole('button').all()) await topic.click();
  await page.keyboard.press('Escape');

  await app.open();
  await app.step('Features');
  await app.step('Train');
  await app.type('Trees', 20);
  await train(app);
  await app.step('Evaluate');
  for (const format of ['SVG', 'PNG', 'PDF', 'CSV'])
    expect(readFileSync(await app.saveFigure('ROC', format)).length).toBeGreaterThan(1000);
  const loaded = () =>
    [...document.fonts].filter(({ status }) => status === 'loaded').map(({ family }) => family);
  expect(await page.evaluate(loaded)).toContain('Inter');

  await app.step('Export');
  await app.button('Export as ONNX').click();
  await app.choose('jets.onnx');
  await expect(page.getByText(/^Read back by onnxruntime/)).toBeVisible();
  await app.button('Write report…').click();
  await app.choose('jets.html');
  await expect(app.panel('Report')).toContainText(/Wrote .*jets\.html/, { timeout: 150_000 });
  await app.call('saveSession', { path: 'jets.separatrix' });
  await app.call('openSession', { path: 'jets.separatrix' });

  const reportUrl = pathToFileURL(join(app.folder, 'jets.html')).href;
  const report = await page.context().newPage();
  await report.goto(reportUrl);
  await expect(report.getByRole('figure', { name: 'ROC' })).toBeVisible();

  expect(foreign(requests, new URL(app.engine.url).origin)).toEqual([reportUrl]);
  expect(requests).toContainEqual(expect.stringMatching(/\/assets\/Inter.*\.ttf$/));
  expect(outgoing(systemCalls())).toEqual([]);
  expect(systemCalls().filter((call) => /bind\(.*AF_INET/.test(call))).toEqual([
    expect.stringContaining('127.0.0.1'),
  ]);
  expect(systemCalls()).toContainEqual(expect.stringMatching(/execve\(.*child\.js/));
});

test('a request from a page, or from a child process, would be noticed', async ({
  requests,
  systemCalls,
  page,
}) => {
  const server = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}/`;
  try {
    await page.setContent(`<img src="${url}">`);
    const parent = `child_process.execFileSync(process.execPath, ['-e', 'fetch("${url}")'])`;
    await promisify(execFile)(process.execPath, ['-e', parent]);
  } finally {
    server.close().closeAllConnections();
  }
  expect(foreign(requests, 'http://127.0.0.1:1')).toEqual([url]);
  expect(outgoing(systemCalls())).toEqual([expect.stringContaining(`htons(${port})`)]);
});
