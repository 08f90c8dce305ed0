<script lang="ts">
  import { untrack } from 'svelte';
  import { FIGURE_MM, LABEL_PARTS } from '../../src-main/contract/figures.ts';
  import Button from '../controls/Button.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import Labelled from '../controls/Labelled.svelte';
  import NumberField from '../controls/NumberField.svelte';
  import Select from '../controls/Select.svelte';
  import TextField from '../controls/TextField.svelte';
  import type { MenuItem } from '../controls/types.ts';
  import { capitalised } from '../theme/format.ts';
  import { getFigureSettings } from './paper.svelte.ts';
  import { pictureUrl } from './pictures.ts';
  import type { Snapshot } from './snapshot.ts';

  const { draw, saves, onclose }: { draw(): Promise<Snapshot>; saves: MenuItem[]; onclose(): void } =
    $props();
  const settings = getFigureSettings();
  const id = $props.id();
  const STATUSES = ['Preliminary', 'Simulation', 'Simulation Preliminary', 'Internal', 'Work in progress'];
  const HINTS = { experiment: '', status: 'such as Preliminary', energy: 'in TeV', luminosity: 'in fb⁻¹' };
  const SIZES = [
    { value: null, label: 'As in the window' },
    { value: { width: 86, height: 86 }, label: 'One column' },
    { value: { width: 178, height: 110 }, label: 'Two columns' },
    { value: { width: 160, height: 90 }, label: 'A slide' },
  ];

  const { size } = $derived(settings.style);
  const preset = $derived(SIZES.find(({ value }) => JSON.stringify(value) === JSON.stringify(size)));
  let preview = $state<string>();

  $effect(() => {
    void settings.style;
    let isLatest = true;
    void untrack(draw)
      .then(pictureUrl)
      .then((url) => isLatest && (preview = url));
    return () => (isLatest = false);
  });
</script>

<Dialog title="Label and size" width={900} {onclose}>
  <div class="sides">
    <div class="stack">
      {#each LABEL_PARTS as part (part)}
        <Labelled label={capitalised(part)}>
          <TextField
            label={capitalised(part)}
            width={160}
            maxlength={100}
            placeholder={HINTS[part]}
            list={part === 'status' ? id : undefined}
            value={settings.style[part]}
            oncommit={(text) => settings.change({ [part]: text.trim() })}
          />
        </Labelled>
      {/each}
      <datalist {id}>
        {#each STATUSES as status (status)}<option value={status}></option>{/each}
      </datalist>
      <Labelled label="Size">
        <Select
          label="Size"
          width={160}
          placeholder="Your own"
          options={SIZES}
          value={preset ? preset.value : size}
          onchange={(size) => settings.change({ size })}
        />
      </Labelled>
      {#if size}
        {#each ['width', 'height'] as const as side (side)}
          <Labelled label="{capitalised(side)} in mm">
            <NumberField
              label="{capitalised(side)} in mm"
              min={FIGURE_MM.least}
              max={FIGURE_MM.most}
              value={size[side]}
              oncommit={(length) => settings.change({ size: { ...size, [side]: length } })}
            />
          </Labelled>
        {/each}
      {/if}
      <p class="hint">They hold for every figure that is saved. The report has the label too.</p>
    </div>
    <div class="preview">
      {#if preview}<img src={preview} alt="The figure as it is saved" />{/if}
    </div>
  </div>
  {#snippet footer()}
    {#each saves as { label, action } (label)}<Button onclick={() => action()}>{label}</Button>{/each}
    <span class="grow"></span>
    <Button kind="primary" onclick={onclose}>Done</Button>
  {/snippet}
</Dialog>

<style>
  .sides {
    display: grid;
    grid-template-columns: 250px minmax(0, 1fr);
    gap: 16px;
  }

  .preview {
    display: flex;
    align-items: center;
    justify-content: center;
    height: 420px;
    padding: 8px;
    border-radius: var(--radius);
    background: var(--canvas);
  }

  img {
    max-width: 100%;
    max-height: 100%;
  }
</style>
