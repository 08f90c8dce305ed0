<script lang="ts">
  import type { MarkedToken, Token } from 'marked';
  import { pageAt } from './manual.ts';

  interface Props {
    tokens: Token[];
    /** The page that they are on. */
    file: string;
    onfollow(link: string): void;
  }

  const { tokens, file, onfollow }: Props = $props();

  const ELEMENTS: Record<string, string> = { paragraph: 'p', strong: 'strong', em: 'em' };

  function follow(event: MouseEvent, link: string): void {
    event.preventDefault();
    onfollow(link);
  }
</script>

{#snippet inner(tokens: Token[])}
  {#each tokens as MarkedToken[] as token (token)}
    {#if token.type === 'heading'}
      <svelte:element this={`h${token.depth + 2}`}>{@render inner(token.tokens)}</svelte:element>
    {:else if token.type === 'code'}
      <pre>{token.text}</pre>
    {:else if token.type === 'codespan'}
      <code>{token.text}</code>
    {:else if token.type === 'link'}
      {const link = $derived(token.href.startsWith('#') ? file + token.href : token.href)}
      {#if pageAt(link)}
        <a href="#{link}" onclick={(event) => follow(event, link)}>{@render inner(token.tokens)}</a>
      {:else}
        {@render inner(token.tokens)}
      {/if}
    {:else if token.type === 'list'}
      <svelte:element this={token.ordered ? 'ol' : 'ul'} start={token.start || undefined}>
        {#each token.items as item (item)}<li>{@render inner(item.tokens)}</li>{/each}
      </svelte:element>
    {:else if token.type === 'table'}
      <table>
        <thead>
          <tr>
            {#each token.header as cell (cell)}<th>{@render inner(cell.tokens)}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each token.rows as row (row)}
            <tr>
              {#each row as cell (cell)}<td>{@render inner(cell.tokens)}</td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    {:else if 'tokens' in token && token.tokens}
      <svelte:element this={ELEMENTS[token.type] ?? 'span'}>{@render inner(token.tokens)}</svelte:element>
    {:else if 'text' in token}
      {token.text}
    {/if}
  {/each}
{/snippet}

{@render inner(tokens)}
