<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import FindingCard from '../controls/FindingCard.svelte';
  import InlineError from '../controls/InlineError.svelte';
  import { dataFindings } from '../session/data.ts';
  import { session } from '../session/session.svelte.ts';

  const { onclose }: { onclose(): void } = $props();
</script>

<Dialog title="Findings" width={640} {onclose}>
  <InlineError message={dataFindings.error} />
  {#each dataFindings.value ?? [] as finding (finding)}
    <FindingCard {finding} onfix={(edit) => session.edit(edit)} />
  {/each}
</Dialog>
