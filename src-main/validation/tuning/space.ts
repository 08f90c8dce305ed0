import { range } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import { type Axis, declaredSpace } from '../../contract/runs/tune.ts';
import {
  findSetting,
  parseSetting,
  type Setting,
  type SettingDeclarations,
  type SettingValue,
  type SettingValues,
} from '../../contract/settings.ts';
import { choiceOf, type Design, designOf, findNode, flattened } from '../../contract/design.ts';
import { flatSchema } from '../../contract/flat.ts';
import { findLearner } from '../../learners/index.ts';

const MAX_GRID_POINTS = 10_000;

/** One setting's values, laid along [0, 1], so that every search works in the unit cube. */
export interface Dimension {
  name: string;
  valueAt(position: number): SettingValue;
  /** For a list of values, how many it has. */
  count?: number;
}

export type Space = Dimension[];

function listDimension(name: string, setting: Setting, given: readonly SettingValue[]): Dimension {
  const values = given.map((value) => parseSetting(name, setting, value));
  const count = values.length;
  return { name, count, valueAt: (position) => values[Math.min(Math.floor(position * count), count - 1)] };
}

function declaredAxis(name: string, setting: Setting): Axis {
  if (setting.type === 'choice') return { values: [...setting.choices] };
  if (setting.type === 'switch') return { values: [false, true] };
  if ('search' in setting && setting.search) return setting.search;
  throw new InputError(`${name} has no default range. Give the values to try.`);
}

export function dimensionOf(declarations: SettingDeclarations, name: string, given?: Axis): Dimension {
  const setting = findSetting(declarations, name);
  const axis = given ?? declaredAxis(name, setting);
  if ('values' in axis) return listDimension(name, setting, axis.values);
  if (setting.type !== 'number' && setting.type !== 'integer') {
    throw new InputError(`${name} is not one number, so give a list of values for it and not a range.`);
  }
  const [low, high] = [axis.low, axis.high].map((end) => parseSetting(name, setting, end) as number);
  const scale =
    axis.scale ?? (low > 0 ? (setting.search?.scale ?? (high >= 100 * low ? 'log' : 'linear')) : 'linear');
  if (low >= high)
    throw new InputError(`The range of ${name} must rise, but it runs from ${low} to ${high}.`);
  if (scale === 'log' && low <= 0) throw new InputError(`A log range of ${name} must start above 0.`);
  return {
    name,
    valueAt: (position) => {
      const value = scale === 'log' ? low * (high / low) ** position : low + (high - low) * position;
      // Three digits read well, and no learner can tell the difference.
      const rounded = setting.type === 'integer' ? Math.round(value) : Number(value.toPrecision(3));
      return Math.min(Math.max(rounded, low), high);
    },
  };
}

/** The given axes, or else those of the settings that declare a search range. */
export function spaceOf(
  declarations: SettingDeclarations,
  over: Record<string, Axis>,
  isGrid: boolean,
): Space {
  const names = Object.keys(Object.keys(over).length > 0 ? over : declaredSpace(declarations, isGrid));
  if (names.length === 0)
    throw new InputError('This learner has no setting with a range to search. Name one to try.');
  return names.map((name) => dimensionOf(declarations, name, over[name]));
}

export function settingsAt(space: Space, point: readonly number[]): SettingValues {
  return Object.fromEntries(space.map(({ name, valueAt }, axis) => [name, valueAt(point[axis])]));
}

/** A list's values, or up to `steps` distinct ones from end to end of a range. */
export function stepsAlong({ count, valueAt }: Dimension, steps: number): SettingValue[] {
  const positions = count
    ? range(count).map((step) => (step + 0.5) / count)
    : range(steps).map((step) => step / (steps - 1));
  return [...new Map(positions.map(valueAt).map((value) => [String(value), value])).values()];
}

/** Every combination. The ranges share what the lists leave of `trials`. */
export function gridOf(space: Space, trials: number): SettingValues[] {
  const listed = space.reduce((product, { count = 1 }) => product * count, 1);
  const ranges = space.filter(({ count }) => count === undefined).length;
  const steps = Math.max(2, Math.floor((trials / listed) ** (1 / ranges) + 1e-9));
  const axes = space.map((dimension) => stepsAlong(dimension, steps));
  const size = axes.reduce((product, values) => product * values.length, 1);
  if (size > MAX_GRID_POINTS) {
    throw new InputError(
      `That grid has ${size} points, over the limit of ${MAX_GRID_POINTS}. Try a Bayesian search.`,
    );
  }
  return axes.reduce<SettingValues[]>(
    (points, values, axis) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [space[axis].name]: value }))),
    [{}],
  );
}

/** Whoever varies the number of trees means exactly that many, so early stopping is off unless they set it. */
export function withFixedRounds(design: Design, varied: SettingValues): SettingValues {
  const { learner, settings } = choiceOf(design);
  const stopsByDefault =
    'patience' in findLearner(learner).settings && !('patience' in { ...settings, ...varied });
  return 'trees' in varied && stopsByDefault ? { ...varied, patience: 0 } : varied;
}

export function variantOf(design: Design, varied: SettingValues): Design {
  if (design.kind === 'category' || design.kind === 'parameter')
    return { ...design, children: [variantOf(design.children[0], varied)] };
  const flat = findNode(design, 'flat');
  if (flat) return flattened(flatSchema.parse(flat), variantOf(flat.children[0], varied));
  const { learner, settings } = choiceOf(design);
  return designOf({ learner, settings: { ...settings, ...varied } });
}
