<script lang="ts">
  import { tick } from 'svelte';
  import Dialog from '../controls/Dialog.svelte';
  import SearchField, { matches } from '../controls/SearchField.svelte';
  import { pageAt, pages, type Section } from './manual.ts';
  import Markdown from './Markdown.svelte';
  import { help } from './place.svelte.ts';

  let words = $state('');
  let article: HTMLElement;

  const page = $derived(pageAt(help.link) ?? pages[0]);
  const entries = $derived(words.trim() ? found(words) : pages.map(({ sections: [first] }) => first));
  const current = $derived(words.trim() ? help.link : page.file);

  /** The sections that hold every word, first those that do in their heading. */
  function found(words: string): Section[] {
    const inHeading = ({ heading }: Section): number => Number(matches(heading, words));
    return pages
      .flatMap(({ sections }) => sections)
      .filter(({ tokens }) => matches(tokens.map(({ raw }) => raw).join(''), words))
      .sort((a, b) => inHeading(b) - inHeading(a));
  }

  async function go(link: string): Promise<void> {
    help.link = link;
    await tick();
    article.children[page.sections.findIndex((section) => section.link === link)]?.scrollIntoView();
  }

  // The dialog has no size to scroll in until it is shown.
  void tick().then(() => (article.scrollTop = help.scroll));
</script>

<Dialog title="Help" width={1120} onclose={() => (help.shown = false)}>
  <div class="help">
    <nav aria-label="Pages of the help">
      <div class="row"><SearchField label="Search the help" bind:value={words} /></div>
      <div class="entries">
        {#each entries as { link, heading } (link)}
          <button aria-current={link === current ? 'page' : undefined} onclick={() => go(link)}>
            {heading}
            {#if link.includes('#')}<span class="hint">{pageAt(link)?.title}</span>{/if}
          </button>
        {:else}
          <p class="hint">No section has all of those words.</p>
        {/each}
      </div>
    </nav>
    <!-- It takes the focus so that the keyboard can scroll it. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <article
      aria-label={page.title}
      tabindex="0"
      bind:this={article}
      onscroll={() => (help.scroll = article.scrollTop)}
    >
      {#each page.sections as { link, tokens } (link)}
        <section>
          <Markdown {tokens} file={page.file} onfollow={(link) => go(link).then(() => article.focus())} />
        </section>
      {/each}
    </article>
  </div>
</Dialog>

<style>
  .help {
    display: grid;
    grid-template: calc(100vh - 112px) / 220px minmax(0, 1fr);
    gap: 16px;
  }

  nav {
    display: flex;
    flex-direction: column;
    gap: 8px;
  }

  .entries,
  article {
    overflow: auto;
  }

  button,
  button span {
    display: block;
  }

  button {
    width: 100%;
    padding: 2px 8px;
    border-radius: var(--radius);
    text-align: left;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-current] {
    background: var(--selected);
  }

  article {
    padding: 0 16px;
    border-left: 1px solid var(--line);
  }

  section :global {
    :is(h3, h4, h5) {
      padding-top: 16px;
      font-size: 15px;
      font-weight: 600;
    }

    h3 {
      padding-top: 4px;
      font-size: 20px;
    }

    :is(p, ul, ol, pre, table) {
      margin: 8px 0;
    }

    :is(ul, ol) {
      padding-left: 24px;
    }

    li + li {
      margin-top: 4px;
    }

    a {
      color: var(--accent);
    }

    :is(code, pre) {
      border-radius: 4px;
      background: var(--hover);
    }

    code {
      padding: 1px 3px;
    }

    pre {
      padding: 8px 12px;
      white-space: pre-wrap;
    }

    table {
      border-collapse: collapse;
    }

    :is(th, td) {
      padding: 4px 16px 4px 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
      vertical-align: top;
    }

    th {
      font-weight: 600;
    }
  }
</style>
