// TMVA's Fisher and LD methods. Each has an offset, and then a coefficient for each variable.
import type { Classifier } from '../../../contract/model/classifier.ts';
import { readTransformations } from './transformations.ts';
import { childOf, childrenOf, numberAt, type XmlElement } from './xml.ts';

export const LINEAR_METHODS = ['Fisher', 'LD'];

export const LINEAR_NOTES = [
  "The score is 1 / (1 + exp(−r)), where r is TMVA's response.",
  "TMVA has no missing values. Here one counts as the middle of its variable's range.",
];

export function readLinear(setup: XmlElement, variables: XmlElement[]): Classifier {
  const [intercept, ...coefficients] = childrenOf(childOf(setup, 'Weights'), 'Coefficient').map((it) =>
    numberAt(it, 'Value'),
  );
  const fill = variables.map((variable) => (numberAt(variable, 'Min') + numberAt(variable, 'Max')) / 2);
  const transformations = readTransformations(childrenOf(setup, 'Transformations')[0], variables);
  return {
    steps: [{ kind: 'impute', fill, flagged: [] }, ...transformations.flatMap((it) => it.steps())],
    predictor: { kind: 'linear', intercept, coefficients },
  };
}
