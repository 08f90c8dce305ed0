// A model by categories, and one for a mass scan, each read one input besides their features.
import { sum } from 'd3-array';
import { type Analysis, chosenFeatures, type Sample } from './analysis.ts';
import { defineFormula, type Edit } from './data/edits.ts';
import type { Design } from './design.ts';
import { groupName } from './groups.ts';
import type { Recipe } from './recipe.ts';

export type Routing = Pick<Analysis, 'category' | 'parameter'>;

/** With fewer training events of a class, a category gets no model. */
export const MIN_CATEGORY_EVENTS = 10;
/** With more values than this, a column is a measurement, and names no hypotheses. */
export const MAX_HYPOTHESES = 200;

/** The features, and after them whichever of the category and the parameter's input they lack. */
export const withRouting = ({ category, parameter }: Routing, features: string[]): string[] => [
  ...new Set([...features, ...(category ? [category.column] : []), ...(parameter ? [parameter.input] : [])]),
];

/** The columns that a model is trained on, in order. */
export function modelInputs(analysis: Analysis): string[] {
  const features = chosenFeatures(analysis);
  return features.length === 0 ? [] : withRouting(analysis, features);
}

/** Puts a learner's design within the nodes that the analysis asks for. */
export function routed({ category, parameter }: Routing, { features, ...design }: Design): Design {
  const own = category?.own.map((it) => ({
    ...it,
    features: it.features && withRouting({ category: null, parameter }, it.features),
  }));
  const inner: Design = category && own ? { kind: 'category', ...category, own, children: [design] } : design;
  const outer: Design = parameter ? { kind: 'parameter', ...parameter, children: [inner] } : inner;
  return features ? { ...outer, features } : outer;
}

/** The same design with one model for all categories, on those of its features that are among `columns`. */
export function withoutCategories(design: Design, columns: string[]): Design {
  const features = design.features?.filter((name) => columns.includes(name));
  const own = design.kind === 'category' ? design.children[0] : design;
  if (own.kind === 'learner') return { ...own, features };
  return {
    ...own,
    features,
    children: own.children.map((child) => withoutCategories(child, columns)),
  } as Design;
}

type Formulas = Pick<Analysis, 'formulas'>;

export const formulaOf = ({ formulas }: Formulas, name: string): string | undefined =>
  formulas.find((formula) => formula.name === name)?.expression;

const TEXT_CASE = / == "((?:[^"\\]|\\.)*)" \? (\d+) : /gs;

/** A model's inputs are numbers, so a text's values are numbered from 1. Any other is 0. */
export function numberedTexts(operand: string, values: string[]): string {
  const cases = values.map(
    (value, at) => `${operand} == "${value.replaceAll(/["\\]/g, '\\$&')}" ? ${at + 1} : `,
  );
  return `${cases.join('')}0`;
}

/** A value as it is typed, with no more digits than a float32 has. */
export const valueText = (value: number): string => String(Number(value.toPrecision(7)));

/** What the user typed to get a column of categories, and what each of its values is called. */
export function categoryNames(
  analysis: Formulas,
  column: string,
): { title: string; of(value: number): string } {
  const expression = formulaOf(analysis, column) ?? column;
  const cases = [...expression.matchAll(TEXT_CASE)];
  const texts = cases.map(([, text]) => text.replaceAll(/\\(.)/gs, '$1'));
  const source = expression.slice(0, cases[0]?.index);
  if (texts.length === 0 || numberedTexts(source, texts) !== expression)
    return { title: expression, of: valueText };
  return { title: source, of: (value) => texts[value - 1] ?? 'other' };
}

/** The value of the parameter at which a model is measured. */
export const judgedValue = (source: Formulas & Partial<Pick<Analysis, 'parameter'>>): number =>
  Number(source.parameter ? formulaOf(source, source.parameter.input) : NaN);

/** The recipe that gives a model this value of its parameter. */
export const recipeAt = (recipe: Recipe, value: number): Recipe => ({
  ...recipe,
  formulas: recipe.formulas.map((it) =>
    it.name === recipe.parameter?.input ? { ...it, expression: String(value) } : it,
  ),
});

export const constantOf = ({ constants }: Sample, name: string): number | undefined => {
  const value = constants?.find((constant) => constant.name === name)?.value;
  return typeof value === 'number' ? value : undefined;
};

export const signalSamples = ({ samples }: Analysis): Sample[] =>
  samples.filter(({ role }) => role === 'signal');

/** Measures models at this value, and shows the signal that has it. */
export function judgeAt(analysis: Analysis, value: number): Edit {
  const { parameter, evaluation } = analysis;
  if (!parameter) return {};
  const own = signalSamples(analysis).find(
    (sample) => Math.fround(constantOf(sample, parameter.name) ?? NaN) === Math.fround(value),
  );
  return {
    ...defineFormula(analysis, parameter.input, String(value)),
    evaluation: own ? { ...evaluation, signal: groupName(own) } : evaluation,
  };
}

/** For each signal sample, the one number in which their names differ, if that is all that they differ in. */
export function numbersInNames(analysis: Analysis): number[] | null {
  const pieces = signalSamples(analysis).map((sample) => groupName(sample).split(/(\d+(?:[.p]\d+)?)/));
  const [first = []] = pieces;
  if (pieces.some(({ length }) => length !== first.length)) return null;
  const differing = [...first.keys()].filter((at) => pieces.some((own) => own[at] !== first[at]));
  // The numbers are the pieces at odd places.
  if (differing.length !== 1 || differing[0] % 2 === 0) return null;
  return pieces.map((own) => Number(own[differing[0]].replace('p', '.')));
}

/** Two classes' events are given as signal + background, and any others' in all. */
export const eventsText = (byClass: number[]): string =>
  (byClass.length === 2 ? byClass.toReversed() : [sum(byClass)])
    .map((count) => count.toLocaleString('en'))
    .join(' + ');

/** Gives each of these signal samples the number in its name, as a constant. */
export function withNumbersInNames(analysis: Analysis, name: string, lacking: Sample[]): Edit {
  const [signals, numbers] = [signalSamples(analysis), numbersInNames(analysis)];
  const samples = analysis.samples.map((sample) =>
    numbers && lacking.includes(sample)
      ? {
          ...sample,
          constants: [...(sample.constants ?? []), { name, value: numbers[signals.indexOf(sample)] }],
        }
      : sample,
  );
  return { samples };
}

export const categoryText = (column: string, value: number): string => `${column} is ${valueText(value)}`;
