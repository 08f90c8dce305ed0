<script lang="ts">
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import Button from '../../controls/Button.svelte';
  import EmptyState from '../../controls/EmptyState.svelte';
  import { diagnose } from '../../session/diagnostics.ts';
  import type { AnyModel } from '../../session/models.svelte.ts';
  import TaskView from '../../session/TaskView.svelte';
  import { view } from './view.svelte.ts';

  const { model }: { model: AnyModel } = $props();
  const validation = diagnose('crossValidate', () => ({ folds: view.folds, repeats: view.repeats }));
</script>

{#if canRefit(model)}
  <TaskView
    task={validation}
    title="No out-of-fold scores yet"
    hint="Cross-validation scores each training event with a model that has not seen it."
    action="Cross-validate"
  >
    <p class="muted">Loading…</p>
  </TaskView>
{:else}
  <EmptyState
    title="No out-of-fold scores"
    hint="Only a model that was wholly trained here can be cross-validated."
  >
    <Button onclick={() => (view.events = 'test')}>Show the test events</Button>
  </EmptyState>
{/if}
