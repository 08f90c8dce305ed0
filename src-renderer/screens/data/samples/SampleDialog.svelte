<script lang="ts">
  import { onDestroy } from 'svelte';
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
  import { openFiles } from '../../../session/files.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { mergeSamples, sampleRoles, SAMPLE_USES } from '../edits.ts';
  import ExpressionField from '../ExpressionField.svelte';
  import Friends from './Friends.svelte';
  import Scale from './Scale.svelte';
  import Sources from './Sources.svelte';

  const { sample, onclose }: { sample: Sample; onclose(): void } = $props();
  const action = new Action();
  const seen = $derived(overview.latest?.samples.find(({ name }) => name === sample.name));
  const others = $derived(session.analysis.samples.filter(({ name }) => name !== sample.name));

  /** Nothing reaches the analysis before Save. */
  let changes = $state.raw<Partial<Sample>>({});
  const draft = $derived({ ...sample, ...changes });
  let friends = $state.raw<string[]>([]);
  const changed = $derived(friends.length > 0 || JSON.stringify(draft) !== JSON.stringify(sample));
  const change = (part: Partial<Sample>): void => void (changes = { ...changes, ...part });
  // A first label is chosen in a dialog of its own.
  const roles = $derived(sampleRoles().filter(({ value }) => value !== 'labelled' || session.analysis.label));

  // A removed sample takes its dialog with it before the answer comes, and another may be open by then.
  let isOpen = true;
  onDestroy(() => (isOpen = false));
  const finish = (work: () => Promise<unknown>): Promise<void> =>
    action.run(() => work().then(() => isOpen && onclose()));

  async function save(): Promise<void> {
    if (document.querySelector('dialog[open] [aria-invalid=true]'))
      throw new InputError('Correct the marked field first.');
    if (changed) await call('changeSample', { name: sample.name, sample: draft, friends });
  }

  function rename(text: string): void {
    if (!text.trim()) throw new InputError('A sample needs a name.');
    change({ name: text.trim() });
  }

  const remove = (): Promise<unknown> => call('changeSample', { name: sample.name, sample: null });
</script>

<Dialog title="Sample {sample.name}" {onclose}>
  <Labelled label="Name">
    <TextField label="Name" width={240} value={draft.name} oncommit={rename} />
  </Labelled>
  <Labelled label="Role">
    <Select
      label="Role"
      width={240}
      options={roles}
      value={draft.role}
      onchange={(role) => change({ role })}
    />
  </Labelled>
  {#if draft.role !== 'data'}
    <Labelled label="Use">
      <Select
        label="Use"
        width={240}
        options={SAMPLE_USES}
        value={draft.use}
        onchange={(use) => change({ use })}
      />
    </Labelled>
  {/if}
  <Labelled label="Group">
    <TextField
      label="Group"
      width={240}
      placeholder="None: a process of its own"
      value={draft.group ?? ''}
      oncommit={(text) => change({ group: text.trim() || undefined })}
    />
  </Labelled>
  <Labelled label="Own cut">
    <div class="expression">
      <ExpressionField
        label="Own cut"
        placeholder="None"
        value={draft.cut ?? ''}
        oncommit={(text) => change({ cut: text || undefined })}
      />
    </div>
  </Labelled>
  <Labelled label="Own weight" help="Replaces the weight of the analysis for this sample.">
    <div class="expression">
      <ExpressionField
        label="Own weight"
        placeholder={session.analysis.weight ?? '1'}
        value={draft.weight ?? ''}
        oncommit={(text) => change({ weight: text || null })}
      />
    </div>
  </Labelled>
  <Scale scale={draft.scale} seen={changed ? undefined : seen} onchange={(scale) => change({ scale })} />
  {#if draft.constants}
    <Labelled label="Constants">
      {draft.constants.map(({ name, value }) => `${name} = ${value}`).join(', ')}
    </Labelled>
  {/if}
  <Sources
    sources={draft.sources}
    seen={seen?.sources ?? []}
    onadd={changed ? undefined : (path) => finish(() => openFiles([path]))}
    onchange={(sources) => change({ sources })}
  />
  <Friends sources={draft.sources} bind:added={friends} onchange={(sources) => change({ sources })} />
  <InlineError message={action.error} />
  {#snippet footer()}
    <Button onclick={() => finish(remove)}>Remove sample</Button>
    {#if others.length > 0}
      <Menu
        disabled={changed}
        items={others.map((other) => ({
          label: other.name,
          action: () => action.run(() => mergeSamples(other, [sample])),
        }))}
      >
        Merge into…
      </Menu>
    {/if}
    <span class="grow"></span>
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={action.busy} onclick={() => finish(save)}>Save</Button>
  {/snippet}
</Dialog>

<style>
  .expression {
    width: 240px;
  }
</style>
