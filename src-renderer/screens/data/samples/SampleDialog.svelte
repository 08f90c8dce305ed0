<script lang="ts">
  import type { Sample } from '../../../../src-main/contract/analysis.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import Menu from '../../../controls/Menu.svelte';
  import Select from '../../../controls/Select.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import { call } from '../../../session/client.ts';
  import { overview } from '../../../session/data.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { changeSample, mergeSamples, SAMPLE_ROLES, SAMPLE_USES } from '../edits.ts';
  import ExpressionField from '../ExpressionField.svelte';
  import Scale from './Scale.svelte';
  import Sources from './Sources.svelte';

  const { sample, onclose }: { sample: Sample; onclose(): void } = $props();
  const action = new Action();
  const seen = $derived(overview.latest?.samples.find(({ name }) => name === sample.name));
  const others = $derived(session.analysis.samples.filter(({ name }) => name !== sample.name));

  const change = (part: Partial<Sample>): Promise<void> => changeSample(sample, part);
  const attempt = (part: Partial<Sample>): Promise<void> => action.run(() => change(part));

  function rename(text: string): Promise<void> {
    if (!text.trim()) throw new InputError('A sample needs a name.');
    return change({ name: text.trim() });
  }

  const remove = (): Promise<void> => call('changeSample', { name: sample.name, sample: null }).then(onclose);
</script>

<Dialog title="Sample {sample.name}" {onclose}>
  <Labelled label="Name">
    <TextField label="Name" width={240} value={sample.name} oncommit={rename} />
  </Labelled>
  <Labelled label="Role">
    <Select
      label="Role"
      width={240}
      options={SAMPLE_ROLES}
      value={sample.role}
      onchange={(role) => attempt({ role })}
    />
  </Labelled>
  {#if sample.role !== 'data'}
    <Labelled label="Use">
      <Select
        label="Use"
        width={240}
        options={SAMPLE_USES}
        value={sample.use}
        onchange={(use) => attempt({ use })}
      />
    </Labelled>
  {/if}
  <Labelled label="Own weight" help="Replaces the weight of the analysis for this sample.">
    <div class="weight">
      <ExpressionField
        label="Own weight"
        placeholder={session.analysis.weight ?? '1'}
        value={sample.weight ?? ''}
        oncommit={(text) => change({ weight: text || null })}
      />
    </div>
  </Labelled>
  <Scale scale={sample.scale} {seen} onchange={(scale) => change({ scale })} />
  <Sources
    sources={sample.sources}
    seen={seen?.sources ?? []}
    {action}
    onchange={(sources) => change({ sources })}
  />
  <InlineError message={action.error} />
  {#snippet footer()}
    <Button onclick={() => action.run(remove)}>Remove sample</Button>
    {#if others.length > 0}
      <Menu
        items={others.map((other) => ({
          label: other.name,
          action: () => action.run(() => mergeSamples(other, [sample])),
        }))}
      >
        Merge into…
      </Menu>
    {/if}
    <span class="grow"></span>
    <Button kind="primary" onclick={onclose}>Done</Button>
  {/snippet}
</Dialog>

<style>
  .weight {
    width: 240px;
  }
</style>
