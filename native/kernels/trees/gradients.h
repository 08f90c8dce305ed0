// These types hold the events that one tree is grown on, with their gradients as integers.
#pragma once

#include <atomic>
#include <cstdint>

#include "kernels/trees/buffer.h"
#include "kernels/trees/tree.h"

namespace separatrix {

// A pair has a gradient in the high half and a Hessian, never negative, in the low half. One addition sums
// both, and the result does not depend on the order, so neither does a tree on the threads.
using GradientPair = int64_t;

inline int32_t gradientOf(GradientPair sums) { return static_cast<int32_t>(sums >> 32); }
inline int32_t hessianOf(GradientPair sums) { return static_cast<int32_t>(sums); }

struct RowSet {
  uint32_t* rows = nullptr;
  size_t count = 0;
  // They are indexed by row. Partitioning is bound by memory, so it moves only the rows.
  GradientPair* sums = nullptr;

  RowSet from(size_t begin) const { return part(begin, count); }
  RowSet part(size_t begin, size_t end) const { return {rows + begin, end - begin, sums}; }
};

// These are the sums of the gradients' magnitudes and of the Hessians.
struct Totals {
  double gradient = 0, hessian = 0;
};

// Each training event has a Hessian and a negative gradient, which is Friedman's pseudo-residual.
class Gradients {
 public:
  // One call of `noteBlock` covers this many events.
  static constexpr size_t kBlock = 4096;

  explicit Gradients(size_t count);

  // It is to be called for each block as soon as it is written, while it is still in the cache.
  void noteBlock(size_t begin, size_t end);
  Totals totals() const;
  // Estimates what a given cut gains on average where the gradients are only noise.
  double noiseGain() const;

  const size_t count;
  const Buffer<float> gradient, hessian;

 private:
  std::vector<Totals> blockTotals_;
};

// These are what one unit of a gradient and of a Hessian become as integers.
struct Scales {
  float gradient, hessian;

  bool operator==(const Scales&) const = default;
};

// These events were drawn into a room, in no fixed order. Rounding is random and so unbiased, however widely
// the weights are spread.
struct Drawn {
  RowSet rowSet;
  GradientPair total;
};

// Gives each event the same chance.
Drawn drawEvenly(const Gradients& gradients, Scales scales, double share, uint32_t seed, RowSet room);

// Sums stay within their integers unless fewer events than these are expected.
inline constexpr double kMinDrawsByGradient = 4096;

// Draws up to about this share, with chances that grow with the gradient. An event is divided by its chance,
// so that sums estimate those of all the events (minimal variance sampling: Ibragimov and Gusev, 2019).
Drawn drawByGradient(const Gradients& gradients, Scales scales, double share, uint32_t seed, RowSet room);

// Fills `room` with the left side from its start and the right side from its end, as blocks arrive from
// threads.
class alignas(128) Partition {
 public:
  static constexpr size_t kChunk = 4096;

  void reset(RowSet room) {
    room_ = room;
    counts_.store(0, std::memory_order_relaxed);
  }
  // Adds the first chunk of the rows.
  void add(RowSet rowSet, Comparison cut, const uint8_t* bins);
  RowSet left() const { return room_.part(0, static_cast<uint32_t>(counts_)); }
  RowSet right() const { return room_.part(left().count, room_.count); }

 private:
  RowSet room_;
  // The right side's count is in the high half and the left side's in the low, so that threads meet only once
  // a call.
  std::atomic<uint64_t> counts_ = 0;
};

}  // namespace separatrix
