// What applying needs for a model with a parameter, or with categories.
import { extent } from 'd3-array';
import type { ScoringOptions } from '../../contract/apply.ts';
import { InputError } from '../../contract/errors.ts';
import { type Classifier, membersOf } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import { recipeAt, valueText } from '../../contract/routing.ts';
import { listed } from '../../contract/wording.ts';
import { type Frame, selectColumns } from '../../frames/frame.ts';
import { eventCategories } from '../../models/score.ts';
import { allRows, filterRows, type Rows } from '../../numerics/rows.ts';

interface Named {
  model: Model;
  name: string;
}

/** A branch's name has no room for a point or a sign, so 0.5 is 0p5 and -1 is m1. */
const inName = (value: number): string =>
  String(value).replace('.', 'p').replaceAll('-', 'm').replace('+', '');

/** A parameterised model becomes one for each value, whose score is named after it. */
export function atEachValue<T extends Named>(models: T[], { at }: ScoringOptions): T[] {
  if (at && models.every(({ model }) => !model.recipe.parameter))
    throw new InputError('The model has no parameter, so it takes no --at.');
  return models.flatMap((open) => {
    const { recipe } = open.model;
    if (!recipe.parameter) return open;
    const { name, values = [] } = recipe.parameter;
    if (at?.name !== name)
      throw new InputError(
        `The model's score depends on ${name}. Say which values to apply it at, as in --at ${name}=${values.map(valueText).slice(0, 2).join()}.`,
      );
    return [...new Set(at.values)].map((value) => ({
      ...open,
      name: `${open.name}_${inName(value)}`,
      model: { ...open.model, recipe: recipeAt(recipe, value) },
    }));
  });
}

export function extrapolationNotes({ recipe: { parameter } }: Model, { at }: ScoringOptions): string[] {
  const [low, high] = extent(parameter?.values ?? []);
  if (!at || low === undefined) return [];
  const beyond = at.values.filter((value) => Math.fround(value) < low || Math.fround(value) > high);
  const range = `The model was trained with ${at.name} from ${valueText(low)} to ${valueText(high)}`;
  return beyond.length > 0 ? [`${range}, and knows nothing of ${listed(beyond.map(String))}.`] : [];
}

/** How many of the rows are in none of the model's categories. Its members, if several have some, share them. */
export function countOutside(classifier: Classifier, frame: Frame, rows?: Rows): number {
  const { predictor } = classifier;
  if (predictor.kind === 'categories') {
    const places = eventCategories(frame, predictor);
    return filterRows(rows ?? allRows(frame.rowCount), (row) => places[row] === predictor.values.length)
      .length;
  }
  const counts = membersOf(classifier).map((member, at) =>
    countOutside(
      member,
      predictor.kind === 'ensemble' ? selectColumns(frame, predictor.members[at].inputs) : frame,
      rows,
    ),
  );
  return Math.max(0, ...counts);
}
