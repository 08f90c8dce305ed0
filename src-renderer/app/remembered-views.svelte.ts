import pLimit from 'p-limit';
import { call } from '../session/client.ts';
import { viewsText } from '../session/remembered.svelte.ts';
import { session } from '../session/session.svelte.ts';

const inTurn = pLimit(1);

/** Resolves once the engine has the window's state as it now is. */
export const viewsSettled = (): Promise<void> => inTurn(() => undefined);

/** Keeps the engine's copy of all `remembered` state up to date. Call it while the app's component starts. */
export function rememberViews(): void {
  const id = $derived(session.file.id);
  const place = $derived(viewsText({ isWork: false }));
  const work = $derived(viewsText({ isWork: true }));
  let sent = { id: '', place: '', work: '' };

  // It sends the state as it is when its turn comes, so a drag makes few requests.
  async function send(): Promise<void> {
    const now = { id, place, work };
    if (now.id !== sent.id || (now.place === sent.place && now.work === sent.work)) return;
    const views = { ...JSON.parse(now.place), ...JSON.parse(now.work) };
    await call('rememberViews', { session: now.id, views, isWork: now.work !== sent.work });
    if (now.id === sent.id) sent = now;
  }

  $effect(() => {
    const now = { id, place, work };
    if (now.id !== sent.id) sent = now;
    else if (session.connected) void inTurn(send);
  });
}
