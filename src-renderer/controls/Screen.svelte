<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** The tab on show. Each starts at its top. */
    tab?: string;
    /** After the title, such as `Tabs`. */
    tabs?: Snippet;
    /** At the right of the header. */
    actions?: Snippet;
    /** A column on the left that scrolls by itself. Fill it with `Section`s. */
    sidebar?: Snippet;
    /** A `.stack` of the window's height, which scrolls when it overflows. */
    children: Snippet;
  }

  const { title, tab, tabs, actions, sidebar, children }: Props = $props();

  function toTop(content: HTMLElement): void {
    void tab;
    content.scrollTop = 0;
  }
</script>

<div class="screen">
  <header class="row wrap">
    <h1>{title}</h1>
    {@render tabs?.()}
    <span class="grow"></span>
    {@render actions?.()}
  </header>
  {#if sidebar}<aside aria-label="Settings">{@render sidebar()}</aside>{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keys scroll it) -->
  <div class="content stack" tabindex="0" {@attach toTop}>{@render children()}</div>
</div>

<style>
  .screen {
    display: grid;
    grid-template: minmax(41px, auto) minmax(0, 1fr) / auto minmax(0, 1fr);
    height: 100%;
  }

  header {
    grid-column: span 2;
    row-gap: 0;
    padding: 0 12px 0 16px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }

  h1 {
    margin-right: 12px;
    font-size: 15px;
  }

  aside {
    width: clamp(288px, 19vw, 344px);
    overflow: hidden auto;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }

  .content {
    grid-column: 2;
    overflow: auto;
    padding: 12px;
  }
</style>
