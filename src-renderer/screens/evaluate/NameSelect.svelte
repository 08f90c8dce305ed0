<script lang="ts">
  import Select from '../../controls/Select.svelte';

  interface Props {
    label: string;
    value: string;
    names: string[];
    onchange(name: string): unknown;
  }

  const { names, ...rest }: Props = $props();
</script>

<Select small width={120} options={names.map((name) => ({ value: name, label: name }))} {...rest} />
