<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import { review } from '../session/cut.svelte.ts';
  import { dataFindings } from '../session/data.ts';
  import FindingList from '../session/FindingList.svelte';
  import { models } from '../session/models.svelte.ts';

  const { onclose }: { onclose(): void } = $props();
</script>

<Dialog title="Findings" width={640} {onclose}>
  {#if models.focused}
    <h3>In {models.focused.title}</h3>
    <FindingList query={review} none="The review has found nothing wrong." />
  {/if}
  <h3>In the data</h3>
  <FindingList query={dataFindings} none="Nothing looks wrong." />
</Dialog>
