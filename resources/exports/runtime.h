typedef std::vector<float> Inputs;
typedef std::vector<double> Outputs;

template <class T>
struct Table {
  const T* values;
  std::size_t size;
  Table() : values(nullptr), size(0) {}
  template <std::size_t N>
  Table(const T (&all)[N]) : values(all), size(N) {}
  T operator[](std::size_t i) const { return values[i]; }
};
typedef Table<int> Ints;
typedef Table<float> Floats;
typedef Table<double> Doubles;

constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

// By its bits, as std::isnan is always false under -ffast-math.
inline std::uint32_t magnitude(float value) {
  std::uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits & 0x7fffffffu;
}
inline bool is_missing(float value) { return magnitude(value) > 0x7f800000u; }
inline bool is_finite(float value) { return magnitude(value) < 0x7f800000u; }

inline double sigmoid(double margin) { return 1 / (1 + std::exp(-margin)); }

inline Outputs softmax(Outputs logits) {
  const double largest = *std::max_element(logits.begin(), logits.end());
  double sum = 0;
  for (double& value : logits) sum += value = std::exp(value - largest);
  for (double& value : logits) value /= sum;
  return logits;
}

inline double identity(double value) { return value; }

inline double capped(double logarithm, double cap) { return std::min(std::exp(logarithm), cap); }

inline Outputs sorted(Outputs quantiles) {
  std::sort(quantiles.begin(), quantiles.end());
  return quantiles;
}

inline double along(float value, int begin, int end, Doubles knots, Doubles heights) {
  const double held = std::min(std::max<double>(value, knots[begin]), knots[end - 1]);
  const std::size_t i = std::upper_bound(knots.values + begin, knots.values + end, held) - knots.values - 1;
  if (held == knots[i]) return heights[i];
  return heights[i] + (held - knots[i]) * ((heights[i + 1] - heights[i]) / (knots[i + 1] - knots[i]));
}

inline double squared_distance(const Inputs& x, Floats points, std::size_t point) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); i++) {
    const double gap = static_cast<double>(points[point * x.size() + i]) - x[i];
    sum += gap * gap;
  }
  return sum;
}

// Steps, each of which changes the inputs.

inline void mark_missing(Inputs& x, Ints features, Floats sentinels) {
  for (std::size_t i = 0; i < features.size; i++)
    if (x[features[i]] == sentinels[i]) x[features[i]] = kNaN;
}

inline void impute(Inputs& x, Floats fill, Ints flagged) {
  for (std::size_t i = 0; i < flagged.size; i++) x.push_back(is_finite(x[flagged[i]]) ? 0.0f : 1.0f);
  for (std::size_t i = 0; i < fill.size; i++)
    if (!is_finite(x[i])) x[i] = fill[i];
}

inline void standardise(Inputs& x, Doubles mean, Doubles factor, double limit) {
  for (std::size_t i = 0; i < x.size(); i++)
    if (!is_missing(x[i]))
      x[i] = static_cast<float>(std::min(std::max((x[i] - mean[i]) * factor[i], -limit), limit));
}

inline void gaussianise(Inputs& x, Ints starts, Doubles knots, Doubles heights) {
  for (std::size_t i = 0; i < x.size(); i++)
    if (!is_missing(x[i])) x[i] = static_cast<float>(along(x[i], starts[i], starts[i + 1], knots, heights));
}

inline void project(Inputs& x, Doubles matrix) {
  Inputs outputs(matrix.size / x.size());
  for (std::size_t row = 0; row < outputs.size(); row++) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); i++) sum += matrix[row * x.size() + i] * x[i];
    outputs[row] = static_cast<float>(sum);
  }
  x.swap(outputs);
}

