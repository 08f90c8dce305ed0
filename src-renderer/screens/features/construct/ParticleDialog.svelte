<script lang="ts">
  import { untrack } from 'svelte';
  import { InputError } from '../../../../src-main/contract/errors.ts';
  import {
    type Component,
    type FoundParticle,
    isPolar,
    MAX_LEADING,
    type Particle,
    type ParticleView,
  } from '../../../../src-main/contract/particles.ts';
  import { Action } from '../../../controls/action.svelte.ts';
  import Button from '../../../controls/Button.svelte';
  import Checkbox from '../../../controls/Checkbox.svelte';
  import Dialog from '../../../controls/Dialog.svelte';
  import InlineError from '../../../controls/InlineError.svelte';
  import Labelled from '../../../controls/Labelled.svelte';
  import NumberField from '../../../controls/NumberField.svelte';
  import Select from '../../../controls/Select.svelte';
  import Tabs from '../../../controls/Tabs.svelte';
  import type { Option } from '../../../controls/types.ts';
  import { session } from '../../../session/session.svelte.ts';
  import { SYMBOLS } from './components.ts';

  interface Props {
    /** Null adds one. */
    particle: FoundParticle | null;
    view: ParticleView;
    onclose(): void;
  }

  const { particle, view, onclose }: Props = $props();
  const FORMS = {
    polar: ['pt', 'eta', 'phi', 'mass', 'energy'],
    cartesian: ['px', 'py', 'pz', 'mass', 'energy'],
  } satisfies Record<string, Component[]>;
  const USES: Option<Particle['use']>[] = [
    { value: 'on', label: 'If its values look like a momentum' },
    { value: 'always', label: 'Whatever its values look like' },
    { value: 'off', label: 'Never' },
  ];
  const saving = new Action();
  const first = untrack(() => particle);
  const draft = $state({
    name: first?.name ?? '',
    form: (!first || isPolar(first) ? 'polar' : 'cartesian') as keyof typeof FORMS,
    columns: { ...first?.columns },
    leading: first?.leading ?? 2,
    use: first?.use ?? 'on',
    unused: [] as string[],
  });
  const options = $derived([
    { value: undefined as string | undefined, label: 'None' },
    ...[...view.numbers, ...view.lists].map((name) => ({ value: name, label: name })),
  ]);
  const columns: Particle['columns'] = $derived(
    Object.fromEntries(
      FORMS[draft.form].flatMap((key) => (draft.columns[key] ? [[key, draft.columns[key]]] : [])),
    ),
  );
  const isListed = $derived(Object.values(columns).some((name) => view.lists.includes(name)));
  const isCorrected = $derived(session.analysis.particles.some(({ name }) => name === particle?.name));

  async function replace(name: string, corrections: Particle[], unused: string[] = []): Promise<void> {
    await session.edit(({ particles, unusedLists }) => ({
      particles: [...particles.filter((own) => own.name !== name), ...corrections],
      unusedLists: [...unusedLists, ...unused],
    }));
    onclose();
  }

  function save(): Promise<void> {
    const [name, { use, leading, unused }] = [draft.name.trim(), $state.snapshot(draft)];
    if (name === '') throw new InputError('Give it a name.');
    if (!particle && view.particles.some((own) => own.name === name))
      throw new InputError(`There is already an object ${name}.`);
    if (use !== 'off' && !(columns.pt && columns.phi) && !(columns.px && columns.py))
      throw new InputError(`Choose at least ${draft.form === 'polar' ? 'pT and φ' : 'px and py'}.`);
    return replace(name, [{ name, columns, use, ...(isListed && { leading }) }], unused);
  }
</script>

<Dialog title={particle ? `The object ${particle.name}` : 'Add an object'} width={480} {onclose}>
  {#if particle?.problem}<p class="hint">{particle.problem}</p>{/if}
  {#if !particle}
    <Labelled label="Name" help="A missing momentum has met or miss in its name, and no η or pz.">
      <input class="input" aria-label="Name" spellcheck="false" bind:value={draft.name} />
    </Labelled>
  {/if}
  <Tabs
    segmented
    label="Form"
    bind:value={draft.form}
    options={[
      { value: 'polar', label: 'pT, η, φ' },
      { value: 'cartesian', label: 'px, py, pz' },
    ]}
  />
  {#each FORMS[draft.form] as key (key)}
    <Labelled label={SYMBOLS[key]}>
      <Select
        label={SYMBOLS[key]}
        width={260}
        value={draft.columns[key]}
        placeholder={draft.columns[key]}
        {options}
        onchange={(name) => (draft.columns[key] = name)}
      />
    </Labelled>
  {/each}
  {#if isListed}
    <Labelled label="First elements">
      <NumberField
        integer
        label="First elements"
        min={1}
        max={MAX_LEADING}
        value={draft.leading}
        oncommit={(count) => (draft.leading = count)}
      />
    </Labelled>
  {/if}
  {#each particle?.tags ?? [] as tag (tag)}
    <Checkbox
      label="Also try {tag}"
      checked={!draft.unused.includes(tag)}
      onchange={(on) =>
        (draft.unused = on ? draft.unused.filter((own) => own !== tag) : [...draft.unused, tag])}
    />
  {/each}
  <Labelled label="Use it">
    <Select
      label="Use it"
      width={260}
      value={draft.use}
      options={USES}
      onchange={(use) => (draft.use = use)}
    />
  </Labelled>
  <InlineError message={saving.error} />
  {#snippet footer()}
    {#if isCorrected}
      <Button kind="quiet" onclick={() => saving.run(() => replace(draft.name, []))}>
        Forget my changes
      </Button>
    {/if}
    <Button onclick={onclose}>Cancel</Button>
    <Button kind="primary" disabled={saving.busy} onclick={() => saving.run(save)}>Save</Button>
  {/snippet}
</Dialog>
