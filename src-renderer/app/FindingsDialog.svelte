<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import { dataFindings } from '../session/data.ts';
  import FindingList from '../session/FindingList.svelte';
  import { models } from '../session/models.svelte.ts';
  import ModelView from '../session/ModelView.svelte';
  import ReviewList from '../session/ReviewList.svelte';

  const { onclose }: { onclose(): void } = $props();
</script>

<Dialog title="Findings" width={640} {onclose}>
  {#if models.focused}
    <h3>In {models.focused.title}</h3>
    <ModelView model={models.focused}><ReviewList /></ModelView>
  {/if}
  <h3>In the data</h3>
  <FindingList query={dataFindings} none="Nothing looks wrong." />
</Dialog>