inline void layer(Inputs& x, Floats weights, Floats biases) {
  std::vector<double> sums(biases.values, biases.values + biases.size);
  for (std::size_t i = 0; i < x.size(); i++)
    for (std::size_t unit = 0; unit < sums.size(); unit++)
      sums[unit] += static_cast<double>(weights[i * sums.size() + unit]) * x[i];
  x.resize(sums.size());
  for (std::size_t unit = 0; unit < sums.size(); unit++) x[unit] = static_cast<float>(sums[unit]);
}

inline void apply_relu(Inputs& x) {
  for (float& value : x) value = std::max(value, 0.0f);
}

inline void apply_silu(Inputs& x) {
  for (float& value : x) value *= (1 + std::tanh(value / 2)) / 2;
}

inline void apply_tanh(Inputs& x) {
  for (float& value : x) value = std::tanh(value);
}

// Predictors, each of which gives the log-odds of signal, a logit for each class, or values.

inline Outputs several(Outputs outputs) { return outputs; }
inline Outputs as_outputs(const Inputs& x) { return Outputs(x.begin(), x.end()); }

inline Outputs logarithms(Outputs shares) {
  for (double& share : shares) share = std::log(share);
  return shares;
}

inline double trees(const Inputs& x, double sum, bool sums_to_score, Ints roots, Ints feature,
                    Floats threshold, Ints missing_goes_low, Ints low, Doubles value) {
  for (std::size_t tree = 0; tree < roots.size; tree++) {
    int node = roots[tree];
    while (feature[node] >= 0) {
      const float input = x[feature[node]];
      node = low[node] + !(is_missing(input) ? missing_goes_low[node] != 0 : input < threshold[node]);
    }
    sum += value[node];
  }
  return sums_to_score ? std::log(sum / (1 - sum)) : sum;
}

inline double linear(const Inputs& x, double sum, Doubles coefficients) {
  for (std::size_t i = 0; i < x.size(); i++) sum += coefficients[i] * x[i];
  return sum;
}

inline double kernel(const Inputs& x, double sum, double gamma, Floats points, Floats coefficients) {
  for (std::size_t point = 0; point < coefficients.size; point++)
    sum += coefficients[point] * std::exp(-gamma * squared_distance(x, points, point));
  return sum;
}

typedef std::pair<double, std::size_t> Neighbour;

// The k nearest points, each with its vote faded by its distance.
inline std::vector<Neighbour> faded(const Inputs& x, int k, Floats points, Floats votes) {
  std::vector<Neighbour> nearest(votes.size);
  for (std::size_t point = 0; point < votes.size; point++)
    nearest[point] = std::make_pair(squared_distance(x, points, point), point);
  std::partial_sort(nearest.begin(), nearest.begin() + k, nearest.end());
  nearest.resize(k);
  const double reach = nearest.back().first;
  for (Neighbour& own : nearest) own.first = votes[own.second] * (own.first > 0 ? std::exp(-own.first / reach) : 1);
  return nearest;
}

inline double neighbours(const Inputs& x, int k, double prior, Floats points, Floats votes) {
  double signal = prior, background = prior;
  for (const Neighbour& own : faded(x, k, points, votes)) (own.first > 0 ? signal : background) += std::abs(own.first);
  return std::log(signal / background);
}

inline double neighbour_mean(const Inputs& x, int k, Floats points, Floats weights, Floats values, double intercept) {
  double total = 0, sum = 0;
  for (const Neighbour& own : faded(x, k, points, weights)) total += own.first, sum += own.first * values[own.second];
  return intercept + sum / total;
}

inline Outputs neighbour_quantiles(const Inputs& x, int k, Floats points, Floats weights, Floats values,
                                   Doubles levels, Doubles intercepts) {
  std::vector<Neighbour> nearest = faded(x, k, points, weights);
  double total = 0;
  for (const Neighbour& own : nearest) total += own.first;
  std::stable_sort(nearest.begin(), nearest.end(),
                   [&](const Neighbour& a, const Neighbour& b) { return values[a.second] < values[b.second]; });
  Outputs outputs(levels.size);
  for (std::size_t i = 0; i < levels.size; i++) {
    int place = 0;
    for (double reached = nearest[0].first; reached < levels[i] * total && place + 1 < k;) reached += nearest[++place].first;
    outputs[i] = intercepts[i] + values[nearest[place].second];
  }
  return outputs;
}

