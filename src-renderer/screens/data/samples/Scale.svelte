<script lang="ts">
  import { parseSumOfWeights, type Sample } from '../../../../src-main/contract/analysis.ts';
  import type { SampleOverview } from '../../../../src-main/contract/data/views.ts';
  import Labelled from '../../../controls/Labelled.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Select from '../../../controls/Select.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import type { Option } from '../../../controls/types.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { formatNumber } from '../../../theme/format.ts';

  type Scale = Sample['scale'];
  interface Props {
    scale: Scale;
    /** What the scale comes to, once it is saved. */
    seen: Pick<SampleOverview, 'scale' | 'generatedSum'> | undefined;
    onchange(scale: Scale): unknown;
  }

  const { scale, seen, onchange }: Props = $props();

  const KINDS: Option<Scale['kind']>[] = [
    { value: 'factor', label: 'By a factor' },
    { value: 'crossSection', label: 'To a cross-section' },
  ];

  function switchTo(kind: Scale['kind']): unknown {
    if (kind === 'factor') return onchange({ kind, factor: 1 });
    // Samples nearly always share one luminosity.
    const known = session.analysis.samples.map((sample) => sample.scale).find((other) => other.kind === kind);
    return onchange({
      kind,
      crossSection: 1,
      luminosity: known?.kind === kind ? known.luminosity : 1,
      sumOfWeights: null,
    });
  }
</script>

<Labelled label="Scale">
  <Select label="Scale" width={240} options={KINDS} value={scale.kind} onchange={switchTo} />
</Labelled>
{#if scale.kind === 'factor'}
  <Labelled label="Factor">
    <NumberField
      label="Factor"
      width={240}
      value={scale.factor}
      oncommit={(factor) => onchange({ ...scale, factor })}
    />
  </Labelled>
{:else}
  <Labelled label="Cross-section">
    <NumberField
      label="Cross-section"
      width={240}
      min={0}
      value={scale.crossSection}
      oncommit={(crossSection) => onchange({ ...scale, crossSection })}
    />
  </Labelled>
  <Labelled label="Luminosity">
    <NumberField
      label="Luminosity"
      width={240}
      min={0}
      value={scale.luminosity}
      oncommit={(luminosity) => onchange({ ...scale, luminosity })}
    />
  </Labelled>
  <Labelled
    label="Sum of weights"
    help="Weights are multiplied by cross-section × luminosity / sum of weights{seen
      ? ` = ${formatNumber(seen.scale)}`
      : ''}. Use matching units, such as pb and pb⁻¹. The sum is of the generator's weights before any skim: a number, TREE:BRANCH, HISTOGRAM:BIN, or an expression to sum over the entries."
  >
    <TextField
      label="Sum of weights"
      placeholder={seen?.generatedSum ?? 'Looked for in the files'}
      width={240}
      value={String(scale.sumOfWeights ?? '')}
      oncommit={(text) => onchange({ ...scale, sumOfWeights: parseSumOfWeights(text) })}
    />
  </Labelled>
{/if}
