<script lang="ts" module>
  import { names, remembered } from '../../session/remembered.svelte.ts';

  /** The banners that were closed. Findings go by their messages. */
  const closed = remembered('data.banners', { findings: names, lists: false });
</script>

<script lang="ts">
  import ArrowLeftRight from '@lucide/svelte/icons/arrow-left-right';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import X from '@lucide/svelte/icons/x';
  import { sort } from 'd3';
  import type { Guess } from '../../../src-main/contract/analysis.ts';
  import { standingGuesses } from '../../../src-main/contract/guesses.ts';
  import { counted } from '../../../src-main/contract/wording.ts';
  import Button from '../../controls/Button.svelte';
  import { dataFindings } from '../../session/data.ts';
  import { session } from '../../session/session.svelte.ts';
  import { allColumns } from './columns.ts';
  import { hasClasses, swapClasses } from './edits.ts';
  import { view } from './view.svelte.ts';

  const findings = $derived(dataFindings.latest ?? []);
  // The Mass tab shows its own.
  const unseen = $derived(
    findings.filter(
      ({ kind, message }) => !closed.findings.includes(message) && !(kind === 'mass' && view.tab === 'mass'),
    ),
  );
  const lacking = $derived(
    ['signal', 'background'].find((wanted) =>
      session.analysis.samples.every(({ role }) => role !== wanted && role !== 'labelled'),
    ),
  );
  const isOfClasses = ({ topic }: Guess): boolean => topic === 'role' || topic === 'label';
  // The banner shows only its first lines, and the classes matter most.
  const guesses = $derived(sort(standingGuesses(session.analysis), (guess) => !isOfClasses(guess)));
  const guessing = $derived(!lacking && guesses.length > 0);
  // The guesses already say what was dealt with.
  const first = $derived(unseen.find(({ handled }) => !handled) ?? (guessing ? undefined : unseen.at(0)));
  // Whoever has written a formula has found the way.
  const idleLists = $derived(
    session.analysis.formulas.length > 0 ? 0 : allColumns().filter(({ list }) => list).length,
  );
  const markSeen = (): unknown => (closed.findings = findings.map(({ message }) => message));

  function confirm(): Promise<void> {
    closed.findings = [
      ...closed.findings,
      ...findings.filter(({ handled }) => handled).map(({ message }) => message),
    ];
    return session.edit({ guesses: [] });
  }

  $effect(() => {
    if (view.tab === 'findings') markSeen();
  });
</script>

{#if !hasClasses() && view.tab !== 'mass'}
  <div class="banner row">
    <Info size={14} />
    <p class="grow">Which events are signal? Give the samples roles, add another file, or choose a label.</p>
    <Button small onclick={() => (view.labelling = {})}>Choose a label…</Button>
    <Button small onclick={() => (view.tab = 'mass')}>Use a mass peak…</Button>
    <Button small onclick={() => (view.targeting = true)}>Predict a value…</Button>
  </div>
{:else if lacking && hasClasses() && view.tab !== 'reweighting'}
  <div class="banner row open" role="status" aria-label="Classes">
    <TriangleAlert size={14} />
    <p class="grow">No sample is {lacking} yet. Give one that role, or add a file.</p>
  </div>
{:else if guessing}
  <div class="banner row" role="status" aria-label="Guesses">
    <Info size={14} />
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the arrow keys scroll it) -->
    <p class="guesses grow" tabindex="0">{guesses.map(({ text }) => text).join(' ')}</p>
    {#if guesses.some(isOfClasses)}
      <Button small icon={ArrowLeftRight} onclick={swapClasses}>Swap classes</Button>
    {/if}
    <Button small onclick={confirm}>Looks right</Button>
  </div>
{/if}

{#if idleLists > 0 && !guessing && !first && !closed.lists && view.tab === 'histograms'}
  <div class="banner row" role="status" aria-label="Lists">
    <Info size={14} />
    <p class="grow">
      A list is no feature by itself, and these files have {counted(idleLists, 'list')}. Make features from
      those that matter, or write formulas.
    </p>
    <Button small onclick={() => (view.tab = 'columns')}>Go to the columns</Button>
    <Button small kind="quiet" icon={X} label="Hide" onclick={() => (closed.lists = true)} />
  </div>
{/if}

{#if first}
  <div class={['banner row', first.handled ? 'handled' : 'open']} role="status" aria-label="New findings">
    {#if first.handled}<CircleCheck size={14} />{:else}<TriangleAlert size={14} />{/if}
    <p class="truncate grow" title={first.message}>{first.message}</p>
    <Button small onclick={() => (view.tab = 'findings')}>
      Review {counted(findings.filter(({ handled }) => handled === first.handled).length, 'finding')}
    </Button>
    <Button small kind="quiet" icon={X} label="Hide" onclick={markSeen} />
  </div>
{/if}

<style>
  .banner {
    flex: none;
    margin-bottom: -4px;
    padding: 4px 4px 4px 12px;
    border-radius: var(--radius);
    background: var(--selected);
    font-size: var(--small);
    line-height: 16px;
  }

  .banner > :global(svg) {
    flex: none;
    color: var(--accent);
  }

  .guesses {
    max-height: 64px;
    overflow-y: auto;
  }

  .handled {
    background: var(--hover);
  }

  .handled > :global(svg) {
    color: var(--good);
  }

  .open {
    background: var(--warning-wash);
  }

  .open > :global(svg) {
    color: var(--warning);
  }
</style>
