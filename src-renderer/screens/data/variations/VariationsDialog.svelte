<script lang="ts">
  import type { Variation } from '../../../../src-main/contract/analysis.ts';
  import type { VariationOverview } from '../../../../src-main/contract/data/views.ts';
  import { counted } from '../../../../src-main/contract/wording.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import Select from '../../../controls/Select.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import Pager from '../Pager.svelte';
  import { EXAMPLES, VARIATION_KINDS } from './kinds.ts';
  import VariationRow from './VariationRow.svelte';

  const { reach, onclose }: { reach: VariationOverview[]; onclose(): void } = $props();
  /** Each row on show reads its events. */
  const PAGE = 10;
  const action = new Action();
  const usual = new Query('usualVariations', () => ({}));
  const added = $state<Variation>({ name: '', kind: 'weight', text: '' });
  let search = $state('');
  let turnedTo = $state(0);

  const { variations } = $derived(session.analysis);
  const found = $derived(
    variations.filter(({ name, kind, text }) => matches(`${name} ${kind} ${text}`, search)),
  );
  const offset = $derived(turnedTo < found.length ? turnedTo : 0);
  const unused = $derived(
    (usual.value ?? []).filter(
      ({ name, text }) => !variations.some((own) => own.name === name || own.text === text),
    ),
  );

  const edit = (change: (all: Variation[]) => Variation[]): Promise<void> =>
    session.editBy('setVariations', ({ variations }) => ({ variations: change(variations) }));
  const add = (more: Variation[]): Promise<void> => edit((all) => [...all, ...more]);
  const remove = (gone: Variation[]): Promise<void> =>
    edit((all) => {
      const own = gone.map((shown) => among(all, shown));
      return all.filter((variation) => !own.includes(variation));
    });
  const change = (shown: Variation, part: Partial<Variation>): Promise<void> =>
    edit((all) => all.map((own) => (own === among(all, shown) ? { ...own, ...part } : own)));

  /** An edit that was on its way may have renamed it. */
  const among = (all: Variation[], shown: Variation): Variation | undefined =>
    all.find(({ name }) => name === shown.name) ??
    all.find(({ kind, text }) => kind === shown.kind && text === shown.text);

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => {
      await add([{ ...added, name: added.name.trim(), text: added.text.trim() }]);
      [added.name, added.text, search] = ['', '', ''];
    });
  }
</script>

<Dialog title="Systematic variations" width={860} {onclose}>
  {#if variations.length > PAGE || search}
    <div class="row">
      <SearchField label="Search variations" bind:value={search} />
      <Pager what="variations" {offset} size={PAGE} total={found.length} onturn={(to) => (turnedTo = to)} />
    </div>
  {/if}
  {#if found.length > 0}
    <table class="facts" aria-label="Variations">
      <thead>
        <tr>
          <th>Name</th><th>Kind</th><td></td><th>Samples</th><th>Signal</th><th>Background</th><td></td>
        </tr>
      </thead>
      <tbody>
        <!-- A row outlasts its name, so that renaming it keeps what is being typed beside it. -->
        {#each found.slice(offset, offset + PAGE) as variation, index (offset + index)}
          <VariationRow
            {variation}
            reach={reach.find(({ name }) => name === variation.name)}
            onchange={(part) => change(variation, part)}
            onremove={() => remove([variation])}
          />
        {/each}
      </tbody>
    </table>
  {/if}
  <form class="row" {onsubmit}>
    <input
      class="input"
      aria-label="Name of a new variation"
      placeholder="jesUp"
      required
      spellcheck="false"
      bind:value={added.name}
    />
    <Select
      label="Its kind"
      options={VARIATION_KINDS}
      value={added.kind}
      onchange={(kind) => (added.kind = kind)}
    />
    <input
      class="input grow"
      aria-label="Its {added.kind}"
      placeholder={EXAMPLES[added.kind]}
      required
      spellcheck="false"
      bind:value={added.text}
    />
    <Button type="submit" disabled={action.busy}>Add</Button>
  </form>
  <InlineError message={action.error} />
  <p class="hint">
    Names that end in Up and Down make a pair. A varied weight replaces the whole weight, for which it may say
    <code>nominal</code>. The percentages are the changes in yield after the cuts.
  </p>
  {#snippet footer()}
    {#if unused.length > 0}
      <Button title={unused.map(({ name }) => name).join(', ')} onclick={() => action.run(() => add(unused))}>
        Add {counted(unused.length, 'recognised variation')}
      </Button>
    {/if}
    {#if found.length > 1}
      <Button onclick={() => action.run(() => remove(found))}>
        Remove all {found.length}
      </Button>
    {/if}
    <span class="grow"></span>
    <Button kind="primary" onclick={onclose}>Done</Button>
  {/snippet}
</Dialog>
