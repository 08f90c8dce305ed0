<script lang="ts">
  import { sum } from 'd3';
  import { regresses } from '../session/target.ts';
  import type { Sample } from '../../src-main/contract/analysis.ts';
  import { methodOf } from '../../src-main/contract/data/twins.ts';
  import { appliedReweighting } from '../../src-main/contract/runs/reweight.ts';
  import { learnedText } from '../../src-main/contract/target.ts';
  import { variationText } from '../../src-main/contract/variations.ts';
  import { formatCount, formatEstimate, formatNumber, formatPercent } from '../theme/format.ts';
  import Facts from './Facts.svelte';
  import { report } from './recording.ts';

  const { analysis } = report.state;
  const { label, split, formulas, sentinels, renames } = analysis;
  const { overview } = report.answers;

  const weights = [
    analysis.weight,
    methodOf(analysis) && "the data's weight for its class",
    appliedReweighting(analysis) && "the reweighting's factor",
  ];

  const ROLES = { signal: 'Signal', background: 'Background', labelled: 'By label', data: 'Unlabelled' };
  const USES = { split: '', train: ', training only', test: ', test only' };
  const roleOf = ({ role, use }: Sample): string =>
    (regresses() && role !== 'data' ? 'With truth' : ROLES[role]) + (role === 'data' ? '' : USES[use]);

  function splitText(): string {
    if (split.kind === 'fraction') return `${formatPercent(split.test, 0)} held out at random`;
    if (split.kind === 'expression') return `Held out if ${split.test}`;
    return `${formatCount(split.signal)} signal and ${formatCount(split.background)} background events to train on`;
  }

  const countsOf = (part: 'train' | 'test'): string =>
    overview.named?.map((own) => `${formatCount(own[part].rows)} ${own.name}`).join(', ') ??
    formatCount(overview[part].signal.rows) +
      (regresses() ? '' : ` signal and ${formatCount(overview[part].background.rows)} background`);
</script>

<table class="facts" aria-label="Samples">
  <thead>
    <tr><th>Sample</th><th>Role</th><th>Entries</th><th>Selected</th><th>Scale</th><th>Yield</th></tr>
  </thead>
  <tbody>
    {#each overview.samples as { name, sources, scale, selected }, index (name)}
      {const sample = $derived(analysis.samples[index])}
      <tr>
        <td>
          {name}
          {#each sources as { path, tree }, at (at)}
            <p class="hint">{tree === null ? path : `${path}:${tree}`}</p>
          {/each}
          {#if sample.group}<p class="hint">In the group {sample.group}</p>{/if}
          {#if sample.cut}<p class="hint">Only if {sample.cut}</p>{/if}
          {#each sample.constants ?? [] as constant (constant.name)}
            <p class="hint">{constant.name} = {constant.value}</p>
          {/each}
          {#if sample.weight !== null}<p class="hint">Weighted by {sample.weight}</p>{/if}
        </td>
        <td>{roleOf(sample)}</td>
        <td>{formatCount(sum(sources, ({ entries }) => entries))}</td>
        <td>{formatCount(selected.rows)}</td>
        <td>{formatNumber(scale)}</td>
        <td>{formatEstimate(selected.weight, Math.sqrt(selected.weightSquared))}</td>
      </tr>
    {/each}
  </tbody>
</table>
<Facts
  facts={[
    [
      'Label',
      label &&
        `${label.column}: ${label.signal.join(', ')} is signal, and ${label.background.join(', ')} background`,
    ],
    ['Learned', analysis.target && learnedText(analysis)],
    ['Weight', weights.filter(Boolean).join(' × ') || 'None'],
    ['Processes by', analysis.groupBy],
    ['Variations', analysis.variations.map(variationText).join('\n')],
    ['One row for each', analysis.objects && `element of ${analysis.objects}`],
    ['Event ID', analysis.eventId.join(', ')],
    ['Spectators', analysis.spectators.join(', ')],
    ['Rival taggers', analysis.rivals.join(', ')],
    ['Renamed', renames.map(({ from, to }) => `${from} to ${to}`).join(', ')],
    [
      'Missing values',
      sentinels
        .map(({ value, columns }) => `${value} in ${columns?.join(', ') ?? 'every column'}`)
        .join('\n'),
    ],
    ['Formulas', formulas.map(({ name, expression }) => `${name} = ${expression}`).join('\n')],
    ['Split', analysis.samples.some(({ role, use }) => role !== 'data' && use === 'split') && splitText()],
    ['Training events', countsOf('train')],
    ['Test events', countsOf('test')],
  ]}
/>
