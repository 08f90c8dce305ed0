<script lang="ts">
  import pLimit from 'p-limit';
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import { IN_REPORT } from '../controls/Interactive.svelte';
  import Panel from '../controls/Panel.svelte';
  import type { CsvTable } from './csv.ts';
  import { getFigureSettings, PIXELS_PER_MM, saving } from './paper.svelte.ts';
  import PaperLabel from './PaperLabel.svelte';
  import { type FrameMargin, setFrameMargins } from './plot.ts';
  import SaveMenu from './SaveMenu.svelte';
  import { BORDER, settled, type Size, type Snapshot, snapshot } from './snapshot.ts';

  interface Props {
    /** Also names the saved files. */
    title: string;
    note?: string;
    tip?: string;
    /** The plot's numbers. */
    table(): CsvTable;
    /** Bind it to offer a log scale. */
    log?: boolean;
    controls?: Snippet;
    grow?: boolean;
    /** Every `Frame` in it, and any other `<svg data-plot>`, is saved as one picture. */
    children: Snippet;
  }

  let { title, note, tip, table, log = $bindable(), controls, grow, children }: Props = $props();
  const settings = getFigureSettings();
  const margins = $state<FrameMargin[]>([]);
  setFrameMargins(margins);
  const inTurn = pLimit(1);
  let holder: HTMLElement;
  /** While it is laid out for saving: the room that it keeps in the window, and the size that it takes. */
  let sheet = $state.raw<{ room: number; size: Size } | null>(null);

  /** Lays the plots out again, out of sight, so that their type has its true size on paper. */
  async function draw(): Promise<Snapshot> {
    const { size } = settings.style;
    const page = size && { width: size.width * PIXELS_PER_MM, height: size.height * PIXELS_PER_MM };
    const { width, height } = holder.getBoundingClientRect();
    const inside = page && { width: page.width - 2 * BORDER, height: page.height - 2 * BORDER };
    sheet = { room: height, size: inside ?? { width, height } };
    saving.count++;
    try {
      await settled(holder);
      return snapshot(holder, page);
    } finally {
      saving.count--;
      sheet = null;
    }
  }
</script>

<Panel {title} {note} {tip} {grow}>
  {#snippet actions()}
    {@render controls?.()}
    {#if log !== undefined}
      <Button kind="quiet" small pressed={log} title="Logarithmic scale" onclick={() => (log = !log)}>
        Log
      </Button>
    {/if}
    <SaveMenu {title} {table} draw={() => inTurn(draw)} />
  {/snippet}
  {#if sheet}<div style:height="{sheet.room}px"></div>{/if}
  <div
    class={['holder stack', { sheet, sized: sheet && settings.style.size }]}
    style:width={sheet && `${sheet.size.width}px`}
    style:height={sheet && `${sheet.size.height}px`}
    bind:this={holder}
  >
    {#if sheet || IN_REPORT}<PaperLabel left={margins.at(0)?.left} />{/if}
    {@render children()}
  </div>
</Panel>

<style>
  .holder {
    flex: 1 1 auto;
    gap: 0;
    min-height: 0;
  }

  .sheet {
    position: fixed;
    top: 0;
    left: 0;
    visibility: hidden;
    color-scheme: light;
  }

  /* Controls and hints leave their room to the plots. */
  .sheet :global(:not([data-plot], [data-plot] *, [data-frame], :has([data-plot], [data-frame]))) {
    display: none !important;
  }

  /* The frames share the chosen height as they share it in the window. */
  .sized :global([data-frame]) {
    flex: var(--share) 1 0 !important;
    min-height: var(--least) !important;
  }

  .sized :global(:has([data-frame])) {
    flex: 1 1 0;
    min-height: 0;
  }
</style>
