<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { COMPONENTS, type FoundParticle, particleNotes } from '../../../../src-main/contract/particles.ts';
  import { listed } from '../../../../src-main/contract/wording.ts';
  import Button from '../../../controls/Button.svelte';
  import { Query } from '../../../session/query.svelte.ts';
  import QueryError from '../../../session/QueryError.svelte';
  import { session } from '../../../session/session.svelte.ts';
  import { SYMBOLS } from './components.ts';
  import ParticleDialog from './ParticleDialog.svelte';

  const query = new Query('particles', () => ({}));
  const { unusedLists } = $derived(session.analysis);
  /** Null is a new one. */
  let edited = $state.raw<FoundParticle | null>();

  function summaryOf({ columns, leading, use }: FoundParticle): string {
    if (use === 'off') return 'off';
    const symbols = COMPONENTS.filter((key) => key in columns).map((key) => SYMBOLS[key]);
    return `${symbols.join(' ')}${leading ? `, first ${leading}` : ''}`;
  }
</script>

<section class="stack" aria-label="Objects" aria-busy={query.loading}>
  <QueryError {query} />
  {#if query.latest}
    {const { particles } = $derived(query.latest)}
    <div class="particles row wrap">
      <h2>Objects</h2>
      {#each particles as particle (particle.name)}
        <Button
          small
          icon={particle.use !== 'off' && particle.problem ? TriangleAlert : undefined}
          title={particle.problem ?? Object.values(particle.columns).join(', ')}
          aria-haspopup="dialog"
          onclick={() => (edited = particle)}
        >
          {particle.name} <span class="muted">{summaryOf(particle)}</span>
        </Button>
      {/each}
      <Button small kind="quiet" icon={Plus} onclick={() => (edited = null)}>Add an object</Button>
    </div>
    {#each particleNotes(particles) as note (note)}<p class="hint">{note}</p>{/each}
    {#if unusedLists.length > 0}
      <div class="row">
        <p class="hint">No formula reads {listed(unusedLists)}.</p>
        <Button small kind="quiet" onclick={() => session.edit({ unusedLists: [] })}>Allow again</Button>
      </div>
    {/if}
    {#if edited !== undefined}
      <ParticleDialog particle={edited} view={query.latest} onclose={() => (edited = undefined)} />
    {/if}
  {/if}
</section>

<style>
  section {
    flex: none;
    gap: 4px;
    max-height: 30%;
    overflow-y: auto;
  }

  .particles {
    gap: 4px 8px;
  }
</style>
