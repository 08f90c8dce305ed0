#include "kernels/svm.h"

#include "bindings/columns.h"

namespace separatrix {
namespace {

template <auto kAdd>
void checkedGaussians(std::span<const float> points, std::span<const float> coefficients, double gamma,
                      FloatColumns events, std::span<double> sums) {
  require(eventCount(events) == sums.size(), "a sum for each event");
  require(points.size() == coefficients.size() * events.size(), "a point for each coefficient");
  kAdd(points, coefficients, gamma, events, sums);
}

void checkedSolve(Fields fields, float gamma, double tolerance) {
  const WorkingSet set{fields.get<std::span<const float>>("points"), fields.get<FloatColumns>("events"),
                       fields.get<std::span<const double>>("bounds"),
                       fields.get<std::span<double>>("coefficients"),
                       fields.get<std::span<double>>("residuals")};
  const size_t size = eventCount(set.events);
  require(set.points.size() == size * set.events.size(), "a point for each event");
  require(eventCount<const double>({set.bounds, set.coefficients, set.residuals}) == size,
          "one of each an event");
  solveWorkingSet(set, gamma, tolerance);
}

const Export exported[] = {{"addGaussians", bind<checkedGaussians<addGaussians>>},
                           {"addGaussiansExactly", bind<checkedGaussians<addGaussiansExactly>>},
                           {"solveWorkingSet", bind<checkedSolve>}};

}  // namespace
}  // namespace separatrix
