#include "kernels/elementwise.h"

#include <algorithm>

#include "bindings/binding.h"

namespace separatrix {
namespace {

void checkedStandardise(std::span<float> values, double mean, double factor, double limit) {
  require(limit >= 0, "a limit from 0 up");
  standardise(values, mean, factor, limit);
}

void checkedInterpolate(std::span<float> values, std::span<const double> x, std::span<const double> y) {
  require(!x.empty() && x.size() == y.size(), "a y for each x");
  require(std::all_of(x.begin(), x.end(), [](double knot) { return std::isfinite(knot); }), "finite x");
  require(std::is_sorted(x.begin(), x.end()), "x to rise");
  interpolate(values, x, y);
}

const Export exported[] = {{"fillMissing", bind<fillMissing>},
                           {"markFinite", bind<markFinite>},
                           {"square", bind<square>},
                           {"standardise", bind<checkedStandardise>},
                           {"interpolate", bind<checkedInterpolate>}};

}  // namespace
}  // namespace separatrix
