// One event at a time, in doubles, written from docs/development/model-file.md alone.
const floats = (text) => [...new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer)];
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const dot = (a, b) => total(a.map((value, index) => value * b[index]));
const sigmoid = (margin) => 1 / (1 + Math.exp(-margin));

function along({ x, y }, value) {
  if (Number.isNaN(value)) return NaN;
  const above = x.findIndex((knot) => knot > value);
  if (above <= 0) return y.at(above);
  return y[above - 1] + ((value - x[above - 1]) * (y[above] - y[above - 1])) / (x[above] - x[above - 1]);
}

const steps = {
  impute: ({ fill, flagged }, x) => [
    ...x.map((value, index) => (Number.isFinite(value) ? value : fill[index])),
    ...flagged.map((index) => Number(!Number.isFinite(x[index]))),
  ],
  standardise: ({ mean, factor }, x) =>
    x.map((value, index) => Math.min(Math.max((value - mean[index]) * factor[index], -1000), 1000)),
  gaussianise: ({ curves }, x) => x.map((value, index) => along(curves[index], value)),
  project: ({ matrix }, x) => matrix.map((row) => dot(row, x)),
};

function squaredDistances(points, x) {
  const all = floats(points);
  return Array.from({ length: all.length / x.length }, (_, point) =>
    total(x.map((value, index) => (value - all[point * x.length + index]) ** 2)),
  );
}

const predictors = {
  linear: ({ intercept, coefficients }, x) => intercept + dot(coefficients, x),
  network: ({ layers, activation }, x) =>
    layers.reduce((inputs, layer, index) => {
      const [weights, biases] = [floats(layer.weights), floats(layer.biases)];
      const sums = biases.map(
        (bias, unit) =>
          bias + total(inputs.map((value, input) => value * weights[input * biases.length + unit])),
      );
      return index === layers.length - 1
        ? sums
        : sums.map(
            (sum) =>
              ({ relu: Math.max(sum, 0), tanh: Math.tanh(sum), silu: sum / (1 + Math.exp(-sum)) })[
                activation
              ],
          );
    }, x)[0],
  kernel: ({ intercept, gamma, points, coefficients }, x) =>
    intercept +
    dot(
      floats(coefficients),
      squaredDistances(points, x).map((square) => Math.exp(-gamma * square)),
    ),
  neighbours({ k, prior, points, votes }, x) {
    const all = floats(votes);
    const nearest = squaredDistances(points, x)
      .map((square, point) => ({ square, vote: all[point] }))
      .sort((a, b) => a.square - b.square)
      .slice(0, k);
    const faded = nearest.map(
      ({ square, vote }) => vote * (square > 0 ? Math.exp(-square / nearest.at(-1).square) : 1),
    );
    return Math.log(
      (prior + total(faded.filter((vote) => vote > 0))) / (prior - total(faded.filter((vote) => vote < 0))),
    );
  },
  densities: ({ intercept, ratios }, x) =>
    intercept +
    total(
      ratios.map(({ curve, missing }, index) => (Number.isNaN(x[index]) ? missing : along(curve, x[index]))),
    ),
  boxes({ boxes, outside }, x) {
    const passes = ({ feature, low, high, missingPasses }) =>
      Number.isNaN(x[feature])
        ? missingPasses
        : x[feature] >= (low ?? -Infinity) && (high === null || x[feature] < high);
    return boxes.find(({ windows }) => windows.every(passes))?.margin ?? outside;
  },
  ensemble({ combines, intercept, members }, x, id) {
    const weights = members.map(({ weight }) => weight);
    const own = members.map(({ inputs, classifier }) =>
      slowMargin(
        classifier,
        inputs.map((input) => x[input]),
        id,
      ),
    );
    if (combines === 'margins') return intercept + dot(weights, own);
    return (
      intercept +
      Math.log(
        dot(weights, own.map(sigmoid)) /
          dot(
            weights,
            own.map((margin) => sigmoid(-margin)),
          ),
      )
    );
  },
  folds({ members }, x, id) {
    const count = BigInt(members.length);
    return slowMargin(members[Number(((id % count) + count) % count)], x, id);
  },
};

export function slowMargin(classifier, features, id) {
  const inputs = (classifier.steps ?? []).reduce(
    (x, step) => steps[step.kind](step, x).map(Math.fround),
    features,
  );
  return predictors[classifier.predictor.kind](classifier.predictor, inputs, id);
}
