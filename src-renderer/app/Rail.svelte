<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import Folder from '@lucide/svelte/icons/folder';
  import Moon from '@lucide/svelte/icons/moon';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Sun from '@lucide/svelte/icons/sun';
  import Undo from '@lucide/svelte/icons/undo-2';
  import Button from '../controls/Button.svelte';
  import Menu from '../controls/Menu.svelte';
  import { navigation } from '../session/navigation.svelte.ts';
  import { session } from '../session/session.svelte.ts';
  import logo from '../theme/logo.svg';
  import { theme } from '../theme/theme.svelte.ts';
  import { runCommand, SHORTCUTS } from './commands.ts';
  import { saveAnalysis } from './saving.ts';
  import { STEPS } from './steps.ts';

  const disabled = $derived(!session.hasSamples);
  const fileItems = $derived([
    { label: 'New session', action: () => runCommand('new') },
    { label: `Open… (${SHORTCUTS.open})`, action: () => runCommand('open') },
    { label: `Save (${SHORTCUTS.save})`, action: () => runCommand('save'), disabled },
    { label: 'Save as…', action: () => runCommand('saveAs'), disabled },
    { label: 'Save the analysis as JSON…', action: saveAnalysis, disabled },
  ]);
</script>

<nav aria-label="Steps">
  <img src={logo} alt="Separatrix" width="22" height="22" />
  {#each STEPS as { step, title, icon: Glyph }, index (step)}
    <button
      aria-current={navigation.step === step ? 'step' : undefined}
      title="{SHORTCUTS.step}{index + 1}"
      onclick={() => (navigation.step = step)}
    >
      <Glyph size={18} strokeWidth={1.75} />
      {title}
    </button>
  {/each}
  <span class="grow"></span>
  <Menu kind="quiet" small icon={Folder} items={fileItems}>File</Menu>
  <div class="pair">
    <Button
      kind="quiet"
      icon={Undo}
      label="Undo ({SHORTCUTS.undo})"
      disabled={!session.canUndo}
      onclick={() => session.undo()}
    />
    <Button
      kind="quiet"
      icon={Redo}
      label="Redo ({SHORTCUTS.redo})"
      disabled={!session.canRedo}
      onclick={() => session.redo()}
    />
  </div>
  <div class="pair">
    <Button
      kind="quiet"
      icon={theme.dark ? Sun : Moon}
      label={theme.dark ? 'Light theme' : 'Dark theme'}
      onclick={() => theme.toggle()}
    />
    <Button kind="quiet" icon={CircleHelp} label="Help (F1)" onclick={() => runCommand('help')} />
  </div>
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 4px;
    width: 72px;
    padding: 10px 0 8px;
    border-right: 1px solid var(--line);
  }

  img {
    margin-bottom: 12px;
  }

  button {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 4px;
    width: 60px;
    padding: 8px 0 6px;
    border-radius: 8px;
    color: var(--muted);
    font-size: 11px;
    line-height: 16px;
  }

  button:hover {
    background: var(--hover);
    color: var(--text);
  }

  button[aria-current] {
    background: var(--selected);
    color: var(--accent);
  }

  .pair {
    display: flex;
  }
</style>
