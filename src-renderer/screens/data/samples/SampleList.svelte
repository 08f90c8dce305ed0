<script lang="ts" module>
  import { z } from 'zod';
  import { remembered } from '../../../session/remembered.svelte.ts';

  const look = remembered('data.samples', { search: '', turnedTo: z.int().nonnegative().catch(0) });
</script>

<script lang="ts">
  import type { Sample } from '../../../../src-main/contract/analysis.ts';
  import Menu from '../../../controls/Menu.svelte';
  import SearchField, { matches } from '../../../controls/SearchField.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { formatCount } from '../../../theme/format.ts';
  import { mergeSamples, SAMPLE_ROLES } from '../edits.ts';
  import Pager from '../Pager.svelte';
  import SampleLine from './SampleLine.svelte';

  const { onedit }: { onedit(sample: Sample): void } = $props();
  /** More would push the cuts out of sight, so they get a search and pages. */
  const MAX_AT_ONCE = 8;
  const PAGE = 5;

  const { samples } = $derived(session.analysis);
  const many = $derived(samples.length > MAX_AT_ONCE);
  const found = $derived(
    samples.filter(({ name, role }) => !many || matches(`${name} ${role}`, look.search)),
  );
  const offset = $derived(look.turnedTo < found.length ? look.turnedTo : 0);

  function giveRole(role: Sample['role']): Promise<void> {
    const listed = new Set(found);
    return session.edit({
      samples: samples.map((sample) => (listed.has(sample) ? { ...sample, role } : sample)),
    });
  }

  const items = $derived([
    ...SAMPLE_ROLES.map(({ value, label }) => ({
      label,
      action: () => giveRole(value),
      disabled: value === 'labelled' && !session.analysis.label,
    })),
    {
      label: 'Merge into one sample',
      action: () => mergeSamples(found[0], found.slice(1)),
      disabled: found.length < 2,
    },
  ]);
</script>

{#if many}
  <div class="row">
    <SearchField
      label="Search samples"
      bind:value={() => look.search, (text) => ([look.search, look.turnedTo] = [text, 0])}
    />
    <Menu small title="Change all the listed samples" disabled={found.length === 0} {items}>
      All {formatCount(found.length)}…
    </Menu>
  </div>
{/if}
{#each many ? found.slice(offset, offset + PAGE) : found as sample (sample.sources[0].number)}
  <SampleLine {sample} onedit={() => onedit(sample)} />
{:else}
  <p class="hint">No sample matches.</p>
{/each}
{#if many}<Pager
    what="samples"
    {offset}
    size={PAGE}
    total={found.length}
    onturn={(to) => (look.turnedTo = to)}
  />{/if}
