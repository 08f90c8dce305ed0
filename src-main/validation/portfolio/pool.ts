// The models that a search has kept, and the best ensemble of them.
import { group, least, mean, sort, sum } from 'd3-array';
import type { Design } from '../../contract/design.ts';
import type { SingleBdt, Standing } from '../../contract/runs/portfolio.ts';
import { improvement } from '../../metrics/metric.ts';
import type { Ranked } from '../../metrics/scored.ts';
import type { Bench, Fit } from './bench.ts';
import type { Plan } from './plan.ts';
import { type Ensemble, weigh, wouldHelp } from '../../learners/designs/weighing.ts';

export interface Model {
  /** Its place among those tried. */
  index: number;
  design: Design<'learner'>;
  /** One for each of the first folds. */
  fits: Fit[];
  /** These two are of the judged events. */
  margins: Float64Array;
  loss: number;
}

/** Choosing among many poor models overfits, so each learner keeps only its best few besides the members. */
const KEPT_OF_A_LEARNER = 5;
/** These keep the ensemble quick to score and to export. Its file has about 50 bytes a node. */
const MAX_MEMBERS = 8;
const MAX_NODES = 600_000;

const nodesOf = (models: Model[]): number => sum(models, ({ fits }) => sum(fits, ({ nodes }) => nodes));

/** The first trees may join however many they are. */
function admits(members: Model[], model: Model): boolean {
  const [present, added] = [nodesOf(members), nodesOf([model])];
  return members.length < MAX_MEMBERS && (present === 0 || added === 0 || present + added <= MAX_NODES);
}

export class Pool {
  ensemble: Ensemble<Model> | undefined;
  #models: Model[] = [];

  constructor(
    private readonly bench: Bench,
    /** The features of its BDTs. */
    readonly features: string[],
  ) {}

  get members(): Model[] {
    return [...(this.ensemble?.weights.keys() ?? [])];
  }

  best(learner: string): Model | undefined {
    const own = this.#models.filter(({ design }) => design.learner === learner);
    return least(own, ({ loss }) => loss);
  }

  /** Says whether that changed the ensemble or the best BDT. */
  add(model: Model): boolean {
    const { ensemble, bench } = this;
    this.#models.push(model);
    if (!ensemble || wouldHelp(bench.truth, ensemble, model.margins)) {
      const weighed = weigh(bench.truth, this.#models, admits);
      if (!ensemble || weighed.loss < ensemble.loss) this.ensemble = weighed;
    }
    const byLearner = group(this.#models, ({ design }) => design.learner);
    const best = [...byLearner.values()].flatMap((own) =>
      sort(own, ({ loss }) => loss).slice(0, KEPT_OF_A_LEARNER),
    );
    this.#models = [...new Set([...this.members, ...best])];
    return this.ensemble !== ensemble || this.best('bdt') === model;
  }

  /**
   * The member whose next fold gains most for its time, if any may have one. The mean of n fits has 1/n of their
   * variance, which counts with the square of its weight.
   */
  memberToExtend(folds: number, secondsLeft: number): Model | undefined {
    const room = MAX_NODES - nodesOf(this.members);
    const open = this.members.filter(
      ({ fits: [{ seconds, nodes }], fits }) =>
        fits.length < folds && 1.1 * seconds < secondsLeft && (nodes === 0 || nodes < room),
    );
    return least(open, (model) => {
      const { length, 0: first } = model.fits;
      return (first.seconds * length * (length + 1)) / (this.ensemble?.weights.get(model) ?? 0) ** 2;
    });
  }

  /** What it will take to score that many events with the ensemble, and to write its file. */
  finishingSeconds(events: number): number {
    const fits = this.members.flatMap((member) => member.fits);
    return events * (1e-6 + sum(fits, ({ scoringSeconds }) => scoringSeconds)) + 3e-6 * nodesOf(this.members);
  }

  standing({ folds, events }: Plan): Standing | undefined {
    if (!this.ensemble) return undefined;
    const { weights, margins } = this.ensemble;
    const ranked = this.bench.ranked(margins);
    const members = [...weights].map(([{ index, fits }, weight]) => ({
      weight,
      fits: fits.length,
      seed: index,
    }));
    return {
      design: { kind: 'blend', folds, events, members, children: this.members.map(({ design }) => design) },
      features: this.features,
      auc: this.bench.metric.estimate(ranked),
      metric: this.bench.metric.title,
      events: ranked.order.length,
      singleBdt: this.#singleBdt(ranked, folds),
    };
  }

  #singleBdt(ensemble: Ranked, folds: number): SingleBdt | null {
    const model = this.best('bdt');
    if (!model) return null;
    const ranked = this.bench.ranked(model.margins);
    // The best number of trees grows with about the root of the events.
    const trees = Math.round(
      (mean(model.fits, ({ bestRound }) => bestRound) ?? 1) / Math.sqrt(1 - 1 / folds),
    );
    return {
      // Only early stopping calibrates quantiles.
      settings: {
        ...model.design.settings,
        ...(!this.bench.truth.other?.objective.quantiles && { trees, patience: 0 }),
      },
      metric: this.bench.metric.title,
      auc: this.bench.metric.value(ranked),
      cost: improvement(this.bench.metric, ensemble, ranked),
    };
  }
}
