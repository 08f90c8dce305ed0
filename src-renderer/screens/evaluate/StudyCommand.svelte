<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import { models } from '../../session/models.svelte.ts';

  const { task }: ComponentProps<typeof CopyCommand> = $props();
</script>

<!-- The command trains the model again, which it can only for a single learner. -->
{#if models.focused && canRefit(models.focused)}<CopyCommand {task} />{/if}