inline double neighbour_quantile(const Inputs& x, int k, Floats points, Floats weights, Floats values, double level,
                                 double intercept) {
  const double levels[] = {level}, intercepts[] = {intercept};
  return neighbour_quantiles(x, k, points, weights, values, levels, intercepts)[0];
}

inline double densities(const Inputs& x, double sum, Doubles missing, Ints starts, Doubles knots,
                        Doubles heights) {
  for (std::size_t i = 0; i < x.size(); i++)
    sum += is_missing(x[i]) ? missing[i] : along(x[i], starts[i], starts[i + 1], knots, heights);
  return sum;
}

inline double boxes(const Inputs& x, Doubles margins, Ints starts, Ints feature, Floats threshold,
                    Ints missing_goes_low, Ints passes_low) {
  std::size_t box = 0;
  for (int cut = 0; box + 1 < margins.size && cut < starts[box + 1];) {
    const float input = x[feature[cut]];
    const bool goes_low = is_missing(input) ? missing_goes_low[cut] != 0 : input < threshold[cut];
    cut = goes_low == (passes_low[cut] != 0) ? cut + 1 : starts[++box];
  }
  return margins[box];
}

// Ensembles.

inline Inputs pick(const Inputs& x, Ints positions) {
  Inputs picked(positions.size);
  for (std::size_t i = 0; i < positions.size; i++) picked[i] = x[positions[i]];
  return picked;
}

// The place of the input's value among the values, or else their number.
inline std::size_t category(const Inputs& x, int feature, Floats values) {
  std::size_t place = 0;
  while (place < values.size && x[feature] != values[place]) place++;
  return place;
}

template <class Result>
Result by_category(const Inputs& x, long long event, std::size_t place,
                   std::initializer_list<Result (*)(Inputs, long long)> members) {
  return members.begin()[place](x, event);
}

inline double combine_margins(double sum, Doubles weights, const std::vector<double>& margins) {
  for (std::size_t i = 0; i < weights.size; i++) sum += weights[i] * margins[i];
  return sum;
}

inline double combine_scores(double intercept, Doubles weights, const std::vector<double>& margins) {
  double signal = 0, background = 0;
  for (std::size_t i = 0; i < weights.size; i++) {
    signal += weights[i] * sigmoid(std::max(margins[i], -700.0));
    background += weights[i] * sigmoid(std::max(-margins[i], -700.0));
  }
  return intercept + std::log(signal / background);
}

inline Outputs combine_outputs(Doubles intercepts, Doubles weights, const std::vector<Outputs>& members) {
  Outputs sums(intercepts.values, intercepts.values + intercepts.size);
  for (std::size_t i = 0; i < weights.size; i++)
    for (std::size_t k = 0; k < sums.size(); k++) sums[k] += weights[i] * members[i][k];
  return sums;
}

inline Outputs combine_probabilities(Doubles intercepts, Doubles weights, const std::vector<Outputs>& members) {
  Outputs sums(intercepts.size, 1e-300);
  for (std::size_t i = 0; i < weights.size; i++) {
    const Outputs own = softmax(members[i]);
    for (std::size_t k = 0; k < sums.size(); k++) sums[k] += weights[i] * own[k];
  }
  for (std::size_t k = 0; k < sums.size(); k++) sums[k] = intercepts[k] + std::log(sums[k]);
  return sums;
}

inline Outputs against_rest(Doubles intercepts, Doubles weights, Outputs margins) {
  for (std::size_t k = 0; k < margins.size(); k++) {
    const double margin = intercepts[k] + weights[k] * margins[k];
    margins[k] = std::min(margin, 0.0) - std::log1p(std::exp(-std::abs(margin)));
  }
  return margins;
}
