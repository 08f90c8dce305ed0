#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/matrix.h"

namespace separatrix {

inline constexpr size_t kDistanceEvents = 64;

// Squared distances from stored points to a block of events, as one matrix product: a point is kept as
// (-2p, |p|², 1) and an event as (x, 1, |x|²). Rounding can leave a distance slightly below zero.
template <class Value>
class Distances {
 public:
  // The distances of so many points stay in the first-level cache.
  static constexpr size_t kPoints = 192 / sizeof(Value);

  // `points` has a row for each point. They are stored in the given order, or else in their own.
  Distances(std::span<const float> points, size_t features, std::span<const uint32_t> order = {})
      : depth_(features + 2), count_(points.size() / features), points_(count_ * depth_) {
    for (size_t point = 0; point < count_; point++) {
      const float* from = points.data() + (order.empty() ? point : order[point]) * features;
      Value* to = points_.data() + point * depth_;
      Value norm = 0;
      for (size_t i = 0; i < features; i++) {
        const Value value = from[i];
        to[i] = -2 * value;
        norm += value * value;
      }
      to[features] = norm;
      to[features + 1] = 1;
    }
  }

  // This holds the `kDistanceEvents` events from `begin` on, ready to be multiplied.
  ScratchOf<Value> pack(const FloatColumns& events, size_t begin) const {
    ScratchOf<Value> block((depth_ + kPoints) * kDistanceEvents);
    packEvents(events, begin, kDistanceEvents, block.data());
    Value* norms = std::fill_n(block.data() + events.size() * kDistanceEvents, kDistanceEvents, Value{1});
    std::fill_n(norms, kDistanceEvents, Value{0});
    for (size_t feature = 0; feature < events.size(); feature++) {
      const Value* values = block.data() + feature * kDistanceEvents;
      for (size_t i = 0; i < kDistanceEvents; i++) norms[i] += values[i] * values[i];
    }
    return block;
  }

  // Calls visit(firstPoint, pointCount, squares[pointCount × kDistanceEvents]) until it has seen the stored
  // points from `first` up to `end`, or to the last.
  template <class Visit>
  void measure(const ScratchOf<Value>& block, const Visit& visit, size_t first = 0,
               size_t end = SIZE_MAX) const {
    Value* squares = block.data() + depth_ * kDistanceEvents;
    for (end = std::min(end, count_); first < end; first += kPoints) {
      const size_t count = std::min(kPoints, end - first);
      multiply({points_.data() + first * depth_, depth_, 1}, block.data(), squares, count, depth_,
               kDistanceEvents);
      visit(first, count, squares);
    }
  }

 private:
  size_t depth_, count_;
  ScratchOf<Value> points_;
};

}  // namespace separatrix
