// The window's side of the diagnostics that `contract/diagnostics.ts` declares.
import {
  appliesTo,
  type DiagnosedModel,
  type Diagnostic,
  type DiagnosticName,
  type DiagnosticRun,
  diagnostics,
  type KindOf,
  optionsFor,
} from '../../src-main/contract/diagnostics.ts';
import type { OptionsOf, Run } from '../../src-main/contract/runs/index.ts';
import { targetOfResult } from '../../src-main/contract/runs/train.ts';
import { cut } from './cut.svelte.ts';
import { models, type AnyModel } from './models.svelte.ts';
import { loadFailure } from './results.svelte.ts';
import { resultOf, runsOf } from './runs.svelte.ts';
import { session } from './session.svelte.ts';
import { Task, type TaskSettings } from './task.svelte.ts';

/** Each component of `screens/evaluate/review` exports this as `section`. */
export interface ReviewSection {
  diagnostic: DiagnosticName;
  /** It heads the chapter in the report. */
  title: string;
  /** The Review tab says this where the diagnostic does not apply. */
  hint?: string;
}

// eslint-disable-next-line local/stray-state -- It is set once, on a page that never has another session.
let pins: DiagnosticRun[] | undefined;

/** For a page that can order no runs: these become its only diagnostics. Call it before anything is drawn. */
export function pinDiagnostics(runs: DiagnosticRun[]): void {
  pins = runs;
}

const pinnedId = (name: DiagnosticName, { id }: AnyModel): string | undefined =>
  pins?.find((pin) => pin.name === name && pin.model === id)?.run;

const ranking = (): Run<'rank'> | undefined => runsOf('rank').findLast(({ stale }) => !stale);

/** Until a finished ranking has arrived, a diagnostic would open on the wrong features. */
const awaitsRanking = (run = ranking()): boolean =>
  run?.state === 'done' && !resultOf(run) && !loadFailure(run);

/** A model's features, with the most useful first where they have been ranked. */
export function rankedFeatures({ result }: AnyModel): string[] {
  const own = new Set(result.features);
  const ranked = resultOf(ranking())?.features ?? [];
  return [...new Set([...ranked.map(({ name }) => name).filter((name) => own.has(name)), ...own])];
}

/** The getters spare a diagnostic that does not need them from fetching the ranking or following the cut. */
const diagnosed = (model: AnyModel): DiagnosedModel => ({
  run: model.run,
  analysis: session.analysis,
  target: targetOfResult(model.result),
  hasTestEvents: Boolean(model.result.test),
  design: model.result.design,
  get features() {
    return rankedFeatures(model);
  },
  get cuts() {
    const { settled: chosen, loosest } = cut;
    return chosen === null || loosest === null ? null : { chosen, loosest };
  },
});

/** Whether the model has that diagnostic. */
export function applies(name: DiagnosticName, model = models.focused): boolean {
  if (!model) return false;
  if (pins) return pinnedId(name, model) !== undefined;
  return appliesTo(diagnostics[name], diagnosed(model));
}

/**
 * The task of a diagnostic. `choices` gives the options that the user has chosen, or null to hold the run back. It is
 * about the focused model unless they name another, and no other model's result ever stands in for it.
 */
export function diagnose<Name extends DiagnosticName, K extends KindOf<Name> = KindOf<Name>>(
  name: Name,
  choices: () => Partial<OptionsOf<K>> | null = () => ({}),
  { ofModel = true, standsIn }: Pick<TaskSettings<K>, 'ofModel' | 'standsIn'> = {},
): Task<K> {
  const diagnostic: Diagnostic = diagnostics[name];
  const kind = diagnostic.kind as K;

  function subject(): AnyModel | undefined {
    const named = (choices() as { model?: string } | null)?.model;
    return named === undefined ? models.focused : models.all.find(({ id }) => id === named);
  }

  function pinned(): Run<K> | undefined {
    const model = pins && subject();
    return model && runsOf(kind).find(({ id }) => id === pinnedId(name, model));
  }

  function options(): OptionsOf<K> | null {
    const [model, chosen] = [subject(), choices()];
    if (pins || !model || !chosen || !applies(name, model)) return null;
    if (diagnostic.defaults && awaitsRanking()) return null;
    return optionsFor(diagnostic, diagnosed(model), chosen) as OptionsOf<K> | null;
  }

  const isAlike = (earlier: Run<K>['options']): boolean =>
    'model' in earlier &&
    earlier.model === subject()?.id &&
    (diagnostic.owns?.(earlier) ?? true) &&
    (standsIn?.(earlier) ?? true);

  return new Task(kind, options, { auto: diagnostic.cost === 'quick', ofModel, standsIn: isAlike, pinned });
}
