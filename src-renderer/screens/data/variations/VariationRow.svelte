<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { format } from 'd3';
  import type { Variation } from '../../../../src-main/contract/analysis.ts';
  import type { VariationOverview } from '../../../../src-main/contract/data/views.ts';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import { listed } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import TextField from '../../../controls/TextField.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import { session } from '../../../session/session.svelte.ts';

  interface Props {
    variation: Variation;
    reach: VariationOverview | undefined;
    onchange(part: Partial<Variation>): Promise<unknown>;
    onremove(): Promise<unknown>;
  }

  const { variation, reach, onchange, onremove }: Props = $props();
  const { name, kind, text } = $derived(variation);
  const effect = new Query('variationEffect', () => (reach?.problem === null ? { name } : null));
  const problem = $derived(reach?.problem ?? effect.error);
  const simulated = $derived(session.analysis.samples.filter(({ role }) => role !== 'data'));
  const nominal = $derived(
    simulated.map((sample) => sample.name).filter((own) => !reach?.samples.includes(own)),
  );

  function shift(group: 'signal' | 'background'): string {
    if (!effect.value) return problem ? '' : '…';
    const share = effect.value.varied[group] / effect.value.nominal[group] - 1;
    return Number.isFinite(share) ? format('+.1%')(share) : '–';
  }

  function change(key: 'name' | 'text', typed: string): Promise<unknown> {
    if (typed.trim() === '') throw new InputError('It may not be empty.');
    return onchange({ [key]: typed.trim() });
  }
</script>

<tr>
  <td>
    <TextField
      small
      width={150}
      label="Name of {name}"
      value={name}
      oncommit={(typed) => change('name', typed)}
    />
  </td>
  <td class="muted">{kind}</td>
  <td class="text">
    <TextField
      small
      mono
      label="The {kind} of {name}"
      value={text}
      oncommit={(typed) => change('text', typed)}
    />
    {#if problem}<p class="hint" role="alert">{problem}</p>{/if}
  </td>
  <td title={nominal.length > 0 ? `Nominal in ${listed(nominal)}` : undefined}>
    {reach ? `${reach.samples.length} of ${simulated.length}` : '…'}
  </td>
  <td>{shift('signal')}</td>
  <td>{shift('background')}</td>
  <td><Button small kind="quiet" icon={X} label="Remove {name}" onclick={onremove} /></td>
</tr>

<style>
  td {
    vertical-align: baseline;
  }

  .text {
    width: 100%;
    text-align: left;
    white-space: normal;
  }

  p {
    color: var(--danger);
    overflow-wrap: anywhere;
  }
</style>
