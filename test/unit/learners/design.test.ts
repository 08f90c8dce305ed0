import { expect, onTestFinished, test } from 'vitest';
import { choiceOf, combinationOf, designOf } from '../../../src-main/contract/design.ts';
import { designNodes, fitDesign } from '../../../src-main/learners/fit.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { fit, gaussians } from '../../support/toy-frames.ts';

const frame = gaussians(600, 'design');
const kindsOf = ({ kind, children }) => [kind, ...(children ? kindsOf(children[0]) : [])];

test.each([
  [{}, ['learner']],
  [{ ensemble: 'none', filter: 'none', members: 3 }, ['learner']],
  [{ ensemble: 'CV', members: '3' }, ['bag', 'learner']],
  [{ filter: 'majority', ensemble: 'kfold' }, ['kfold', 'filter', 'learner']],
])('the settings %j give the nodes %j, and can be read back', (settings, kinds) => {
  const design = designOf({ learner: 'fisher', settings });
  expect(kindsOf(design)).toEqual(kinds);
  expect(choiceOf(design)).toEqual({ learner: 'fisher', settings });
});

test.each([{ ensemble: 'cv', members: 'many' }, { ensemble: 'boosted' }, { filter: 'some' }])(
  'the settings %j are refused',
  (settings) => expect(() => fit('fisher', frame, settings)).toThrow('must be'),
);

test('a new kind of node needs one entry, and then works within a stack', () => {
  const sizes = [];
  designNodes.half = ({ children: [child] }, own, rows, context) => {
    sizes.push(rows.length);
    return context.fit(child, own, rows.subarray(0, rows.length / 2), context);
  };
  onTestFinished(() => delete designNodes.half);
  const fisher = designOf({ learner: 'fisher', settings: {} });
  const stack = combinationOf('stack', [
    { design: { kind: 'half', children: [fisher] }, features: ['x0', 'x1', 'x2'] },
    { design: fisher, features: ['x2'] },
  ]);
  const { classifier } = fitDesign(stack, frame, allRows(600), { seed: 1, report() {} });
  expect(classifier.predictor.members[0].classifier).toEqual(
    fit('fisher', frame, {}, { rows: allRows(300) }).classifier,
  );
  expect(sizes).toEqual([600, 480, 480, 480, 480, 480]);
});
