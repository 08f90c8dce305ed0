import { type Analysis, eventsPart, sourcesOf } from '../contract/analysis.ts';
import { choiceOf, isCombination } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import type { RunName } from '../contract/runs/index.ts';
import { columnsRead, designIn, type RunRequest, withDesignRead } from '../contract/runs/kind.ts';
import { appliedReweighting } from '../contract/runs/reweight.ts';
import { withIngredients } from '../inspection/particles/ingredients.ts';
import { Events } from '../selection/events.ts';
import { digest } from '../store/cache.ts';
import { originOf } from '../io/parquet/parts.ts';
import { membersOf } from '../store/joined.ts';
import type { DataService } from './data/service.ts';
import { basesOf, kinds, type Plan, requireModel, type RunRecord } from './run-record.ts';
import { getOrInsert } from '../numerics/memo.ts';

/** The answer is undefined where an analysis cannot be asked, as when it has lost a column. */
export function unlessRefused<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

const holds = (condition: () => boolean): boolean => unlessRefused(condition) ?? false;

const hash = (value: unknown): string => digest(value).slice(0, 20);

const partHashes = new WeakMap<object, string>();

/** An analysis is never changed in place, so each of its parts need be hashed only once. */
function keyOf(part: unknown): unknown {
  return part instanceof Object ? getOrInsert(partHashes, part, () => hash(part)) : part;
}

/**
 * A planner works out what a run would be asked to do on one analysis and one state of the files. It remembers its answers,
 * as hundreds of runs on thousands of columns are checked after every edit, and most share their events.
 */
export class RunPlanner {
  readonly #events = new Map<string, string>();
  readonly #fingerprints = new WeakMap<Analysis['samples'], string>();
  readonly #stale = new WeakMap<RunRecord, boolean>();

  constructor(
    private readonly today: Analysis,
    private readonly data: DataService,
    private readonly record: (id: string) => RunRecord,
  ) {}

  plan(name: RunName, options: unknown): Plan {
    const kind = kinds[name];
    const basisId = kind.basis?.(options);
    const basis = basisId === undefined ? [] : [requireModel(this.record(basisId))];
    const given = basis.length > 0 ? this.analysisFor(basis[0]) : this.today;
    const adjusted = kind.adjust?.(given, options) ?? given;
    if (adjusted.target?.kind === 'values' && !kind.targets?.includes('regression'))
      throw new InputError(
        `${kind.title} needs signal and background, so it does not apply to a regression.`,
      );
    const used = (kind.uses?.(options) ?? []).map(this.record);
    if (kind.makesModel !== 'read') used.forEach(requireModel);
    if (used.some((run) => run.request.parts.length > 0 && run.sources !== this.#sourcesOf(run.analysis))) {
      throw new InputError(
        "This model's files have been read afresh since it was trained. Train it again to study it.",
      );
    }
    const bases = (used.length > 0 ? used : basis).map((run) => run.request);
    const asked = withDesignRead(kind.request(adjusted, options, bases));
    const { analysis, request } = asked.constructs
      ? withIngredients(new Events(this.data.store, adjusted), asked)
      : { analysis: adjusted, request: asked };
    const plan = { version: kind.version, analysis, request, used, sources: this.#sourcesOf(analysis) };
    const key = this.#hash(name, plan);
    return { ...plan, key, id: key };
  }

  /**
   * The hash of what a run was asked, with its events as this program identifies them. A saved hash would not do, as a
   * newer program may spell the same events otherwise.
   */
  hashOf(run: RunRecord): string {
    if (run.key === undefined && run.sources === this.#sourcesOf(run.analysis))
      run.key = unlessRefused(() => this.#hash(run.kind, run));
    return run.key ?? run.id;
  }

  /** A model is studied with today's spectators and rivals, and with today's formulas for as long as its own events are unchanged. */
  analysisFor({ analysis: then, request }: RunRecord): Analysis {
    const events = (analysis: Analysis): string => this.#identifyEvents(analysis, request);
    const design = designIn(request);
    const own = holds(() => events(this.today) === events(then)) ? this.today : then;
    const has = (name: string): boolean =>
      holds(() => new Events(this.data.store, own).schema.columns.has(name));
    return {
      ...own,
      spectators: this.today.spectators.filter(has),
      rivals: this.today.rivals.filter(has),
      features: request.columns,
      chosen: null,
      learner: design && !isCombination(design) ? choiceOf(design).learner : then.learner,
      settings: then.settings,
      flat: then.flat,
      category: then.category,
      parameter: then.parameter,
      target: then.target,
      evaluation: this.today.evaluation,
      captions: this.today.captions,
      figures: this.today.figures,
    };
  }

  /** Whether two trainings differ at most in the weights of their discriminants, and so give the same model. */
  sharesFit(plan: Plan, run: RunRecord): boolean {
    const hashOf = (own: Omit<Plan, 'id'>): string =>
      this.#hash('train', {
        ...own,
        analysis: { ...own.analysis, target: { kind: 'classes', weights: {} } },
      });
    const areClasses = [plan, run].every(({ analysis }) => analysis.target?.kind === 'classes');
    return (
      areClasses &&
      run.kind === 'train' &&
      run.sources === plan.sources &&
      holds(() => hashOf(plan) === hashOf(run))
    );
  }

  isStale(run: RunRecord): boolean {
    const isRepeated = (): boolean => this.plan(run.kind, run.options).key === this.hashOf(run);
    return getOrInsert(
      this.#stale,
      run,
      () => basesOf(run).some((id) => this.isStale(this.record(id))) || !holds(isRepeated),
    );
  }

  #hash(kind: RunName, { version, analysis, request, used }: Omit<Plan, 'id'>): string {
    const { input, parts, weights = {} } = request;
    const events = this.#identifyEvents(analysis, request);
    return hash([
      kind,
      version,
      input,
      parts,
      columnsRead(request),
      events,
      used.map(({ id }) => id),
      weights,
      ...this.data.identifyExtras(analysis, request),
    ]);
  }

  #sourcesOf(analysis: Analysis): string {
    const { catalogue } = this.data.store;
    return getOrInsert(this.#fingerprints, analysis.samples, () =>
      JSON.stringify(
        sourcesOf(analysis)
          .flatMap((source) => membersOf(catalogue.table(source)))
          .map((table) => originOf(table).fingerprint),
      ),
    );
  }

  /** Unlabelled samples count only for a request that reads them, so adding data leaves models fresh. */
  #identifyEvents(analysis: Analysis, request: RunRequest<unknown>): string {
    const [parts, columns] = [request.parts, columnsRead(request)];
    if (parts.length === 0) return '';
    const readsData =
      parts.includes('data') || parts.includes('all') || appliedReweighting(analysis) !== null;
    const key = [readsData, analysis.seed, columns, ...Object.values(eventsPart(analysis))].map(keyOf);
    return getOrInsert(this.#events, JSON.stringify(key), () => {
      const samples = analysis.samples.filter(({ role }) => readsData || role !== 'data');
      const places = samples.map((sample) => analysis.samples.indexOf(sample));
      return JSON.stringify([analysis.seed, places, this.data.identify({ ...analysis, samples }, columns)]);
    });
  }
}
