// What an export answers: a score, a probability for each class, a value, or its quantiles.
import type { Model } from '../../contract/model/file.ts';
import { capOf, outputCountOf, outputNames } from '../../contract/target.ts';
import { probabilities, uncrossed } from '../../models/link.ts';
import { factorOf, scoreOf } from '../../statistics/scores.ts';

/** What comes before and after each link. The runtimes of C++ and Python have a routine of its name. */
export const LINK_WORDS = {
  sigmoid: { margin: 'log-odds of signal', answer: 'signal score' },
  softmax: { margin: 'logit of each class', answer: 'probability of each class' },
  identity: { margin: 'predicted value', answer: 'predicted value' },
  capped: { margin: 'logarithm of the factor before its cap', answer: 'factor' },
  sorted: { margin: 'quantiles before they are sorted', answer: 'rising quantiles' },
};
export type Link = keyof typeof LINK_WORDS;

export function linkOf({ target }: Model): Link {
  if (capOf(target)) return 'capped';
  const isSingle = outputCountOf(target) === 1;
  if (target?.kind === 'values') return isSingle ? 'identity' : 'sorted';
  return isSingle ? 'sigmoid' : 'softmax';
}

/** The call of the link's routine on this code, alike in C++ and Python. */
export const linkCall = (model: Model, outputs: string): string =>
  `${linkOf(model)}(${[outputs, ...(capOf(model.target) ? [capOf(model.target)?.toExponential()] : [])].join(', ')})`;

export const predictsValue = ({ target }: Model): boolean => target?.kind === 'values';

/** It has a name for each output, or none if there is only one. */
export const answerNames = ({ target }: Model): string[] =>
  target && outputCountOf(target) > 1 ? outputNames(target) : [];

/** Both have a column for each output. */
export function answersOf(model: Model, outputs: Float64Array[]): Float64Array[] {
  const cap = capOf(model.target);
  if (cap) return [outputs[0].map((margin) => factorOf(margin, cap))];
  if (predictsValue(model)) return uncrossed(outputs);
  return outputs.length > 1 ? probabilities(outputs) : [outputs[0].map(scoreOf)];
}
