#pragma once

#include <algorithm>

#include "kernels/matrix.h"

namespace separatrix {

// Squared distances from stored points to a block of events, as one matrix product: a point is kept as
// (-2p, |p|², 1) and an event as (x, 1, |x|²). Rounding can leave a distance slightly below zero.
class Distances {
 public:
  static constexpr size_t kEvents = 64;

  // `points` has a row for each point.
  Distances(std::span<const float> points, size_t features)
      : depth_(features + 2), count_(points.size() / features), points_(count_ * depth_) {
    for (size_t point = 0; point < count_; point++) {
      const float* from = points.data() + point * features;
      float* to = points_.data() + point * depth_;
      to[features] = 0;
      to[features + 1] = 1;
      for (size_t i = 0; i < features; i++) {
        to[i] = -2 * from[i];
        to[features] += from[i] * from[i];
      }
    }
  }

  // Calls visit(firstPoint, pointCount, squares[pointCount × kEvents]) until it has seen every point.
  template <class Visit>
  void toEvents(const FloatColumns& events, size_t begin, const Visit& visit) const {
    const Scratch block(depth_ * kEvents), squares(kPoints * kEvents);
    packEvents(events, begin, kEvents, block.data());
    float* norms = std::fill_n(block.data() + events.size() * kEvents, kEvents, 1.0f);
    std::fill_n(norms, kEvents, 0.0f);
    for (size_t feature = 0; feature < events.size(); feature++) {
      const float* values = block.data() + feature * kEvents;
      for (size_t i = 0; i < kEvents; i++) norms[i] += values[i] * values[i];
    }
    for (size_t first = 0; first < count_; first += kPoints) {
      const size_t count = std::min(kPoints, count_ - first);
      multiply({points_.data() + first * depth_, depth_, 1}, block.data(), squares.data(), count, depth_,
               kEvents);
      visit(first, count, squares.data());
    }
  }

 private:
  static constexpr size_t kPoints = 48;

  size_t depth_, count_;
  Scratch points_;
};

}  // namespace separatrix
