<script lang="ts">
  import Labelled from '../../controls/Labelled.svelte';
  import TextField from '../../controls/TextField.svelte';

  let {
    label,
    placeholder,
    names = $bindable(),
  }: { label: string; placeholder: string; names: string[] } = $props();
</script>

<Labelled {label}>
  <TextField
    {label}
    {placeholder}
    width={280}
    value={names.join(', ')}
    oncommit={(text) =>
      (names = text
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean))}
  />
</Labelled>
