<script lang="ts" module>
  import { remembered } from '../../session/remembered.svelte.ts';

  const look = remembered('export.snippet', { shown: '' });
</script>

<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import { cutLines, type Exported } from '../../../src-main/contract/exports.ts';
  import Button from '../../controls/Button.svelte';
  import { copyText } from '../../controls/notices.svelte.ts';
  import { reveal } from '../../controls/reveal.ts';
  import Tabs from '../../controls/Tabs.svelte';
  import { fileName } from '../../theme/format.ts';

  const { exported }: { exported: Exported } = $props();
  const { files, difference, check, notes, snippets } = $derived(exported);
  const snippet = $derived(snippets.find(({ title }) => title === look.shown) ?? snippets[0]);
  const tone = $derived(difference === null ? 'muted' : 'good');
</script>

<div class="stack outcome" {@attach reveal}>
  <div role="status">
    <p class="done">Wrote {files[0]}</p>
    <p style:color="var(--{tone})">{check}</p>
    {#each cutLines(exported) as line (line)}<p>{line}</p>{/each}
    {#each notes as note (note)}<p class="hint">{note}</p>{/each}
    <p class="hint">Beside it: {files.slice(1).map(fileName).join(', ')}</p>
  </div>
  <div class="row">
    {#if snippets.length > 1}
      <Tabs
        segmented
        label="Snippet for"
        bind:value={() => snippet.title, (title) => (look.shown = title)}
        options={snippets.map(({ title }) => ({ value: title, label: title }))}
      />
    {/if}
    <Button small icon={Copy} onclick={() => copyText(snippet.code, 'the snippet')}>Copy snippet</Button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keys scroll it) -->
  <pre tabindex="0">{snippet.code}</pre>
</div>

<style>
  .outcome {
    gap: 8px;
    margin-top: 8px;
    overflow-wrap: anywhere;
  }

  pre {
    max-height: 240px;
    margin: 0;
    padding: 8px 12px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--canvas);
  }
</style>
