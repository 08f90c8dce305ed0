#include "kernels/matrix.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

void checkedCrossProducts(FloatColumns left, FloatColumns right,
                          std::optional<std::span<const float>> weights, std::span<double> sums) {
  const size_t events = eventCount(left);
  require(right.empty() || eventCount(right) == events, "the same events on both sides");
  require(!weights || weights->size() == events, "a weight for each event");
  require(sums.size() == left.size() * (right.empty() ? left : right).size(), "a sum for each pair");
  crossProducts(left, right, weights.value_or(std::span<const float>()), sums);
}

void checkedProject(std::span<const double> matrix, FloatColumns inputs,
                    std::vector<std::span<float>> outputs) {
  require(eventCount(inputs) == eventCount(outputs), "an output for each event");
  require(matrix.size() == inputs.size() * outputs.size(), "a row of the matrix for each output");
  project(matrix, inputs, outputs);
}

const Export exported[] = {{"crossProducts", bind<checkedCrossProducts>}, {"project", bind<checkedProject>}};

}  // namespace
}  // namespace separatrix
