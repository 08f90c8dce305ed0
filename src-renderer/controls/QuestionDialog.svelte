<script lang="ts">
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';
  import { asked } from './question.svelte.ts';
</script>

{#if asked.question}
  {const { title, message, choices, answer } = $derived(asked.question)}
  <Dialog {title} width={440} onclose={() => asked.question?.answer(null)}>
    <p>{message}</p>
    {#snippet footer()}
      <Button onclick={() => answer(null)}>Cancel</Button>
      {#each choices as choice, index (choice)}
        <Button kind={index === choices.length - 1 ? 'primary' : 'plain'} onclick={() => answer(choice)}>
          {choice}
        </Button>
      {/each}
    {/snippet}
  </Dialog>
{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
