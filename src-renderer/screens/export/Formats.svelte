<script lang="ts">
  import type { Exported, FormatOffer } from '../../../src-main/contract/exports.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { call } from '../../session/client.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import type { TrainedModel } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import ExportOutcome from './ExportOutcome.svelte';

  const { model }: { model: TrainedModel } = $props();

  const offers = new Query(
    'exportFormats',
    () => ({ id: model.id }),
    () => null,
  );
  const exporting = new Action();
  let raw = $state(false);
  let latest = $state.raw<{ id: string; format: string; exported: Exported }>();

  async function write({ name: format, extension, offersRaw }: FormatOffer): Promise<void> {
    const { id, result } = model;
    // Not the learner's bare name, which is that of its saved model.
    const out = await chooseSavePath(`${result.learner}_${format}.${extension}`);
    if (out === null) return;
    latest = undefined;
    const exported = await call('exportModel', { model: { run: id }, format, out, raw: raw && offersRaw });
    latest = { id, format, exported };
  }
</script>

<Panel title="Export for your software" note="With test vectors, a model card and a snippet">
  <InlineError message={offers.error ?? exporting.error} />
  <ul>
    {#each offers.value ?? [] as offer (offer.name)}
      <li>
        <div class="row">
          <div class="name">
            <strong class={{ muted: offer.refusal }}>{offer.title}</strong>
            <p class="hint">{offer.refusal ?? offer.consumers}</p>
          </div>
          {#if offer.offersRaw}
            <Checkbox label="Raw margin" checked={raw} onchange={(checked) => (raw = checked)} />
          {/if}
          <Button
            small
            label="Export as {offer.title}"
            disabled={offer.refusal !== null || offers.loading || exporting.busy}
            onclick={() => exporting.run(() => write(offer))}
          >
            Export…
          </Button>
        </div>
        {#if latest?.id === model.id && latest.format === offer.name}
          <ExportOutcome exported={latest.exported} />
        {/if}
      </li>
    {/each}
  </ul>
</Panel>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  li {
    padding: 8px 0;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  .row {
    gap: 16px;
  }

  .name {
    flex: 1;
    min-width: 0;
  }
</style>
