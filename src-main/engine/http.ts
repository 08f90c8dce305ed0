import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { streamSSE } from 'hono/streaming';
import { getMimeType } from 'hono/utils/mime';
import { calls, type EngineEvent } from '../contract/api.ts';
import { InputError, parseInput, toFailure } from '../contract/errors.ts';
import { keepDropped } from './browser-files.ts';
import type { Engine } from './engine.ts';
import { builtFile } from './install.ts';

const MAX_REQUEST_BYTES = 64e6;

const self = ["'self'"];
const none = ["'none'"];
const contentSecurityPolicy = {
  defaultSrc: none,
  scriptSrc: self,
  styleSrc: self,
  fontSrc: self,
  connectSrc: self,
  imgSrc: [...self, 'data:', 'blob:'],
  baseUri: none,
  formAction: none,
  frameAncestors: none,
};

async function asset(...path: string[]): Promise<Response> {
  const file = builtFile('renderer', ...path);
  const content = await readFile(file).catch(() => null);
  if (!content) return new Response('Not found', { status: 404 });
  return new Response(content, {
    headers: { 'Content-Type': getMimeType(file) ?? 'application/octet-stream' },
  });
}

/** The engine and its window as one fetch handler, which each shell mounts behind its own guard. */
export function createHandler(engine: Engine): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));
  app.onError((error, context) => {
    const failure = toFailure(error);
    if (failure.cause === 'fault') console.error(error);
    return context.json(failure, failure.cause === 'fault' ? 500 : 400);
  });

  app.get('/', () => asset('index.html'));
  app.get('/assets/:name{[\\w.-]+}', (context) => asset('assets', context.req.param('name')));

  app.get('/api/events', (context) =>
    streamSSE(context, (stream) => {
      const stop = engine.listen(
        (event: EngineEvent) => void stream.writeSSE({ data: JSON.stringify(event) }),
      );
      return new Promise<void>((resolve) => stream.onAbort(resolve)).then(stop);
    }),
  );

  app.put('/api/upload', async (context) => {
    const path = await keepDropped(
      engine.folder,
      context.req.query('name') ?? '',
      context.req.raw.body ?? [],
    );
    return context.json({ path });
  });

  const tooLarge = (): never => {
    throw new InputError('The request is over the limit of 64 MB.');
  };
  for (const [name, { input }] of Object.entries(calls)) {
    app.post(
      `/api/${name}`,
      bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError: tooLarge }),
      async (context) => {
        const given = parseInput<unknown>(input, await context.req.json().catch(() => undefined));
        return Response.json((await engine.api[name as keyof typeof calls](given as never)) ?? null);
      },
    );
  }
  return app;
}
