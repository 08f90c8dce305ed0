<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { sum } from 'd3';
  import { regresses } from '../session/target.ts';
  import { chosenFeatures } from '../../src-main/contract/analysis.ts';
  import { counted } from '../../src-main/contract/wording.ts';
  import Button from '../controls/Button.svelte';
  import { DISCONNECTED } from '../session/client.ts';
  import { cut, noOpenFindings, review } from '../session/cut.svelte.ts';
  import { dataFindings, overview } from '../session/data.ts';
  import JobProgress from '../session/JobProgress.svelte';
  import { session } from '../session/session.svelte.ts';
  import { formatCount } from '../theme/format.ts';
  import FindingsDialog from './FindingsDialog.svelte';

  let showsFindings = $state(false);

  const jobs = $derived(session.jobs.filter(({ queued }) => !queued));
  const waiting = $derived(session.jobs.length - jobs.length);
  // The review waits for the cut, so it has not run if choosing that failed.
  const checks = [dataFindings, review, cut.choice];
  const open = $derived(
    [...(dataFindings.value ?? []), ...(review.value?.findings ?? [])].filter(({ handled }) => !handled)
      .length,
  );
  const failed = $derived(checks.some(({ error }) => error !== null));
  const checking = $derived(checks.some(({ loading }) => loading));
  const verdict = $derived.by(() => {
    const found = counted(open, 'open finding');
    if (failed) return open > 0 ? `${found}, and checks that did not run` : 'Checks did not run';
    if (checking) return 'Checking…';
    return open > 0 ? found : noOpenFindings();
  });

  const summary = $derived.by(() => {
    if (!overview.latest) return '';
    const { classes, named, train, test, unlabelled } = overview.latest;
    const learned = regresses()
      ? [
          counted(
            sum([train, test], ({ signal, background }) => signal.rows + background.rows),
            'event',
          ),
        ]
      : named
        ? [
            `${formatCount(sum(named, (own) => own.train.rows + own.test.rows))} events in ${named.length} classes`,
          ]
        : Object.entries(classes ?? {}).map(([name, { rows }]) => `${formatCount(rows)} ${name}`);
    return [
      ...learned,
      ...(unlabelled.rows > 0 ? [`${formatCount(unlabelled.rows)} unlabelled`] : []),
      counted(chosenFeatures(session.analysis).length, 'feature'),
    ].join(' · ');
  });
</script>

<footer class="row" aria-label="Status">
  <div class="jobs row grow">
    {#if session.connected}
      {#each jobs as job (job.id)}<JobProgress {job} />{/each}
      {#if waiting > 0}<span class="muted">{waiting} waiting</span>{/if}
    {:else}
      <span class="lost" role="alert">{DISCONNECTED}</span>
    {/if}
  </div>
  <span class="muted number" aria-busy={overview.loading}>{summary}</span>
  {#if session.hasSamples}
    <span class={{ open: open > 0 || failed }} role={failed ? 'alert' : undefined}>
      <Button
        kind="quiet"
        small
        icon={open > 0 || failed ? TriangleAlert : checking ? CircleDashed : CircleCheck}
        onclick={() => (showsFindings = true)}
      >
        {verdict}
      </Button>
    </span>
  {/if}
</footer>
{#if showsFindings}<FindingsDialog onclose={() => (showsFindings = false)} />{/if}

<style>
  footer {
    grid-column: span 2;
    height: 28px;
    padding: 0 8px 0 12px;
    border-top: 1px solid var(--line);
    font-size: var(--small);
    white-space: nowrap;
  }

  footer > span {
    display: flex;
  }

  .jobs {
    gap: 24px;
    overflow: hidden;
  }

  .lost {
    color: var(--danger);
  }

  .open {
    --muted: var(--warning);
  }
</style>
