<script lang="ts">
  import { regresses } from '../../../session/target.ts';
  import type { Analysis } from '../../../../src-main/contract/analysis.ts';
  import Labelled from '../../../controls/Labelled.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Section from '../../../controls/Section.svelte';
  import Select from '../../../controls/Select.svelte';
  import type { Option } from '../../../controls/types.ts';
  import Swatch from '../../../controls/Swatch.svelte';
  import { GROUP_LOOKS } from '../../../plots/groups.ts';
  import { overview } from '../../../session/data.ts';
  import { session } from '../../../session/session.svelte.ts';
  import type { Overview, Yield } from '../../../../src-main/contract/data/views.ts';
  import { classColor } from '../../../theme/colors.ts';
  import { formatCount, formatNumber } from '../../../theme/format.ts';
  import { hasClasses } from '../edits.ts';
  import ExpressionField from '../ExpressionField.svelte';

  type Split = Analysis['split'];
  const CLASSES = ['signal', 'background'] as const;
  const KINDS: Option<Split['kind']>[] = [
    { value: 'fraction', label: 'By fraction' },
    { value: 'counts', label: 'By counts' },
    { value: 'expression', label: 'By expression' },
  ];

  const { split, samples } = $derived(session.analysis);
  const splits = $derived(samples.some(({ role, use }) => role !== 'data' && use === 'split'));
  const change = (split: Split): Promise<void> => session.edit({ split });
  // The other count may have been typed so recently that it is not on show yet.
  const setCount = (name: (typeof CLASSES)[number], count: number): Promise<void> =>
    session.edit(({ split }) => ({ split: split.kind === 'counts' ? { ...split, [name]: count } : split }));

  const linesOf = ({
    named,
    train,
    test,
  }: Overview): { label: string; color: string; train: Yield; test: Yield }[] =>
    named?.map((own, label) => ({ ...own, label: own.name, color: classColor(label) })) ??
    CLASSES.slice(0, regresses() ? 1 : 2).map((name) => ({
      ...GROUP_LOOKS[name],
      train: train[name],
      test: test[name],
    }));

  function switchTo(kind: Split['kind']): Promise<void> {
    if (kind === 'fraction') return change({ kind, test: 0.3 });
    if (kind === 'expression') return change({ kind, test: 'Entry$ % 3 == 0' });
    const [signal, background] = CLASSES.map((name) => overview.latest?.train[name].rows || 1);
    return change({ kind, signal, background });
  }
</script>

{#if hasClasses()}
  <Section title="Train and test">
    {#snippet actions()}
      {#if splits}<Select
          small
          label="Split"
          options={KINDS.filter(({ value }) => value !== 'counts' || !regresses())}
          value={split.kind}
          onchange={switchTo}
        />{/if}
    {/snippet}
    {#if !splits}
      <p class="hint">Each sample is used whole, as its settings say.</p>
    {:else if split.kind === 'fraction'}
      <Labelled label="Test fraction">
        <NumberField
          label="Test fraction"
          min={0}
          max={1}
          value={split.test}
          oncommit={(test) => change({ ...split, test })}
        />
      </Labelled>
    {:else if split.kind === 'counts'}
      {#each CLASSES as name (name)}
        {const label = $derived(`${GROUP_LOOKS[name].label} to train on`)}
        <Labelled {label}>
          <NumberField
            {label}
            integer
            min={1}
            value={split[name]}
            oncommit={(count) => setCount(name, count)}
          />
        </Labelled>
      {/each}
    {:else}
      <Labelled label="Test if">
        <ExpressionField label="Test if" value={split.test} oncommit={(test) => change({ ...split, test })} />
      </Labelled>
    {/if}
    {#if overview.latest}
      <table class="facts" aria-busy={overview.loading} aria-label="Events in each set">
        <thead><tr><th></th><th>Train</th><th>Test</th></tr></thead>
        <tbody>
          {#each linesOf(overview.latest) as { label, color, train, test } (label)}
            <tr>
              <th><Swatch {color} /> {label}</th>
              {#each [train, test] as { rows, weight }, at (at)}
                <td title="Yield {formatNumber(weight)}">{formatCount(rows)}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  </Section>
{/if}
