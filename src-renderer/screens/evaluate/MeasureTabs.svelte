<script lang="ts">
  import Tabs from '../../controls/Tabs.svelte';
  import { shownMeasure } from './measured.ts';
  import { view } from './view.svelte.ts';
</script>

<Tabs
  segmented
  label="Count"
  bind:value={shownMeasure, (chosen) => (view.measure = chosen)}
  options={[
    { value: 'rows', label: 'Events' },
    { value: 'weight', label: 'Weighted' },
  ]}
/>
