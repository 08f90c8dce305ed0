<script lang="ts">
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import { openFiles } from '../../../session/files.svelte.ts';
  import { expandHome } from '../../../session/paths.ts';

  const { onclose }: { onclose(): void } = $props();
  const id = $props.id();
  const opening = new Action();
  let pattern = $state('');

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void opening.run(async () => openFiles([await expandHome(pattern.trim())]).then(onclose));
  }
</script>

<Dialog title="Add many files as one sample" {onclose}>
  <form {id} class="stack" {onsubmit}>
    <input
      class="input"
      aria-label="Folder or pattern"
      placeholder="ntuples/ttbar_*.root:Events"
      required
      spellcheck="false"
      bind:value={pattern}
    />
    <p class="hint">The path of a folder, or a pattern with *. To choose a tree, add a colon and its name.</p>
    <InlineError message={opening.error} />
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" type="submit" form={id} disabled={opening.busy}>Add</Button>
  {/snippet}
</Dialog>
