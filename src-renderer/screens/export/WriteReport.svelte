<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { call } from '../../session/client.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import JobProgress from '../../session/JobProgress.svelte';
  import { models, type AnyModel } from '../../session/models.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import ModelCommand from './ModelCommand.svelte';

  const { model }: { model: AnyModel } = $props();
  const SUGGESTED_NAME = 'report.html';
  const writing = new Action();
  let written = $state<{ id: string; path: string }>();

  async function write({ id }: AnyModel): Promise<void> {
    const path = await chooseSavePath(SUGGESTED_NAME);
    if (path === null) return;
    written = undefined;
    await call('writeReport', { id, path, beside: models.overlaid.map((other) => other.id) });
    written = { id, path };
  }
</script>

<Panel title="Report">
  {#snippet actions()}<ModelCommand
      {model}
      kind="outputs"
      options={{ report: written?.path ?? SUGGESTED_NAME }}
    />{/snippet}
  <p class="muted">
    {#if model.run.stale}
      A stale model has no report, as the samples and the cut flow would not be its own.
    {:else}
      One HTML file with the samples, cut flow, features, diagnostics and findings. A browser prints it to
      PDF. Diagnostics that have not been run yet are run first.
    {/if}
  </p>
  <div>
    <Button
      icon={FileText}
      disabled={model.run.stale || writing.busy}
      onclick={() => writing.run(() => write(model))}
    >
      Write report…
    </Button>
  </div>
  {#if writing.busy && session.jobs.length > 0}<JobProgress job={session.jobs[0]} />{/if}
  <InlineError message={writing.error} />
  {#if written?.id === model.id}<p class="done" role="status">Wrote {written.path}</p>{/if}
</Panel>
