<script lang="ts">
  import { setFigureSettings } from '../marks/paper.svelte.ts';
  import { figureSettings } from '../session/figures.ts';
  import { models } from '../session/models.svelte.ts';
  import Chapter from './Chapter.svelte';
  import CutFlow from './CutFlow.svelte';
  import Diagnostics from './Diagnostics.svelte';
  import Features from './Features.svelte';
  import { report } from './recording.ts';
  import Samples from './Samples.svelte';
  import Summary from './Summary.svelte';
  import Training from './Training.svelte';
  import Weights from './Weights.svelte';

  setFigureSettings(figureSettings);
  const model = $derived(models.all.length === models.runs.length ? models.focused : undefined);
  const written = new Date(report.written).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'long' });
</script>

<svelte:head><title>{model?.title ?? 'Model'} · Separatrix report</title></svelte:head>

{#if model}
  <main>
    <h1>{model.title}</h1>
    <p class="muted">Written by Separatrix {report.version} on {written}</p>
    <Summary {model} />
    <Chapter title="Samples"><Samples /></Chapter>
    <Weights />
    <Chapter title="Cut flow"><CutFlow /></Chapter>
    <Chapter title="Feature selection"><Features /></Chapter>
    <Chapter title="Training"><Training {model} /></Chapter>
    <Diagnostics {model} />
    <Chapter title="Reproducing it">
      <p>
        With the files at these paths, this trains the same model and writes its report. It is quoted for
        <code>{report.shell}</code>.
      </p>
      <pre>{report.command}</pre>
    </Chapter>
  </main>
{/if}

<style>
  h1 {
    font-size: 28px;
    line-height: 36px;
    letter-spacing: -0.02em;
    overflow-wrap: anywhere;
  }

  pre {
    padding: 12px;
    border-radius: var(--radius);
    background: var(--hover);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    user-select: all;
  }
</style>
