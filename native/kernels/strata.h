// These functions sum and scale weights by stratum, which is one class of one sample. Strata are numbered
// by sample and then by class.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace separatrix {

struct Strata {
  uint32_t classes;
  std::span<const uint8_t> labels;
  std::span<const double> weights;
  // Without them, every event is of sample 0.
  std::optional<std::span<const uint16_t>> samples;
  // These events are visited, in order. Without them, all.
  std::optional<std::span<const uint32_t>> rows;

  size_t size() const { return rows ? rows->size() : labels.size(); }
};

// The sums are the number of events, Σw, Σw² and Σ|w|.
inline constexpr size_t kStratumSums = 4;

// Fills sums[stretch × stratum × kStratumSums], where a stretch of the events ends at each of the ascending
// `ends`. Both functions throw if a row, a label or a stratum is out of range.
void sumStrata(const Strata& events, std::span<const uint32_t> ends, size_t strata, std::span<double> sums);

// scaled[row] = weights[row] / divisors[stratum] × factor.
void scaleStrata(const Strata& events, std::span<const double> divisors, double factor,
                 std::span<double> scaled);

}  // namespace separatrix
