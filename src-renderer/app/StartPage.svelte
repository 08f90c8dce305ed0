<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { Action } from '../controls/action.svelte.ts';
  import Button from '../controls/Button.svelte';
  import InlineError from '../controls/InlineError.svelte';
  import { help } from '../help/place.svelte.ts';
  import SampleTableDialog from '../screens/data/samples/SampleTableDialog.svelte';
  import { openExample } from '../session/files.svelte.ts';
  import JobProgress from '../session/JobProgress.svelte';
  import { session } from '../session/session.svelte.ts';
  import logo from '../theme/logo.svg';
  import { runCommand, SHORTCUTS } from './commands.ts';
  import EarlierSessions from './EarlierSessions.svelte';
  import { replaceSession } from './saving.ts';

  const opening = new Action();
  let editingTable = $state(false);
</script>

<div class="start">
  <img src={logo} alt="" width="48" height="48" />
  <h1>Separatrix</h1>
  <p class="muted">From your ntuples to a validated classifier of signal and background.</p>
  <div class="drop">
    <strong>Drop files here</strong>
    <p class="muted">ROOT, CSV and other text tables, Parquet, HDF5, Arrow, Excel or NumPy</p>
    <p class="hint">
      Or start from a <button class="link" onclick={() => (editingTable = true)}>table of samples</button>
    </p>
    <div class="row">
      {#if session.jobs.length > 0}
        <JobProgress job={session.jobs[0]} />
      {:else}
        <Button
          kind="primary"
          icon={FolderOpen}
          title={SHORTCUTS.open}
          onclick={() => opening.run(() => runCommand('open'))}
        >
          Open files
        </Button>
        <Button disabled={opening.busy} onclick={() => opening.run(() => replaceSession(openExample))}>
          Open the example
        </Button>
      {/if}
    </div>
  </div>
  <InlineError message={opening.error} />
  <p class="hint">
    The example is a toy simulation of quark and gluon jets, with about 300 variables.<br />
    The
    <button class="link" onclick={() => Object.assign(help, { link: 'tutorial.md', shown: true })}>
      tutorial
    </button> goes through it in ten minutes. Your data never leave this computer.
  </p>
  <EarlierSessions {opening} />
</div>

{#if editingTable}<SampleTableDialog onclose={() => (editingTable = false)} />{/if}

<style>
  .start {
    display: flex;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 8px;
    width: 520px;
    min-height: 100%;
    margin: auto;
    padding: 16px 0 48px;
  }

  h1 {
    margin-top: 8px;
    font-size: 24px;
    line-height: 28px;
    letter-spacing: -0.02em;
  }

  .drop {
    display: grid;
    justify-items: center;
    gap: 4px;
    width: 100%;
    margin: 20px 0 8px;
    padding: 40px 24px;
    border: 1px dashed var(--line-strong);
    border-radius: 12px;
    background: var(--surface);
  }

  .row {
    max-width: 100%;
    height: var(--control-height);
    margin-top: 16px;
  }

  .hint {
    line-height: 20px;
    text-align: center;
  }
</style>
