// This bootstrap of a histogram's cell needs no second pass over its events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/trees/hashing.h"

namespace separatrix {

class Random {
 public:
  explicit Random(uint32_t seed) : seed_(seed) {}
  double uniform() { return next() / 4294967296.0; }
  uint32_t below(uint32_t limit) { return hashBelow(next(), limit); }

 private:
  uint32_t next() { return mixHash(mixHash(seed_, counter_++), seed_); }

  uint32_t seed_, counter_ = 0;
};

// Deviates are made once. Each cell reads a run of them, so its resamples are a plain vector loop.
class CellResampler {
 public:
  CellResampler(size_t resamples, uint32_t seed);

  // Adds (Σw²/Σw) Poisson((Σw)²/Σw²) to each of the resamples in `drawn`. `hash` picks the run.
  void add(float* drawn, double sum, double squares, uint32_t hash) const;

 private:
  size_t resamples_;
  std::vector<float> uniform_, normal_;
};

}  // namespace separatrix
