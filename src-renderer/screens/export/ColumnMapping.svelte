<script lang="ts">
  import type { InputMatch } from '../../../src-main/contract/data/views.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Button from '../../controls/Button.svelte';
  import Select from '../../controls/Select.svelte';
  import { form } from './apply.svelte.ts';

  const { match }: { match: InputMatch } = $props();
  const options = $derived(match.columns.map((name) => ({ value: name, label: name })));

  const columnFor = (name: string): string | undefined => form.renames.find(({ to }) => to === name)?.from;
  const suggested = $derived(match.missing.filter(({ name, nearest }) => nearest && !columnFor(name)));

  function map(name: string, column: string): void {
    form.renames = [
      ...form.renames.filter(({ from, to }) => to !== name && from !== column),
      { from: column, to: name },
    ];
  }
</script>

{#if match.missing.length > 0}
  <div class="mapping stack">
    <div class="row">
      <p class="grow">
        These files lack {counted(match.missing.length, 'column')} that the model needs. Say which to use instead.
      </p>
      {#if suggested.length > 0}
        <Button small onclick={() => suggested.forEach(({ name, nearest }) => nearest && map(name, nearest))}>
          Use the nearest names
        </Button>
      {/if}
    </div>
    <div class="list">
      {#each match.missing as { name, nearest } (name)}
        <span class="truncate" title={name}>{name}</span>
        <Select
          small
          label="Column for {name}"
          placeholder={nearest ? `Nearest: ${nearest}` : 'Choose a column'}
          value={columnFor(name)}
          {options}
          onchange={(column) => column && map(name, column)}
        />
      {/each}
    </div>
  </div>
{/if}

<style>
  .mapping {
    gap: 8px;
    padding: 8px 12px 12px;
    border-radius: var(--radius);
    background: var(--warning-wash);
  }

  .list {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: center;
    gap: 4px 12px;
    max-height: 168px;
    overflow: auto;
  }
</style>
