<script lang="ts">
  import Labelled from '../../../controls/Labelled.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Section from '../../../controls/Section.svelte';
  import { call } from '../../../session/client.ts';
  import { models, type TrainedModel } from '../../../session/models.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { ownValue, withoutKey } from '../../../../src-main/contract/evaluation.ts';
  import { namedClasses, typedClassWeights } from '../../../../src-main/contract/target.ts';
  import { formatNumber } from '../../../theme/format.ts';

  const { model }: { model: TrainedModel } = $props();

  const classes = $derived(namedClasses(session.analysis));
  const typed = $derived(typedClassWeights(session.analysis) ?? {});
  const { discriminant, train } = $derived(model.result);

  /** What the model on show gives a class, as a share of its side. */
  function usedWeight(name: string): string {
    const label = train.classes?.names.indexOf(name) ?? -1;
    return discriminant && label >= 0
      ? formatNumber(discriminant.signal[label] + discriminant.background[label], 3)
      : '';
  }

  /** The fit is kept, so the model is only measured again. */
  async function setWeight(name: string, weight?: number): Promise<void> {
    const { id, run } = model;
    await session.edit((analysis) => {
      const others = withoutKey(typedClassWeights(analysis) ?? {}, name);
      return {
        target: { kind: 'classes', weights: weight === undefined ? others : { ...others, [name]: weight } },
      };
    });
    if (!run.stale && run.kind === 'train') await models.follow(call('repeatRun', { id }));
  }
</script>

{#if classes.length > 2}
  <Section title="Discriminant" note="Class weights">
    {#each [true, false] as isSignal (isSignal)}
      <p class="hint">{isSignal ? 'Signal' : 'against background'}</p>
      {#each classes.filter((own) => own.isSignal === isSignal) as { name } (name)}
        <Labelled label={name}>
          <NumberField
            small
            label="Weight of {name}"
            min={0}
            value={ownValue(typed, name) ?? null}
            placeholder={usedWeight(name)}
            oncommit={(weight) => setWeight(name, weight)}
            onclear={() => setWeight(name)}
          />
        </Labelled>
      {/each}
    {/each}
    <p class="hint">
      An empty weight is the class's share of its side's yield. The Data step sets the sides.
    </p>
  </Section>
{/if}
