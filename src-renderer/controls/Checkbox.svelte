<script lang="ts">
  interface Props {
    label: string;
    checked: boolean;
    onchange(checked: boolean): unknown;
    /** Keeps the label for screen readers only. */
    bare?: boolean;
    indeterminate?: boolean;
    disabled?: boolean;
  }

  const { label, checked, onchange, bare = false, indeterminate = false, disabled }: Props = $props();
  let pending = $state.raw<{ checked: boolean } | null>(null);

  // The box shows a click at once, and goes back if the change is refused.
  async function change(checked: boolean): Promise<void> {
    const click = (pending = { checked });
    try {
      await onchange(checked);
    } finally {
      if (pending === click) pending = null;
    }
  }
</script>

<label>
  <input
    type="checkbox"
    aria-label={bare ? label : undefined}
    {indeterminate}
    {disabled}
    bind:checked={() => pending?.checked ?? checked, change}
  />
  {#if !bare}{label}{/if}
</label>

<style>
  label {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    cursor: pointer;
  }

  input {
    flex: none;
    width: 14px;
    height: 14px;
    outline-offset: 1px;
    opacity: 1;
    cursor: inherit;
  }
</style>
