<script lang="ts">
  import { cutByHand, hasPhysicalYields, withoutKey } from '../../../src-main/contract/evaluation.ts';
  import { FIGURE_TITLES, isFigure, type WorkingPoint } from '../../../src-main/contract/working-points.ts';
  import { InputError } from '../../../src-main/contract/errors.ts';
  import Button from '../../controls/Button.svelte';
  import InlineError from '../../controls/InlineError.svelte';
  import Labelled from '../../controls/Labelled.svelte';
  import NumberField from '../../controls/NumberField.svelte';
  import Section from '../../controls/Section.svelte';
  import Select from '../../controls/Select.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { cut, editEvaluation } from '../../session/cut.svelte.ts';
  import SignalSelect from '../../session/SignalSelect.svelte';
  import { models } from '../../session/models.svelte.ts';
  import { Query } from '../../session/query.svelte.ts';
  import { session } from '../../session/session.svelte.ts';

  const { evaluation } = $derived(session.analysis);
  const { workingPoint } = $derived(evaluation);
  const isByHand = $derived(cutByHand(evaluation, cut.signal) !== undefined);

  const proposal = new Query(
    'proposedCut',
    () =>
      models.focused && isByHand && hasPhysicalYields(session.analysis) ? { id: models.focused.id } : null,
    () => ({ ...evaluation, workingPoint: workingPoint.kind === 'score' || workingPoint, signalCuts: null }),
  );
  const proposed = $derived(proposal.loading ? undefined : proposal.value);

  const STARTS: WorkingPoint[] = [
    { kind: 'efficiency', efficiency: 0.5 },
    { kind: 'mistag', rate: 0.01 },
    { kind: 'figure', figure: 'punzi' },
  ];

  function setFigure(text: string): Promise<void> {
    if (!isFigure(text.trim())) throw new InputError('Type punzi, ams or a formula of s and b.');
    return editEvaluation({ workingPoint: { kind: 'figure', figure: text.trim() } });
  }

  /** The other signals keep the cuts that they were given by hand. */
  function choose(kind: WorkingPoint['kind']): Promise<void> {
    if (kind === 'score') return cut.set(cut.score);
    const byHand = cut.signals.flatMap(({ name }) => {
      const score = cutByHand(evaluation, name);
      return score === undefined ? [] : [[name, score] as const];
    });
    const chosen = STARTS.find((point) => point.kind === kind) ?? ({ kind } as WorkingPoint);
    return editEvaluation({
      workingPoint: kind === workingPoint.kind ? workingPoint : chosen,
      signalCuts: withoutKey(Object.fromEntries(byHand), cut.signal),
    });
  }
</script>

<Section title="Cut on the score">
  {#if cut.signals.length > 1}<Labelled label="Signal"><SignalSelect /></Labelled>{/if}
  <Labelled label="Choose">
    <Select
      label="How the cut is chosen"
      width={168}
      value={isByHand ? 'score' : workingPoint.kind}
      options={[
        { value: 'auto', label: 'Automatically' },
        { value: 'significance', label: 'Best significance' },
        { value: 'figure', label: 'Best figure of merit' },
        { value: 'efficiency', label: 'By signal efficiency' },
        { value: 'mistag', label: 'By mistag rate' },
        { value: 'score', label: 'By hand' },
      ]}
      onchange={choose}
    />
  </Labelled>
  {#if workingPoint.kind === 'efficiency' && !isByHand}
    <Labelled label="Signal efficiency">
      <NumberField
        label="Signal efficiency"
        min={0.001}
        max={1}
        value={workingPoint.efficiency}
        oncommit={(efficiency) => editEvaluation({ workingPoint: { kind: 'efficiency', efficiency } })}
      />
    </Labelled>
  {:else if workingPoint.kind === 'mistag' && !isByHand}
    <Labelled label="Mistag rate">
      <NumberField
        label="Mistag rate"
        min={1e-9}
        max={0.999}
        value={workingPoint.rate}
        oncommit={(rate) => editEvaluation({ workingPoint: { kind: 'mistag', rate } })}
      />
    </Labelled>
  {:else if workingPoint.kind === 'figure' && !isByHand}
    <div class="row wrap">
      {#each Object.entries(FIGURE_TITLES) as [figure, title] (figure)}
        <Button small pressed={workingPoint.figure === figure} onclick={() => setFigure(figure)}>
          {title}
        </Button>
      {/each}
    </div>
    <TextField
      mono
      label="Figure of merit, or a formula of s and b"
      value={workingPoint.figure}
      oncommit={setFigure}
    />
  {/if}
  <Labelled label="Score at least">
    <NumberField
      label="Score at least"
      min={0}
      max={1}
      value={isByHand || cut.choice.latest ? cut.score : null}
      oncommit={(score) => cut.set(score)}
    />
  </Labelled>
  <p class="hint">
    {#if isByHand}
      Drag the cut in any plot of the score.
    {:else}
      {cut.choice.loading ? 'Choosing the cut…' : cut.choice.value?.reason}
    {/if}
  </p>
  {#if proposed}
    <p class="hint" role="status">Proposed: <strong>{proposed.score}</strong>. {proposed.reason}</p>
    <div>
      <Button small onclick={() => choose(workingPoint.kind === 'score' ? 'auto' : workingPoint.kind)}>
        Use the proposed cut
      </Button>
    </div>
  {/if}
  <InlineError message={proposal.error && `No cut can be proposed. ${proposal.error}`} />
  <InlineError message={cut.choice.error && `No cut was chosen. ${cut.choice.error}`}>
    <Button small onclick={() => cut.choice.retry()}>Retry</Button>
  </InlineError>
</Section>
