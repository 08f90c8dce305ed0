import type { z } from 'zod';
import type { Api, calls } from '../../src-main/contract/api.ts';
import { type Failure, fromFailure } from '../../src-main/contract/errors.ts';

export type CallName = keyof Api;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = Awaited<ReturnType<Api[Name]>>;

export const DISCONNECTED =
  'Separatrix is no longer running. Start it again, and open the address that it prints.';

async function send<Output>(path: string, request: RequestInit): Promise<Output> {
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw new Error(DISCONNECTED);
  });
  const body: unknown = await response.json();
  if (!response.ok) throw fromFailure(body as Failure);
  return body as Output;
}

/** Asks the engine. An error that nobody catches is shown as a notice. */
export function call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>> {
  return send(name, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
  });
}

/** Gives the engine a copy of a file whose path a browser hides, and answers with the copy's path. */
export async function upload(file: File): Promise<string> {
  const query = new URLSearchParams({ name: file.name });
  return (await send<{ path: string }>(`upload?${query}`, { method: 'PUT', body: file })).path;
}
