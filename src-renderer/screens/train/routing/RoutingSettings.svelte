<script lang="ts">
  import type { Snippet } from 'svelte';
  import { numbersInNames } from '../../../../src-main/contract/routing.ts';
  import { targetKindOf } from '../../../../src-main/contract/target.ts';
  import InlineError from '../../../controls/InlineError.svelte';
  import Section from '../../../controls/Section.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import Categories from './Categories.svelte';
  import MassScan from './MassScan.svelte';

  /** The learner's own settings. An offer stands above them, and what may never be wanted below. */
  const { children }: { children: Snippet } = $props();
  const { category, parameter } = $derived(session.analysis);
  const routing = new Query('routing', () => ((category ?? parameter) ? {} : null));
  const canScan = $derived(targetKindOf(session.analysis) === 'binary');
  const offersScan = $derived(canScan && (parameter !== null || numbersInNames(session.analysis) !== null));
</script>

{#if offersScan}
  <Section title="Mass scan"><MassScan hypotheses={routing.latest?.hypotheses} /></Section>
{/if}
{@render children()}
<Section title={offersScan || !canScan ? 'Categories' : 'Categories and mass scans'} folded={!category}>
  <Categories counts={routing.latest?.category} />
  {#if canScan && !offersScan}<MassScan />{/if}
</Section>
<InlineError message={routing.error} />
