<script lang="ts">
  import { methodOf } from '../../src-main/contract/data/twins.ts';
  import Grid from '../controls/Grid.svelte';
  import Panel from '../controls/Panel.svelte';
  import FitParameters from '../screens/data/mass/FitParameters.svelte';
  import MassFigure from '../screens/data/mass/MassFigure.svelte';
  import Agreement from '../screens/data/reweighting/Agreement.svelte';
  import Closure from '../screens/data/reweighting/Closure.svelte';
  import Factors from '../screens/data/reweighting/Factors.svelte';
  import { namesAmong, reweighterText } from '../screens/data/reweighting/words.ts';
  import Chapter from './Chapter.svelte';
  import { report } from './recording.ts';

  const MAX_VARIABLES = 11;
  const ROWS = 'minmax(400px, auto)';
  const { analysis } = report.state;
  const { reweighted, answers } = report;
  const [method, view] = [methodOf(analysis), answers.massView];
</script>

{#if method && view}
  <Chapter title="Classes from data">
    <p>{view.summary}</p>
    <Grid columns={view.fit ? 'minmax(0, 2fr) minmax(0, 1fr)' : 'minmax(0, 1fr)'} rows={ROWS}>
      <MassFigure {view} {method} />
      {#if view.fit}<Panel title="Fitted parameters"><FitParameters fit={view.fit} /></Panel>{/if}
    </Grid>
  </Chapter>
{/if}
{#if reweighted && analysis.reweighting}
  <Chapter title="Reweighting">
    <p>
      {reweighterText(analysis, analysis.reweighting)}
      The factor is in the weight of {namesAmong(analysis, analysis.reweighting.applied)}.
    </p>
    {#each reweighted.warnings as warning, index (index)}<p>{warning}</p>{/each}
    <Agreement result={reweighted} />
    <Grid rows={ROWS}>
      <Factors factors={reweighted.factors} />
      {#each reweighted.variables.slice(0, MAX_VARIABLES) as variable (variable.name)}<Closure
          {variable}
        />{/each}
    </Grid>
  </Chapter>
{/if}
