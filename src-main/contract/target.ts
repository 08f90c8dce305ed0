// What is learned: signal against background, several classes, or a value.
import { z } from 'zod';
import type { Analysis } from './analysis.ts';
import { type Design, learnersOf } from './design.ts';
import { InputError } from './errors.ts';
import { groupName } from './groups.ts';
import type { MetricDescription } from './performance.ts';
import type { Method, SettingValues, TargetKind } from './settings.ts';

export type { TargetKind };

export const TARGET_WORDS: Record<TargetKind, string> = {
  binary: 'two classes',
  multiclass: 'several classes',
  regression: 'a regression',
};

/** A model and its plots grow with the square of this. */
export const MAX_CLASSES = 30;

type Targeted = Pick<Analysis, 'target' | 'label' | 'samples'>;

export interface NamedClass {
  name: string;
  /** Its side of the discriminant. */
  isSignal: boolean;
}

const byValue = (a: NamedClass, b: NamedClass): number =>
  a.name.localeCompare(b.name, 'en', { numeric: true });

/** The classes of a multiclass analysis. Of just two, the background comes first, as in any other analysis. */
export function namedClasses({ target, label, samples }: Targeted): NamedClass[] {
  if (target?.kind !== 'classes') return [];
  const values =
    label && samples.some(({ role }) => role === 'labelled')
      ? [...label.signal, ...label.background].map((name) => ({
          name,
          isSignal: label.signal.includes(name),
        }))
      : [];
  const groups = samples
    .filter(({ role }) => role === 'signal' || role === 'background')
    .map((sample) => ({ name: groupName(sample), isSignal: sample.role === 'signal' }));
  const classes = [...new Map([...values.sort(byValue), ...groups].map((own) => [own.name, own])).values()];
  return classes.length === 2 ? classes.sort((a, b) => Number(a.isSignal) - Number(b.isSignal)) : classes;
}

export function targetKindOf(analysis: Targeted): TargetKind {
  if (analysis.target?.kind === 'values') return 'regression';
  return namedClasses(analysis).length > 2 ? 'multiclass' : 'binary';
}

/** The column that a regression learns, or null. */
export const targetColumn = ({ target }: Pick<Analysis, 'target'>): string | null =>
  target?.kind === 'values' ? target.column : null;

/** The class weights that were set by hand, or undefined if there are none. */
export const typedClassWeights = ({
  target,
}: Pick<Analysis, 'target'>): Record<string, number> | undefined =>
  target?.kind === 'classes' && Object.keys(target.weights).length > 0 ? target.weights : undefined;

const classWeights = z.array(z.number().min(0));

export const discriminantSchema = z.object({ signal: classWeights, background: classWeights });
/** Each side has a weight for every class. The margin is the log of the ratio of their weighted sums of probabilities. */
export type Discriminant = z.infer<typeof discriminantSchema>;

export const modelTargetSchema = z.discriminatedUnion('kind', [
  /** The outputs are a logit for each class. Two classes have one output, which is the log-odds of the second. */
  z.object({ kind: z.literal('classes'), names: z.array(z.string()).min(2) }),
  /** The one output is the value. With `quantiles` there is one for each, and an event's are sorted so that none cross. */
  z.object({
    kind: z.literal('values'),
    expression: z.string(),
    /** A reweighter has this. Its value is the exponential of its output, and at most this. */
    cap: z.number().positive().optional(),
    quantiles: z
      .array(z.number().gt(0).lt(1))
      .refine((own) => own.includes(0.5) && own.every((it, at) => !(it <= own[at - 1])), {
        error: 'expected rising quantiles with 0.5 among them',
      })
      .optional(),
  }),
]);
/** What a model's outputs mean, if they are not the log-odds of signal. */
export type ModelTarget = z.infer<typeof modelTargetSchema>;

/** The largest factor of a reweighter, and undefined for any other model. */
export const capOf = (target?: ModelTarget): number | undefined =>
  target?.kind === 'values' ? target.cap : undefined;

