<script lang="ts">
  import { formatNumber } from '../theme/format.ts';

  interface Props {
    label: string;
    value: number;
    min: number;
    max: number;
    step: number;
    format?(value: number): string;
    /** While it moves. */
    oninput?(value: number): unknown;
    /** Once it is let go. */
    onchange?(value: number): unknown;
  }

  const { label, value, format = formatNumber, oninput, onchange, ...range }: Props = $props();
  let shown = $derived(value);
</script>

<label class="row">
  <span class="muted">{label}</span>
  <input
    type="range"
    {...range}
    value={shown}
    oninput={({ currentTarget }) => {
      shown = currentTarget.valueAsNumber;
      oninput?.(shown);
    }}
    onchange={() => onchange?.(shown)}
  />
  <span class="number">{format(shown)}</span>
</label>

<style>
  label {
    white-space: nowrap;
  }

  input {
    flex: 1;
    width: 112px;
    min-width: 48px;
  }

  .number {
    min-width: 36px;
  }
</style>
