#include "kernels/linear.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

using Doubles = std::span<const double>;

void checkedAddColumns(FloatColumns inputs, Doubles coefficients, std::span<double> sums) {
  require(eventCount(inputs) == sums.size(), "a sum for each event");
  require(coefficients.size() == inputs.size(), "a coefficient for each input");
  addColumns(inputs, coefficients, sums);
}

std::vector<double> checkedWeightedSums(FloatColumns inputs, Doubles weights) {
  require(eventCount(inputs) == weights.size(), "a weight for each event");
  return weightedSums(inputs, weights);
}

double checkedLossTerms(bool hinge, double wrongSideLimit, Fields events, Doubles margins,
                        std::span<double> gradients, std::span<float> hessians) {
  const auto weights = events.get<Doubles>("weights");
  const auto labels = events.get<std::span<const uint8_t>>("labels");
  const size_t count = eventCount<const double>({margins, weights, gradients});
  require(labels.size() == count && hessians.size() == count, "one of each an event");
  const MarginLoss loss = hinge ? MarginLoss::kSquaredHinge : MarginLoss::kLogistic;
  return findLossTerms({loss, wrongSideLimit, margins, weights, labels, gradients, hessians});
}

bool checkedFactorise(std::span<double> matrix, uint32_t size, double minPivot) {
  require(size > 0 && matrix.size() % size == 0 && matrix.size() / size >= size,
          "a square, or a wider matrix");
  return factorise(matrix, size, minPivot);
}

const Export exported[] = {{"addColumns", bind<checkedAddColumns>},
                           {"weightedSums", bind<checkedWeightedSums>},
                           {"findLossTerms", bind<checkedLossTerms>},
                           {"factorise", bind<checkedFactorise>}};

}  // namespace
}  // namespace separatrix
