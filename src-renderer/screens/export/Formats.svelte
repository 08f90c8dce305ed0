<script lang="ts" module>
  import { remembered } from '../../session/remembered.svelte.ts';

  const form = remembered('export.formats', { raw: false }, { isWork: true });
</script>

<script lang="ts">
  import type { Exported, FormatOffer } from '../../../src-main/contract/exports.ts';
  import { Action } from '../../controls/action.svelte.ts';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Panel from '../../controls/Panel.svelte';
  import { call } from '../../session/client.ts';
  import { chooseSavePath } from '../../session/files.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import ExportOutcome from './ExportOutcome.svelte';
  import ModelCommand from './ModelCommand.svelte';

  const { model }: { model: { id: string; result: { learner: string } } } = $props();

  const offers = new Query(
    'exportFormats',
    () => ({ id: model.id }),
    () => null,
  );
  const exporting = new Action();
  let latest = $state.raw<{ id: string; format: string; exported: Exported }>();

  // Not the learner's bare name, which is that of its saved model.
  const suggestedOrder = ({
    name: format,
    extension,
    offersRaw,
  }: FormatOffer): { format: string; out: string; raw: boolean } => ({
    format,
    out: `${model.result.learner}_${format}.${extension}`,
    raw: form.raw && offersRaw,
  });

  async function write(offer: FormatOffer): Promise<void> {
    const [{ id }, order] = [model, suggestedOrder(offer)];
    const out = await chooseSavePath(order.out);
    if (out === null) return;
    latest = undefined;
    const exported = await call('exportModel', { ...order, model: { run: id }, out });
    latest = { id, format: order.format, exported };
  }
</script>

<Panel title="Export for your software" note="With test vectors, a model card and a snippet">
  <InlineError message={offers.error ?? exporting.error} />
  <ul>
    {#each offers.latest ?? [] as offer (offer.name)}
      <li>
        <div class="row">
          <div class="name">
            <strong class={{ muted: offer.refusal }}>{offer.title}</strong>
            <p class="hint">{offer.refusal ?? offer.consumers}</p>
          </div>
          {#if offer.offersRaw}
            <Checkbox label="Raw margin" checked={form.raw} onchange={(checked) => (form.raw = checked)} />
          {/if}
          {#if offer.refusal === null}<ModelCommand
              {model}
              kind="export"
              options={suggestedOrder(offer)}
            />{/if}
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
    gap: 8px;
  }

  .name {
    flex: 1;
    min-width: 0;
  }
</style>
