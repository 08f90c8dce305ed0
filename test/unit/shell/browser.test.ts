import { expect, onTestFinished, test } from 'vitest';
import { serveToBrowser } from '../../../src-main/shell/browser/server.ts';
import { ask } from '../../support/browser.ts';
import { engineWith } from '../../support/engine.ts';

async function signedIn() {
  const server = await serveToBrowser(await engineWith(), 0);
  onTestFinished(server.close);
  const { port, search, hostname } = new URL(server.url);
  const { headers } = await ask(port, `/${search}`);
  return {
    port,
    search,
    hostname,
    setCookie: headers['set-cookie'][0],
    cookie: headers['set-cookie'][0].split(';')[0],
  };
}

test('the token buys a cookie, and the window comes under a strict policy', async () => {
  const { port, hostname, cookie, setCookie } = await signedIn();
  expect(hostname).toBe('127.0.0.1');
  expect(setCookie).toMatch(/HttpOnly/);
  const page = await ask(port, '/', { cookie });
  expect(page.text).toMatch(/<title>Separatrix/);
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/);
  expect((await ask(port, '/api/learners', { cookie }, '{}')).text).toMatch(/"bdt"/);
});

test('nothing is served without the token, to another host name, or to another origin', async () => {
  const { port, search, cookie } = await signedIn();
  const statuses = await Promise.all([
    ask(port, '/'),
    ask(port, '/?token=guess'),
    ask(port, '/api/learners', { cookie: `${cookie}x` }, '{}'),
    ask(port, `/${search}`, { host: `rebound.invalid:${port}` }),
    ask(port, '/api/learners', { cookie, origin: 'http://127.0.0.1:1' }, '{}'),
    ask(port, '/api/learners', { cookie, origin: 'null' }, '{}'),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([401, 401, 401, 403, 403, 403]);
});

test("only the window's own files are served", async () => {
  const { port, cookie } = await signedIn();
  for (const path of ['/assets/../../cli.js', '/assets/..%2F..%2Fcli.js', '/assets/%2e%2e', '/cli.js']) {
    expect((await ask(port, path, { cookie })).text).not.toMatch(/import /);
  }
});

test('a malformed call gets a message', async () => {
  const { port, cookie } = await signedIn();
  const { status, text } = await ask(port, '/api/startRun', { cookie }, '{"kind":"nonsense"}');
  expect([status, JSON.parse(text)]).toEqual([
    400,
    { cause: 'input', message: expect.stringMatching(/^kind/) },
  ]);
});
