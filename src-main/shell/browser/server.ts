import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';
import open from 'open';
import { InputError } from '../../contract/errors.ts';
import type { Engine } from '../../engine/engine.ts';
import { createHandler } from '../../engine/http.ts';

export interface BrowserServer {
  /** Carries the token. */
  url: string;
  close(): void;
}

/** Any port, as an SSH tunnel may forward another one. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;

/** Serves the app on loopback to whoever has the token. Port 0 takes a free one. */
export async function serveToBrowser(engine: Engine, port: number): Promise<BrowserServer> {
  const token = randomBytes(24).toString('base64url');
  // Ports share their cookies, so each server names its own.
  const cookie = `separatrix-${randomBytes(4).toString('hex')}`;
  const handler = createHandler(engine);

  const guarded = new Hono().all('*', async (context) => {
    const { host = '', origin = `http://${host}` } = context.req.header();
    // The Host check stops DNS rebinding, and the Origin check stops other pages, even on loopback.
    if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}`) return context.text('Forbidden', 403);
    if (await timingSafeEqual(context.req.query('token') ?? '', token)) {
      setCookie(context, cookie, token, { httpOnly: true, sameSite: 'Lax' });
      return context.redirect('/');
    }
    if (await timingSafeEqual(getCookie(context, cookie) ?? '', token)) return handler.fetch(context.req.raw);
    return context.text('Open the whole address that Separatrix printed, with its token.', 401);
  });

  // With no time limit on a request, a dropped file may take as long as it needs.
  const server = serve({
    fetch: guarded.fetch,
    hostname: '127.0.0.1',
    port,
    serverOptions: { requestTimeout: 0 },
  }) as Server;
  await once(server, 'listening').catch((error: Error) => {
    throw new InputError(`Cannot serve on port ${port}: ${error.message}`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}

/**
 * Opens the address through a private file. Given as an argument, its token would show in the process
 * list to everybody on a shared machine.
 */
export async function launchBrowser(url: string, privateFolder: string): Promise<void> {
  const page = join(privateFolder, 'open.html');
  await writeFile(
    page,
    `<!doctype html><meta http-equiv="refresh" content="0;url=${url}"><title>Separatrix</title>`,
    { mode: 0o600 },
  );
  // Over SSH there is no browser to start, and the printed address serves.
  await open(page).catch(() => undefined);
}
