<script lang="ts">
  import { canRefit } from '../../../src-main/contract/diagnostics.ts';
  import type { Performance } from '../../../src-main/contract/performance.ts';
  import { rivalNotes, type Separation } from '../../../src-main/contract/runs/rivals.ts';
  import { pValueText } from '../../../src-main/contract/wording.ts';
  import { hypotheses } from '../../../src-main/statistics/yields.ts';
  import Button from '../../controls/Button.svelte';
  import Name from '../../controls/Name.svelte';
  import Panel from '../../controls/Panel.svelte';
  import Swatch from '../../controls/Swatch.svelte';
  import CopyCommand from '../../session/CopyCommand.svelte';
  import ModelName from '../../session/ModelName.svelte';
  import { models, type TrainedModel } from '../../session/models.svelte.ts';
  import { startRun } from '../../session/runs.svelte.ts';
  import { session } from '../../session/session.svelte.ts';
  import { formatEstimate, formatFixed, formatNumber, formatPercent } from '../../theme/format.ts';
  import Difference from './Difference.svelte';
  import { EVENT_NAMES, performanceOf, shownEvents, type ShownRival } from './measured.ts';
  import PairedDifference from './PairedDifference.svelte';
  import { view } from './view.svelte.ts';

  const { model, rivals }: { model: TrainedModel; rivals: ShownRival[] } = $props();
  const { overtraining, train } = $derived(model.result);
  const events = $derived(shownEvents());
  const several = $derived(models.overlaid.length + rivals.length > 1);
  // Models of several classes are compared by their log-loss, beside the classes.
  const compares = $derived(events === 'test' && several && !model.result.discriminant);
  const mixesSignals = $derived(hypotheses(train.cuts, session.analysis.evaluation).length > 1);
  const second = $derived(models.overlaid.find((other) => other.id !== model.id));
  // Several models take the room of the loosest and tightest rates.
  const rates = (all: Performance['efficiencies']): Performance['efficiencies'] =>
    several ? all.slice(1, -1) : all;
</script>

{#snippet figures(measured: Separation)}
  {const decimals = $derived(measured.aucError < 0.002 ? 4 : 3)}
  <td
    title="± {formatFixed(measured.aucError, 4)}; average precision {formatFixed(
      measured.averagePrecision,
      4,
    )}"
  >
    {formatFixed(measured.auc, decimals)}<span class="muted">
      &nbsp;± {formatFixed(measured.aucError, decimals)}
    </span>
  </td>
  {#each rates(measured.efficiencies) as { backgroundRate, efficiency } (backgroundRate)}
    <td>{formatPercent(efficiency)}</td>
  {/each}
{/snippet}

<Panel
  title="Performance"
  note="On the {EVENT_NAMES[events]} events{mixesSignals ? ', of all signals by their yields' : ''}"
>
  {#snippet actions()}{#if compares && second}<CopyCommand
        task={{ kind: 'compareModels', options: { model: second.id, other: model.id } }}
      />{:else if rivals.length > 0}<CopyCommand
        task={{ kind: 'rivals', options: { model: model.id } }}
      />{/if}{/snippet}
  <table class="facts grouped">
    <thead>
      <tr>
        <td colspan={several ? 2 : 1}></td>
        <th colspan={rates(train.efficiencies).length}>
          {several ? 'εS at εB of' : 'Signal eff. at background eff.'}
        </th>
      </tr><tr>
        {#if several}<th>Model</th>{/if}<th>AUC</th>
        {#each rates(train.efficiencies) as { backgroundRate } (backgroundRate)}
          <th title="Signal efficiency at this background efficiency">
            {formatNumber(backgroundRate * 100)}%
          </th>
        {/each}
        {#if compares}<th title="The AUC minus that of {model.title}, on the same events">Difference</th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each models.overlaid as other (other.id)}
        {const measured = $derived(performanceOf(other))}
        <tr>
          {#if several}<td class="name"><ModelName model={other} /></td>{/if}
          {#if measured}
            {@render figures(measured)}
            {#if compares}<td>
                {#if other.id !== model.id}<Difference model={other.id} other={model.id} />{/if}
              </td>{/if}
          {:else}
            <td colspan="9">
              {#if events === 'outOfFold' && canRefit(other)}
                <Button
                  small
                  onclick={() =>
                    startRun('crossValidate', { model: other.id, folds: view.folds, repeats: view.repeats })}
                >
                  Cross-validate
                </Button>
              {:else}
                <span class="muted">No such events</span>
              {/if}
            </td>
          {/if}
        </tr>
      {/each}
      {#each rivals as rival (rival.name)}
        <tr>
          <td class="name">
            <span class="rival row grow"><Swatch color={rival.color} /><Name text={rival.name} /></span>
          </td>
          {@render figures(rival.measured)}
          {#if compares}<td><PairedDifference {...rival} reversed /></td>{/if}
        </tr>
      {/each}
    </tbody>
  </table>
  {#each rivals.filter((rival) => rivalNotes(rival).length > 0) as rival (rival.name)}
    <p class="hint">{rival.name}: {rivalNotes(rival).join('; ')}.</p>
  {/each}
  {#if overtraining}
    <p class="hint">
      Overtraining{several ? ` of ${model.title}` : ''}: the training AUC minus the test AUC is {formatEstimate(
        overtraining.aucGap.value,
        overtraining.aucGap.error,
      )}. Kolmogorov-Smirnov {pValueText(overtraining.signal.p)} for signal, and {pValueText(
        overtraining.background.p,
      )} for background.
    </p>
  {/if}
</Panel>

<style>
  .rival {
    gap: 6px;
  }
</style>
