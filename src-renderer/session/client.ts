import pLimit from 'p-limit';
import type { z } from 'zod';
import type { Api, calls, EngineState } from '../../src-main/contract/api.ts';
import type { EditApi, Guessed } from '../../src-main/contract/data/calls.ts';
import { type Failure, fromFailure, InputError } from '../../src-main/contract/errors.ts';
import { unpackCorrelations } from '../../src-main/contract/packed-correlations.ts';
import type { RunName } from '../../src-main/contract/runs/index.ts';

export type CallName = keyof Api;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = Awaited<ReturnType<Api[Name]>>;

const inBrowser = location.protocol === 'http:';

export const DISCONNECTED = inBrowser
  ? 'Separatrix does not answer. If it has stopped, start it again and open the address that it prints.'
  : 'Separatrix does not answer. Close this window and start it again.';

async function send<Output>(path: string, request: RequestInit): Promise<Output> {
  const { ok, body } = await fetch(`/api/${path}`, request)
    .then(async (response) => ({ ok: response.ok, body: (await response.json()) as unknown }))
    .catch(() => {
      throw new InputError(DISCONNECTED);
    });
  if (!ok) throw fromFailure(body as Failure);
  return body as Output;
}

const post = <Output>(name: CallName, input: unknown): Promise<Output> =>
  send(name, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
  });

// A browser opens six connections to a server. The events hold one, and another is kept free for cancelling.
const inFreeConnection = pLimit(inBrowser ? 4 : Infinity);

// eslint-disable-next-line local/stray-state -- It only orders requests.
let lastEdit: Promise<unknown> = Promise.resolve();

/** Resolves once the engine has taken or refused every edit so far. */
export const editsSettled = (): Promise<unknown> => lastEdit;

/** Sends an edit when the earlier ones are done, and only then works out its input. */
export function editInTurn<Name extends 'edit' | 'undo' | 'redo' | keyof EditApi>(
  name: Name,
  input: () => CallInput<Name>,
  adopt: (state: EngineState) => void,
): Promise<void> {
  const send = async (): Promise<EngineState> => {
    const answer = await post<EngineState | Guessed>(name, input());
    return 'analysis' in answer ? answer : post('state', {});
  };
  const done = lastEdit.then(() => inFreeConnection(send)).then(adopt);
  lastEdit = done.catch(() => undefined);
  return done;
}

/** Asks the engine. An error that nobody catches is shown as a notice. */
export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  if (name === 'cancelJob') return (await post(name, input)) as CallOutput<Name>;
  // A click on Train also commits the field that was being typed in, and that edit must arrive first.
  await lastEdit;
  return (await inFreeConnection(() => post(name, input))) as CallOutput<Name>;
}

/** Correlations come packed, as they grow with the square of the features. */
export const fetchResult = ({ id, kind }: { id: string; kind: RunName }): Promise<unknown> =>
  kind === 'correlate'
    ? call('packedCorrelations', { id }).then(unpackCorrelations)
    : call('runResult', { id });

/** Gives the engine a copy of a file whose path a browser hides, and answers with the copy's path. */
export async function upload(file: File): Promise<string> {
  const query = new URLSearchParams({ name: file.name });
  return (
    await inFreeConnection(() => send<{ path: string }>(`upload?${query}`, { method: 'PUT', body: file }))
  ).path;
}
