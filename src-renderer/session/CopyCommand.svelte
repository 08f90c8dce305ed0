<script lang="ts">
  import Terminal from '@lucide/svelte/icons/terminal';
  import Button from '../controls/Button.svelte';
  import { copyText } from '../controls/notices.svelte.ts';
  import { call, type CallInput } from './client.ts';

  /** A `Task`, or any other order that has a command. Null options disable it. */
  const { task }: { task: { kind: CallInput<'commandLine'>['kind']; options: unknown } } = $props();

  async function copy(): Promise<void> {
    await copyText(await call('commandLine', { kind: task.kind, options: task.options }), 'the command');
  }
</script>

<Button
  kind="quiet"
  small
  icon={Terminal}
  label="Copy as command line"
  disabled={task.options === null}
  onclick={copy}
/>
