// TMVA's Category method holds one whole method for each of its cuts.
import { InputError } from '../../../contract/errors.ts';
import { type Classifier, constantClassifier, MAX_CATEGORIES } from '../../../contract/model/classifier.ts';
import { parseExpression } from '../../../expressions/parse.ts';
import { freeColumnName } from '../../../expressions/patterns.ts';
import { columnsOf } from '../../../expressions/names.ts';
import type { OutsideModel } from '../outside.ts';
import { atMost, childOf, childrenOf, type XmlElement } from './xml.ts';

/** `zero` is the margin that stands for a response of 0. */
export type TmvaMethod = OutsideModel & { zero: number };

const MISREAD =
  "Each category's trees get the variables that they were trained on. TMVA's reader may give other scores: " +
  'that of ROOT 6.40 passes them the first variables of the whole list instead.';

/** TMVA takes an event to pass where its cut comes to more than a half. */
function passing(cut = ''): string {
  try {
    parseExpression(cut);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `the cut ${cut} of one of its categories cannot be read: ${error.message.replace(/\.$/, '')}`,
    );
  }
  return `(${cut}) > 0.5`;
}

export function readCategories(
  setup: XmlElement,
  readMethod: (setup: XmlElement) => TmvaMethod,
): OutsideModel {
  if (childrenOf(childrenOf(setup, 'Transformations')[0]).length > 0)
    throw new InputError('it transforms its variables before it picks a category');
  const elements = atMost(MAX_CATEGORIES, 'categories', childrenOf(childOf(setup, 'Weights'), 'SubMethod'));
  if (elements.length === 0) throw new InputError('it has no categories');
  const methods = elements.map(readMethod);
  if (methods.some(({ target }) => target)) throw new InputError('its categories are not of two classes');
  const [{ notes, zero }] = methods;
  if (methods.some((method) => method.notes[0] !== notes[0]))
    throw new InputError(
      "its categories' methods answer on different scales, so no one score can stand for them",
    );

  const features = [...new Set(methods.flatMap((method) => method.features))];
  const formulas = new Map(methods.flatMap((method) => method.formulas).map((it) => [it.name, it]));
  const all = childrenOf(childOf(setup, 'Variables'), 'Variable').map(
    ({ attributes }) => attributes.Expression,
  );
  const isMisread = ({ attributes: { Method = '', Variables = '' } }: XmlElement): boolean =>
    Method.startsWith('BDT') && !`${all.join(':')}:`.startsWith(`${Variables}:`);
  const cases = elements.map(({ attributes }, at) => `${passing(attributes.Cut)} ? ${at + 1} : `);
  const expression = `${cases.join('')}0`;
  const name = freeColumnName('category', [...features, ...columnsOf(expression)]);
  const members = methods.map(({ classifier, features: own }): Classifier => {
    const member = { weight: 1, inputs: own.map((feature) => features.indexOf(feature)), classifier };
    return { predictor: { kind: 'ensemble', combines: 'margins', intercept: 0, members: [member] } };
  });
  return {
    features: [...features, name],
    formulas: [...formulas.values(), { name, expression }],
    sentinels: [],
    classifier: {
      predictor: {
        kind: 'categories',
        input: features.length,
        values: methods.map((_, at) => at + 1),
        members: [...members, constantClassifier([zero])],
      },
    },
    learner: 'tmva',
    settings: { categories: methods.length },
    notes: [
      ...new Set(methods.flatMap((method) => method.notes)),
      'An event goes to the first category whose cut it passes. In none, its response is 0, as in TMVA.',
      ...(elements.some(isMisread) ? [MISREAD] : []),
    ],
  };
}
