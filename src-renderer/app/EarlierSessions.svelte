<script lang="ts">
  import type { Unsaved } from '../../src-main/contract/session.ts';
  import type { Action } from '../controls/action.svelte.ts';
  import Button from '../controls/Button.svelte';
  import { askUser } from '../controls/question.svelte.ts';
  import { call } from '../session/client.ts';
  import { Query } from '../session/query.svelte.ts';
  import { fileName } from '../theme/format.ts';
  import { openPaths, replaceSession } from './saving.ts';

  const { opening }: { opening: Action } = $props();
  const earlier = new Query('earlierSessions', () => ({}));
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  async function discard({ id, title }: Unsaved): Promise<void> {
    if (
      !(await askUser('Discard this work?', `The unsaved work on ${title} cannot be got back.`, ['Discard']))
    )
      return;
    await call('discardUnsaved', { id });
    earlier.retry();
  }
</script>

{#each earlier.latest?.unsaved ?? [] as work (work.id)}
  <div class="unsaved row">
    <span class="truncate grow" title={work.title}>Unsaved: {work.title}</span>
    <span class="hint">{when.format(work.time)}</span>
    <Button small kind="quiet" disabled={opening.busy} onclick={() => opening.run(() => discard(work))}>
      Discard…
    </Button>
    <Button
      small
      disabled={opening.busy}
      onclick={() => opening.run(() => replaceSession(() => call('recoverUnsaved', { id: work.id })))}
    >
      Recover
    </Button>
  </div>
{/each}
{#if earlier.latest?.recent.length}
  <section aria-label="Recent sessions">
    <h2 class="hint">Recent sessions</h2>
    {#each earlier.latest.recent as path (path)}
      <button
        class="row"
        title={path}
        disabled={opening.busy}
        onclick={() => opening.run(() => openPaths([path]))}
      >
        <span class="name truncate">{fileName(path)}</span>
        <span class="hint truncate grow">{path.slice(0, -fileName(path).length)}</span>
      </button>
    {/each}
  </section>
{/if}

<style>
  .unsaved {
    width: 100%;
    padding: 4px 4px 4px 12px;
    border-radius: var(--radius);
    background: var(--warning-wash);
  }

  section {
    width: 100%;
  }

  h2,
  section button {
    width: 100%;
    padding: 4px 12px;
    border-radius: var(--radius);
    text-align: left;
  }

  section button:hover {
    background: var(--hover);
  }

  .name {
    max-width: 60%;
  }
</style>
