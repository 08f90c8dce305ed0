<script lang="ts">
  import { InputError } from '../../../src-main/contract/errors.ts';
  import { form } from './apply.svelte.ts';
  import NamesField from './NamesField.svelte';

  const { name, values }: { name: string; values: number[] } = $props();

  function parse(text: string): number {
    if (Number.isFinite(Math.fround(Number(text)))) return Number(text);
    throw new InputError(`"${text}" is not a number.`);
  }
</script>

<NamesField
  label="Values of {name}"
  placeholder="Such as 300, 800"
  bind:names={() => values.map(String), (texts) => (form.at = texts.map(parse))}
/>
