<script lang="ts">
  import { toFailure } from '../../src-main/contract/errors.ts';
  import Button from '../controls/Button.svelte';
  import EmptyState from '../controls/EmptyState.svelte';
  import { desktop, files } from '../session/files.svelte.ts';
  import { navigation } from '../session/navigation.svelte.ts';
  import { session } from '../session/session.svelte.ts';
  import { onShortcut, runCommand } from './commands.ts';
  import DropZone from './DropZone.svelte';
  import FileChooser from './FileChooser.svelte';
  import Notices from './Notices.svelte';
  import Rail from './Rail.svelte';
  import StartPage from './StartPage.svelte';
  import StatusBar from './StatusBar.svelte';
  import { STEPS } from './steps.ts';

  desktop?.onMenu(runCommand);

  // A saved model can be applied without any samples.
  const showsStart = $derived(!session.hasSamples && navigation.step !== 'export');
</script>

<svelte:window onkeydown={onShortcut} />

<div class="app">
  <Rail />
  <main>
    {#if session.ready}
      {#each STEPS.filter(({ step }) => step === navigation.step) as { step, screen: Screen } (step)}
        <svelte:boundary onerror={(error) => console.error(error)}>
          {#if showsStart}<StartPage />{:else}<Screen />{/if}
          {#snippet failed(error, reset)}
            <EmptyState
              title="This step could not be drawn, but your work is safe"
              hint={toFailure(error).message}
            >
              <Button onclick={reset}>Try again</Button>
            </EmptyState>
          {/snippet}
        </svelte:boundary>
      {/each}
    {/if}
  </main>
  <StatusBar />
</div>
{#if files.request}<FileChooser {...files.request} />{/if}
<DropZone />
<Notices />

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) 28px / auto minmax(0, 1fr);
    height: 100%;
  }
</style>
