#include "kernels/neighbours.h"

#include <algorithm>
#include <cmath>

#include "bindings/columns.h"

namespace separatrix {
namespace {

void checkedVotes(std::span<const float> points, std::span<const float> votes, uint32_t k,
                  FloatColumns events, std::span<double> positive, std::span<double> negative) {
  require(eventCount(events) == eventCount<double>({positive, negative}), "two sums for each event");
  require(points.size() == votes.size() * events.size(), "a point for each vote");
  require(k >= 1 && k <= votes.size(), "at least k points");
  neighbourVotes(points, votes, k, events, positive, negative);
}

void checkedValues(std::span<const float> points, std::span<const float> weights,
                   std::span<const float> values, uint32_t k, std::span<const double> levels,
                   FloatColumns events, std::vector<std::span<double>> outputs) {
  require(outputs.size() == std::max<size_t>(1, levels.size()), "an output for each level, or one");
  require(eventCount(events) == eventCount(outputs), "outputs for each event");
  require(points.size() == weights.size() * events.size() && values.size() == weights.size(),
          "a point and a value for each weight");
  require(std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); }),
          "finite values");
  require(k >= 1 && k <= weights.size(), "at least k points");
  neighbourValues(points, weights, values, k, levels, events, outputs);
}

const Export exported[] = {{"neighbourVotes", bind<checkedVotes>}, {"neighbourValues", bind<checkedValues>}};

}  // namespace
}  // namespace separatrix
