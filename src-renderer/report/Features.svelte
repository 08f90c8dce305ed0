<script lang="ts">
  import KeyLine from '../plots/KeyLine.svelte';
  import { shapesOf } from '../plots/series.ts';
  import { axisTitle } from '../../src-main/contract/data/edits.ts';
  import {
    keepLine,
    MEASURE_TITLES,
    rankingSettingsOf,
  } from '../../src-main/contract/runs/features/ranking.ts';
  import { counted } from '../../src-main/contract/wording.ts';
  import Grid from '../controls/Grid.svelte';
  import Panel from '../controls/Panel.svelte';
  import Table from '../controls/Table.svelte';
  import PaperLabel from '../marks/PaperLabel.svelte';
  import ClassHistogram from '../plots/ClassHistogram.svelte';
  import RankingPlot from '../screens/features/ranking/RankingPlot.svelte';
  import SelectorPlot from '../screens/features/selectors/SelectorPlot.svelte';
  import Matrix from '../screens/features/structure/Matrix.svelte';
  import { resultOf, runsOf } from '../session/runs.svelte.ts';
  import { formatCount } from '../theme/format.ts';
  import Facts from './Facts.svelte';
  import { report } from './recording.ts';

  const { features, shapes, answers } = report;
  const { analysis } = report.state;
  const { sigmas } = rankingSettingsOf(analysis);
  const ranking = $derived(resultOf(runsOf('rank')[0]));
  const correlations = $derived(resultOf(runsOf('correlate')[0]));

  const ofAll = (count: number): string =>
    count < features.length ? `the ${count} most useful features` : "the model's features";
</script>

<Facts
  facts={[
    [`${formatCount(features.length)} used, most useful first`, features.join(', ')],
    ['Chosen from', counted(analysis.features.length, 'feature')],
    ['Left out', analysis.leftOut.map(({ column, reason }) => `${column} ${reason}`).join('\n')],
  ]}
/>
{#if ranking}
  <RankingPlot {ranking} {sigmas} height={260} />
  <Table
    label="Ranking"
    rows={ranking.features}
    key={({ name }) => name}
    columns={[
      { title: 'Rank', value: (feature) => ranking.features.indexOf(feature) + 1 },
      { title: 'Feature', value: ({ name }) => name },
      { title: MEASURE_TITLES[ranking.measure], value: ({ score }) => score, align: 'right' },
      { title: 'Keep line', value: (feature) => keepLine(feature, sigmas), align: 'right' },
      { title: 'Used', value: ({ name }) => (features.includes(name) ? 'yes' : 'no'), align: 'right' },
    ]}
  />
{/if}
{#each runsOf('select') as run (run.id)}
  {const selection = $derived(resultOf(run))}
  {const title = $derived(answers.selectors.find(({ name }) => name === run.options.selector)?.title)}
  {#if selection}
    <Panel title="{title} kept {counted(selection.selected.length, 'feature')}">
      <p class="truncate">{selection.selected.join(', ')}</p>
      {#each selection.notes as note, index (index)}<p class="hint">{note}</p>{/each}
    </Panel>
    <Grid columns="minmax(0, 1fr)" rows="minmax(360px, auto)"><SelectorPlot plot={selection.plot} /></Grid>
  {/if}
{/each}
<h3>Shapes of {ofAll(shapes.length)}</h3>
{#if shapes[0]?.histogram.classes}
  <p class="hint">On the training events, each with unit area.</p>
  <KeyLine entries={shapesOf(shapes[0].histogram)} />
{:else}<p class="hint">
    On the training events. Signal is filled and background hatched, each with unit area.
  </p>{/if}
<PaperLabel />
<Grid columns="repeat(4, minmax(0, 1fr))">
  {#each shapes as { column, histogram } (column)}
    <Panel title={axisTitle(analysis, column)}>
      <ClassHistogram {histogram} label={column} compact height={120} />
    </Panel>
  {/each}
</Grid>
{#if correlations && correlations.names.length > 1}
  <h3>Correlations of {ofAll(correlations.names.length)}</h3>
  <Grid columns="minmax(0, 1fr)" rows="{Math.min(240 + 32 * correlations.names.length, 900)}px">
    <Matrix {correlations} order={correlations.order} difference={false} />
  </Grid>
{/if}
