<script lang="ts">
  import Trials from '../screens/train/Trials.svelte';
  import { findLearner, learnerTitle, type AnyModel } from '../session/models.svelte.ts';
  import { resultOf, runsOf } from '../session/runs.svelte.ts';
  import { isOffered } from '../session/target.ts';
  import { formatFixed, formatPercent } from '../theme/format.ts';
  import Facts from './Facts.svelte';
  import { report } from './recording.ts';

  const { model }: { model: AnyModel } = $props();
  const { settings, notes, bestRound, outOfBag } = $derived(model.result);
  const learner = $derived(findLearner(model.result.learner));
  const declared = $derived(
    Object.entries(learner?.settings ?? {}).filter(([, setting]) => isOffered(setting)),
  );
  const search = $derived(runsOf('tune').at(0));
  const trials = $derived(resultOf(search)?.trials);
  const { auto, analysis } = report.state;
</script>

<Facts
  facts={[
    ['Learner', learnerTitle(model.result.learner)],
    [
      'Settings',
      declared.map(([name, setting]) => `${setting.label}: ${settings[name] ?? setting.default}`).join(' · '),
    ],
    ['Seed', String(analysis.seed)],
    ['Best round', bestRound !== null && String(bestRound)],
    [
      'Out of bag',
      outOfBag && `AUC ${formatFixed(outOfBag.auc, 4)}, accuracy ${formatPercent(outOfBag.accuracy)}`,
    ],
    ['Notes', notes.join('\n')],
    ['Chosen automatically', auto.steps.map(({ title, outcome }) => `${title}: ${outcome}`).join('\n')],
  ]}
/>
{#if learner && search && trials}<Trials {learner} {trials} run={search} height="300px" />{/if}
