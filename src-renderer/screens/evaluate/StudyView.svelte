<script lang="ts" generics="K extends RunName">
  import type { Snippet } from 'svelte';
  import type { PointOf, ResultOf, Run, RunName } from '../../../src-main/contract/runs/index.ts';
  import Panel from '../../controls/Panel.svelte';
  import type { Task } from '../../session/task.svelte.ts';
  import TaskView from '../../session/TaskView.svelte';

  interface Props {
    task: Task<K>;
    title: string;
    /** The question that it answers, and how. */
    question: string;
    hint?: string;
    controls?: Snippet;
    live?: Snippet<[PointOf<K>[]]>;
    /** A figure, which brings its own panel. */
    children: Snippet<[ResultOf<K>, Run<K>]>;
  }

  const { task, title, question, hint, controls, live, children }: Props = $props();
  const drawn = $derived(task.shown !== undefined || (live !== undefined && task.showsPoints));
</script>

{#snippet content()}<TaskView {task} title={question} {hint} {live} {children} />{/snippet}

{#if drawn}
  {@render content()}
{:else}
  <Panel {title} actions={controls}>{@render content()}</Panel>
{/if}
