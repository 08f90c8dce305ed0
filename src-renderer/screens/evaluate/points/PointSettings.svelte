<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { range } from 'd3';
  import type { Evaluation } from '../../../../src-main/contract/analysis.ts';
  import {
    MAX_POINTS,
    parseWorkingPoint,
    type WorkingPoint,
    workingPointText,
  } from '../../../../src-main/contract/working-points.ts';
  import Button from '../../../controls/Button.svelte';
  import Section from '../../../controls/Section.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import { editEvaluation } from '../../../session/cut.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';

  type Points = NonNullable<Evaluation['points']>;

  const USUAL = ['loose', 'medium', 'tight'];
  const BY_EFFICIENCY = [0.9, 0.7, 0.5].map((efficiency): WorkingPoint => ({
    kind: 'efficiency',
    efficiency,
  }));
  const BY_MISTAG = [0.1, 0.01, 0.001].map((rate): WorkingPoint => ({ kind: 'mistag', rate }));

  const { points = [], workingPoint } = $derived(session.analysis.evaluation);
  const set = (edit: (now: Points) => Points): Promise<void> =>
    editEvaluation(({ points: now = [] }) => {
      const own = edit(now);
      return { points: own.length > 0 ? own : undefined };
    });
  const change = (index: number, part: Partial<Points[number]>): Promise<void> =>
    set((now) => now.with(index, { ...now[index], ...part }));
  const addUsual = (rules: WorkingPoint[]): Promise<void> =>
    set(() => rules.map((at, index) => ({ name: USUAL[index], at })));

  function withAnother(now: Points): Points {
    const names = range(1, MAX_POINTS + 1).map((number) => `point${number}`);
    const name = names.find((free) => now.every((point) => point.name !== free)) as string;
    return [...now, { name, at: workingPoint }];
  }
</script>

<Section title="Named working points" folded={points.length === 0}>
  {#each points as { name, at }, index (index)}
    <div class="row point">
      <TextField
        label="Name of {name}"
        width={72}
        value={name}
        oncommit={(text) => change(index, { name: text.trim() })}
      />
      <TextField
        label="Rule of {name}"
        value={workingPointText(at)}
        oncommit={(text) => change(index, { at: parseWorkingPoint(text) })}
      />
      <Button
        small
        kind="quiet"
        icon={X}
        label="Remove {name}"
        onclick={() => set((now) => now.toSpliced(index, 1))}
      />
    </div>
  {:else}
    <p class="hint">Loose, medium and tight cuts are saved with the model, and exported.</p>
  {/each}
  <div class="row wrap">
    {#if points.length === 0}
      <Button small onclick={() => addUsual(BY_EFFICIENCY)}>By efficiency</Button>
      <Button small onclick={() => addUsual(BY_MISTAG)}>By mistag rate</Button>
    {/if}
    <Button small disabled={points.length >= MAX_POINTS} onclick={() => set(withAnother)}>Add a point</Button>
  </div>
</Section>

<style>
  .point {
    align-items: start;
    gap: 4px;
  }
</style>
