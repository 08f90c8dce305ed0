<script lang="ts">
  import Button from '../controls/Button.svelte';
  import { agreesToUnblind } from './blinding.ts';
  import { editEvaluation } from './cut.svelte.ts';
  import { session } from './session.svelte.ts';

  const { unblinded } = $derived(session.analysis.evaluation);

  async function toggle(): Promise<void> {
    if (unblinded || (await agreesToUnblind())) await editEvaluation({ unblinded: !unblinded });
  }
</script>

<Button small passive={unblinded} onclick={toggle}>{unblinded ? 'Blind again' : 'Unblind…'}</Button>
