<script lang="ts" generics="K extends RunName">
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import type { RunName } from '../../../src-main/contract/runs/index.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Button from '../../controls/Button.svelte';
  import type { AnyModel } from '../../session/models.svelte.ts';
  import { startRun } from '../../session/runs.svelte.ts';
  import type { Task } from '../../session/task.svelte.ts';
  import { lacking } from './measured.ts';

  const { task, suits = canRefit }: { task: Task<K>; suits?(model: AnyModel): boolean } = $props();
  const orders = $derived(lacking(task, suits));
</script>

{#if orders.length > 0}
  <Button
    kind="quiet"
    small
    title="Runs this for the other ticked models too"
    onclick={() => Promise.all(orders.map((options) => startRun(task.kind, options)))}
  >
    Add {counted(orders.length, 'model')}
  </Button>
{/if}
