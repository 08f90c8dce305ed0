<script lang="ts">
  import Select from '../controls/Select.svelte';
  import { cut, editEvaluation } from './cut.svelte.ts';
</script>

<Select
  label="Signal"
  width={168}
  value={cut.signal}
  options={cut.signals.map(({ name }) => ({ value: name, label: name }))}
  onchange={(signal) => editEvaluation({ signal })}
/>
