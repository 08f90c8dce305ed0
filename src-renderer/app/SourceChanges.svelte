<script lang="ts">
  import { Action } from '../controls/action.svelte.ts';
  import Button from '../controls/Button.svelte';
  import { call } from '../session/client.ts';
  import { chooseFiles } from '../session/files.svelte.ts';
  import { Query } from '../session/query.svelte.ts';
  import { session } from '../session/session.svelte.ts';
  import { fileName } from '../theme/format.ts';

  const sources = new Query(
    'sourceChanges',
    () => (session.hasSamples ? {} : null),
    () => session.analysis.samples,
  );
  const reloading = new Action();
  let dismissed = $state('');

  const pathsOf = (wanted: 'changed' | 'missing'): string[] =>
    (sources.latest ?? []).filter(({ change }) => change === wanted).map(({ path }) => path);
  const changed = $derived(pathsOf('changed'));
  const missing = $derived(pathsOf('missing'));
  const situation = $derived(JSON.stringify([session.epoch, sources.latest]));

  const named = ([first, ...others]: string[]): string =>
    others.length > 0 ? `${fileName(first)} and ${others.length} more` : fileName(first);

  /** Each chosen file takes the place of the missing one of its name. A lone file may have a new name. */
  async function locate(): Promise<void> {
    const chosen = await chooseFiles();
    const moved = missing.flatMap((from) => {
      const namesakes = missing.filter((other) => fileName(other) === fileName(from));
      const to = namesakes[0] === from && chosen.find((path) => fileName(path) === fileName(from));
      return to ? [{ from, to }] : [];
    });
    if (moved.length === 0 && chosen.length === 1) moved.push({ from: missing[0], to: chosen[0] });
    if (moved.length > 0) await call('reloadSources', { moved });
  }
</script>

<svelte:window onfocus={() => sources.retry()} />

{#if changed.length + missing.length > 0 && dismissed !== situation}
  <aside class={['row', { changed: changed.length > 0 }]} aria-label="Original files">
    <span class="grow">
      {#if changed.length > 0}Changed on disk: {named(changed)}.{/if}
      {#if missing.length > 0}Not found: {named(missing)}.{/if}
      {sources.latest?.some(({ isNeeded }) => isNeeded)
        ? 'The session has no copy of those events, and cannot be saved until they are read again.'
        : 'The session uses the events that it has already read.'}
      {#if reloading.error}<span class="error" role="alert">{reloading.error}</span>{/if}
    </span>
    {#if changed.length > 0}<Button small onclick={() => reloading.run(() => call('reloadSources', {}))}>
        Reload
      </Button>{/if}
    {#if missing.length > 0}<Button small onclick={() => reloading.run(locate)}>Locate…</Button>{/if}
    <Button small kind="quiet" onclick={() => (dismissed = situation)}>Dismiss</Button>
  </aside>
{/if}

<style>
  aside {
    grid-column: span 2;
    padding: 4px 8px 4px 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
  }

  .changed {
    background: var(--warning-wash);
  }

  .error {
    color: var(--danger);
  }
</style>
