<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { sum } from 'd3';
  import type { Sample } from '../../../../src-main/contract/analysis.ts';
  import Name from '../../../controls/Name.svelte';
  import Swatch from '../../../controls/Swatch.svelte';
  import { overview } from '../../../session/data.ts';
  import { formatEstimate } from '../../../theme/format.ts';
  import { roleColor } from '../edits.ts';

  const { name, samples, onopen }: { name: string; samples: Sample[]; onopen(): void } = $props();
  const roles = $derived([...new Set(samples.map(({ role }) => role))]);
  const names = $derived(new Set(samples.map((sample) => sample.name)));
  const yields = $derived(
    overview.latest?.samples.filter((seen) => names.has(seen.name)).map(({ selected }) => selected) ?? [],
  );
  const error = $derived(Math.sqrt(sum(yields, ({ weightSquared }) => weightSquared)));
</script>

<button class="row" title="{roles.join(' and ')}: {[...names].join(', ')}" onclick={onopen}>
  <Swatch color={roleColor(roles.length > 1 ? 'labelled' : roles[0])} />
  <Name text={name} />
  <span class="hint grow">{samples.length > 1 ? `(${samples.length})` : ''}</span>
  <span class="hint number" aria-busy={overview.loading}>
    {yields.length === samples.length
      ? formatEstimate(
          sum(yields, ({ weight }) => weight),
          error,
        )
      : 'Reading…'}
  </span>
  <ChevronRight size={12} />
</button>

<style>
  button {
    gap: 6px;
    width: 100%;
    height: 22px;
    text-align: left;
    white-space: nowrap;
  }

  button:hover {
    color: var(--accent);
  }

  .grow {
    min-width: auto;
  }

  button > :global(svg) {
    flex: none;
  }
</style>
