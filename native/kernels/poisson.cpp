#include "kernels/poisson.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace separatrix {
namespace {

constexpr uint32_t kPlaces = 1 << 15;
// A draw must fit an int32.
constexpr double kMaxEvents = 1e9;

}  // namespace

CellResampler::CellResampler(size_t resamples, uint32_t seed) : resamples_(resamples) {
  Random random(seed);
  for (size_t i = 0; i < kPlaces + resamples; i++) {
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    const double turn = random.uniform();
    uniform_.push_back(static_cast<float>(turn));
    normal_.push_back(static_cast<float>(radius * std::cos(2 * std::numbers::pi * turn)));
  }
}

void CellResampler::add(float* drawn, double sum, double squares, uint32_t hash) const {
  const double size = std::abs(sum);
  if (!(size > 0 && squares > 0)) return;
  const double typical = std::max(squares / size, size / kMaxEvents), mean = size / typical;
  const auto unit = static_cast<float>(std::copysign(typical, sum));
  const size_t place = hashBelow(hash, kPlaces), count = resamples_;
  if (mean >= 12) {
    // From here the Cornish-Fisher expansion has Poisson's distribution to a part in a thousand.
    const float* normal = &normal_[place];
    const auto centre = static_cast<float>(mean + 0.5 - 1.0 / 6), width = static_cast<float>(std::sqrt(mean));
    for (size_t i = 0; i < count; i++) {
      drawn[i] +=
          unit * static_cast<float>(static_cast<int32_t>(centre + normal[i] * (width + normal[i] / 6)));
    }
    return;
  }
  const float* uniform = &uniform_[place];
  double chance = std::exp(-mean);
  for (double k = 1, atMost = chance; atMost < 1 - 1e-5; chance *= mean / k++, atMost += chance) {
    const float bound = static_cast<float>(atMost);
    for (size_t i = 0; i < count; i++) drawn[i] += uniform[i] > bound ? unit : 0;
  }
}

}  // namespace separatrix