export function refuseReweighter(target: ModelTarget | undefined, path: string): void {
  if (capOf(target))
    throw new InputError(
      `${path} is a reweighter, which has nothing to be measured against. Use it with apply.`,
    );
}

export function outputCountOf(target?: ModelTarget): number {
  if (target?.kind === 'values') return target.quantiles?.length ?? 1;
  return target && target.names.length > 2 ? target.names.length : 1;
}

export const DEFAULT_QUANTILES = [0.16, 0.5, 0.84];

/** They rise, and the median is always among them, as it is the prediction. */
export const withMedian = (quantiles: number[]): number[] =>
  [...new Set([...quantiles, 0.5])].sort((a, b) => a - b);

/** The quantiles that a design predicts, if it has that loss. */
export function quantilesOf(design: Design): number[] | undefined {
  const [first, ...others] = learnersOf(design).map(
    ({ settings: { loss, quantiles = DEFAULT_QUANTILES } }) =>
      String(loss).toLowerCase() === 'quantile'
        ? withMedian(String(quantiles).split(',').map(Number))
        : undefined,
  );
  if (others.every((own) => String(own) === String(first))) return first;
  throw new InputError('Models can be combined only if all predict the same quantiles, or none does.');
}

/** 0.16 is q16, and 0.025 is q2_5. */
export const quantileName = (quantile: number): string =>
  `q${String(Number((100 * quantile).toPrecision(10))).replace('.', '_')}`;

/** What ends the name of each class's score or each quantile's prediction, wherever they are written. */
export function outputNames(target: ModelTarget): string[] {
  if (target.kind === 'values') return target.quantiles?.map(quantileName) ?? [];
  const plain = target.names.map((name) =>
    name
      .replaceAll(/^-|-$/g, 'm')
      .replaceAll('+', 'p')
      .replaceAll(/[^\p{L}\p{N}]+/gu, '_'),
  );
  return plain.map((name, at) => (plain.indexOf(name) === plain.lastIndexOf(name) ? name : `${name}_${at}`));
}

/** What judges models of each target, unless another metric is named. */
export const MAIN_METRICS: Record<TargetKind, MetricDescription> = {
  binary: { name: 'auc', title: 'AUC', direction: 1 },
  multiclass: { name: 'log-loss', title: 'Log-loss', direction: -1 },
  regression: { name: 'rmse', title: 'RMSE', direction: -1 },
};

export const mainMetric = (analysis: Targeted): MetricDescription => MAIN_METRICS[targetKindOf(analysis)];

/** A metric that names no targets judges a score, which several classes have too. */
export const judges = ({ targets }: MetricDescription, kind: TargetKind): boolean =>
  targets?.includes(kind) ?? kind !== 'regression';

export const learns = ({ targets = ['binary'] }: Pick<Method, 'targets'>, kind: TargetKind): boolean =>
  targets.includes(kind);

/** "AUC lost", or "RMSE added". */
export const worseningTitle = ({ title, direction }: MetricDescription): string =>
  `${title} ${direction > 0 ? 'lost' : 'added'}`;

/** "an AUC", or "a log-loss". */
export const withArticle = ({ title }: MetricDescription): string =>
  /^[A-Z]{2}/.test(title) ? `an ${title}` : `a ${title.toLowerCase()}`;

/** Those of a learner's settings that say what a regression predicts. */
export const lossIn = (settings: SettingValues): SettingValues =>
  Object.fromEntries(Object.entries(settings).filter(([name]) => name === 'loss' || name === 'quantiles'));

/** "4 classes", or the target's formula. */
export function learnedText(analysis: Analysis): string {
  const column = targetColumn(analysis);
  if (column === null) return `${namedClasses(analysis).length} classes`;
  return analysis.formulas.find(({ name }) => name === column)?.expression ?? column;
}

/** "1 × b against 0.2 × c + 0.8 × light". */
export const discriminantText = ({ signal, background }: Discriminant, names: string[]): string =>
  [signal, background]
    .map((side) =>
      side
        .flatMap((weight, label) => (weight > 0 ? `${Number(weight.toPrecision(3))} × ${names[label]}` : []))
        .join(' + '),
    )
    .join(' against ');
