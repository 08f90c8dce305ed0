#include "kernels/elementwise.h"

#include <algorithm>

#include "bindings/binding.h"

namespace separatrix {
namespace {

void checkedInterpolate(std::span<float> values, std::span<const double> x, std::span<const double> y) {
  require(!x.empty() && x.size() == y.size(), "a y for each x");
  require(std::all_of(x.begin(), x.end(), [](double knot) { return std::isfinite(knot); }), "finite x");
  interpolate(values, x, y);
}

const Export exported[] = {{"fillMissing", bind<fillMissing>},
                           {"markFinite", bind<markFinite>},
                           {"square", bind<square>},
                           {"standardise", bind<standardise>},
                           {"interpolate", bind<checkedInterpolate>}};

}  // namespace
}  // namespace separatrix
