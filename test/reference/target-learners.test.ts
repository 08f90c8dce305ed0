// Learners whose answer is defined exactly are held to scikit-learn's, on several classes and on a value.
import { max, mean } from 'd3-array';
import { expect, test } from 'vitest';
import { truthsOf } from '../../src-main/learners/objectives/objective.ts';
import { probabilities } from '../../src-main/models/link.ts';
import { outputs } from '../../src-main/models/score.ts';
import { hasPeers, python } from '../support/peers.ts';
import { fitTarget, noisyValues, threeClasses } from '../support/target-toys.ts';
import { changeColumn } from '../support/toy-frames.ts';

const QUANTILE =
  'from sklearn.linear_model import QuantileRegressor as Q\nfound = [Q(quantile=q, alpha=0).fit(x, y).predict(fresh) for q in (0.16, 0.5, 0.84)]';
const classes = (module, peer) =>
  `from sklearn import ${module}\nfound = ${module}.${peer}.fit(x, y).predict_proba(fresh).T`;
const value = (module, peer) =>
  `from sklearn import ${module}\nfound = [${module}.${peer}.fit(x, y).predict(fresh)]`;
const FADING = 'lambda d: np.exp(-(d / d[:, -1:]) ** 2)';

/** Our trees cut between bins, so they are exact only where each value has its own. */
const coarseValues = (events, seed?) =>
  [0, 1].reduce(
    (frame, index) => changeColumn(frame, index, (own) => Math.round(4 * own)),
    noisyValues(events, seed),
  );

// The pinball loss is flat near its least, so its quantiles are held less closely.
const cases = [
  [
    'logistic',
    'softmax regression',
    threeClasses,
    {},
    classes('linear_model', 'LogisticRegression(tol=1e-8)'),
    max,
    2e-3,
  ],
  [
    'fisher',
    'linear discriminant analysis',
    threeClasses,
    {},
    classes('discriminant_analysis', "LinearDiscriminantAnalysis(solver='lsqr')"),
    max,
    1e-3,
  ],
  ['fisher', 'least squares', noisyValues, {}, value('linear_model', 'LinearRegression()'), max, 1e-3],
  ['fisher', 'quantile regression', noisyValues, { loss: 'quantile' }, QUANTILE, mean, 0.01],
  [
    'knn',
    'the faded mean of neighbours',
    noisyValues,
    { scaling: 'standardise' },
    value('neighbors', `KNeighborsRegressor(40, weights=${FADING})`),
    mean,
    1e-4,
  ],
  [
    'tree',
    'a regression tree',
    coarseValues,
    { depth: 3 },
    value('tree', 'DecisionTreeRegressor(max_depth=3, min_samples_leaf=10)'),
    max,
    1e-5,
  ],
];
const plain = (frame) => frame.columns.map((column) => [...column.values()]);
const theirs =
  hasPeers &&
  python(
    `import numpy as np
answer = []
for code, x, y, fresh in given:
    x, fresh = np.array(x).T, np.array(fresh).T
    x, fresh = [(own - x.mean(0)) / x.std(0) for own in (x, fresh)]
    exec(code)
    answer.append(np.ravel(found).tolist())`,
    cases.map(([, , toy, , code]) => [code, plain(toy(1500)), [...truthsOf(toy(1500))], plain(toy(500, 2))]),
  );

test.skipIf(!hasPeers).each(cases.map((own, at) => [...own, at]))(
  '%s is %s',
  (learner, _, toy, settings, __, summary, bound, at) => {
    const found = outputs(fitTarget(learner, toy(1500), settings), toy(500, 2));
    const ours = (toy === threeClasses ? probabilities(found) : found).flatMap((own) => [...own]);
    expect(ours).toHaveLength(theirs[at].length);
    expect(summary(ours, (own, place) => Math.abs(own - theirs[at][place]))).toBeLessThan(bound);
  },
);
