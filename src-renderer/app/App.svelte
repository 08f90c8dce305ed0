<script lang="ts">
  import { untrack } from 'svelte';
  import { toFailure } from '../../src-main/contract/errors.ts';
  import Button from '../controls/Button.svelte';
  import EmptyState from '../controls/EmptyState.svelte';
  import { notices } from '../controls/notices.svelte.ts';
  import QuestionDialog from '../controls/QuestionDialog.svelte';
  import { help } from '../help/place.svelte.ts';
  import { setFigureSettings } from '../marks/paper.svelte.ts';
  import { DISCONNECTED } from '../session/client.ts';
  import { figureSettings } from '../session/figures.ts';
  import { chooser, desktop } from '../session/files.svelte.ts';
  import { navigation } from '../session/navigation.svelte.ts';
  import { session } from '../session/session.svelte.ts';
  import { fileName } from '../theme/format.ts';
  import { onShortcut, runCommand } from './commands.ts';
  import DropZone from './DropZone.svelte';
  import FileChooser from './FileChooser.svelte';
  import Notices from './Notices.svelte';
  import Rail from './Rail.svelte';
  import { rememberViews } from './remembered-views.svelte.ts';
  import { openPaths } from './saving.ts';
  import SourceChanges from './SourceChanges.svelte';
  import StartPage from './StartPage.svelte';
  import StatusBar from './StatusBar.svelte';
  import { STEPS } from './steps.ts';

  desktop?.onMenu(runCommand);
  setFigureSettings(figureSettings);
  rememberViews();
  $effect(() => {
    if (session.connected) untrack(() => notices.withdraw(DISCONNECTED));
  });
  const sessionId = $derived(session.file.id);
  // An error stays until it is dismissed, but not into the next session.
  $effect(() => {
    const isOpen = sessionId !== '';
    return () => {
      if (isOpen) notices.all = notices.all.filter(({ error }) => !error);
    };
  });
  // Opening a file asks about unsaved work, so it waits for the engine's state.
  $effect(() => {
    if (session.ready) desktop?.onOpen(openPaths);
  });

  const title = $derived.by(() => {
    const { path, unsaved } = session.file;
    return path || unsaved
      ? `${unsaved ? '• ' : ''}${fileName(path ?? 'Untitled')} – Separatrix`
      : 'Separatrix';
  });

  // On the desktop the main process asks.
  function onbeforeunload(event: BeforeUnloadEvent): void {
    if (!desktop && session.connected && session.file.unsaved) event.preventDefault();
  }

  // A saved model can be applied without any samples.
  const showsStart = $derived(!session.hasSamples && navigation.step !== 'export');
</script>

<svelte:window onkeydown={onShortcut} {onbeforeunload} />
<svelte:head><title>{title}</title></svelte:head>

<div class="app">
  <Rail />
  <main>
    {#if session.ready}
      <!-- A screen starts again with each session, so that its components carry nothing over. -->
      {#each STEPS.filter(({ step }) => step === navigation.step) as { step, screen: Screen } (step + session.file.id)}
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
  <SourceChanges />
  <StatusBar />
</div>
{#if chooser.request}<FileChooser {...chooser.request} />{/if}
<!-- It holds the whole manual, so it loads when it is asked for. -->
{#if help.shown}{#await import('../help/Help.svelte') then { default: Help }}<Help />{/await}{/if}
<QuestionDialog />
<DropZone />
<Notices />

<style>
  .app {
    display: grid;
    grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
    height: 100%;
  }

  main {
    overflow: auto;
  }
</style>
